"""Judgement: does a field end at this mark or word, inside a text?

A caption at the start of every value is the same case, with nothing on one side.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import exp
from statistics import fmean
from typing import Literal

from clustex.fitted import Judgement
from clustex.structure import WEIGHTS
from clustex.structure.merging import Group
from clustex.structure.wordlists import ACTION, CAPTION
from clustex.template.cuts import JUNCTURES, Cut, find, trim
from clustex.template.kinds import DATE, WORDY, has_digit, has_letter, kind

is_cut = Judgement(WEIGHTS / "cutting.json")
_THRESHOLD = 0.2
_AFFIX_THRESHOLD = -1.5  # labels often keep a caption, so they understate the odds of one
_SAMPLE = 14
_MOST_ROUNDS = 5
_LONGEST = 400
_STRONG = ("|", "·", "•", " — ", " – ", " - ", " -- ", " / ", "::")
_QUOTES = ('"', "“", "”", "``", "''")
_UNSPACED = ("/", "@", ";", ",")
_MARKS = (*_STRONG, "; ", ": ", ", ", "：", "，", *_QUOTES, *_UNSPACED)
_is_one_word = re.compile(r"[^\w\s]?[\d.,]+%?|[\w.-]+").fullmatch
_is_date = re.compile(DATE).match
_COLON = re.compile(r"(?<![^\W\d])(?:[^\W\d]+ ){0,2}[^\W\d][\w-]{1,25}[:：](?!//)")
Where = Literal["first", "last", "start", "end"]


@dataclass
class Piece:
    """A group's text, or what some cuts leave of it."""

    group: Group
    texts: list[str]  # of a sample of the records; empty where it has no such piece
    cuts: list[Cut] = field(default_factory=list)
    caption: str = ""
    titled: bool = False
    done: bool = False


@dataclass
class Candidate:
    piece: Piece
    separator: str
    where: Where
    spans: list[tuple[int, int] | None]

    def sides(self) -> tuple[list[str], list[str], list[str]]:
        """The texts before and after the separator, and those without it."""
        pairs = list(zip(self.piece.texts, self.spans, strict=True))
        return (
            [trim(text[: span[0]]) for text, span in pairs if span],
            [trim(text[span[1] :]) for text, span in pairs if span],
            [text for text, span in pairs if text and not span],
        )


def candidates(piece: Piece) -> Iterator[Candidate]:
    texts = [text for text in piece.texts if text]
    if len(set(texts)) < 2 or sum(map(len, texts)) > _LONGEST * len(texts):
        return
    if all(map(_is_one_word, texts)):
        return
    least = max(2, 0.5 * len(texts))
    captions = list(_captions(texts))
    offers: list[tuple[str, Where]] = list(_affixes(texts))
    offers += [(caption, "first") for caption in captions]
    for separator in _separators(texts, least):
        if not (captions and separator in (": ", "：")):
            offers.append((separator, "first"))
            if separator in JUNCTURES or any(text.count(separator) > 1 for text in texts):
                offers.append((separator, "last"))
    seen = set()
    for separator, where in offers:
        spans = [find(separator, where, text) if text else None for text in piece.texts]
        inner = [s and s[0] > 0 and s[1] < len(t) for s, t in zip(spans, piece.texts, strict=True)]
        enough = 0 if where in ("start", "end") else 2 if separator in captions else least
        if sum(map(bool, inner)) >= enough and any(spans) and tuple(spans) not in seen:
            seen.add(tuple(spans))
            yield Candidate(piece, separator, where, spans)


def _separators(texts: list[str], least: float) -> Iterator[str]:
    """The marks, small words and junctures that enough of the texts have."""
    whole = "\n".join(texts)
    yield from (mark for mark in _MARKS if whole.count(mark) >= least)
    if whole.count(" ") < least and "(" not in whole:
        return
    words = set(CAPTION.findall(max(texts[:2], key=len)))
    yield from (word for word in sorted(words) if whole.count(f" {word} ") >= 0.8 * len(texts) > 2)
    digits = has_digit(whole)
    for name, pattern in JUNCTURES.items():
        possible = digits or name.endswith(("address>", "sentence>", "bracket>"))
        if possible and sum([bool(pattern.search(text)) for text in texts[:3]]) > 1:
            yield name


def _captions(texts: list[str]) -> Iterator[str]:
    """The words that recur before a colon, as many of them as always stand together."""
    found = [
        match.split(" ")
        for text in texts
        if ":" in text or "：" in text
        for match in _COLON.findall(text)
    ]
    counts = Counter(
        " ".join(words[-size:]) for words in found for size in range(1, len(words) + 1)
    )
    for last in dict.fromkeys(words[-1] for words in found):
        if counts[last] >= max(2, 0.2 * len(texts)):
            yield max(
                (own for own in counts if own.endswith(last) and counts[own] == counts[last]),
                key=len,
            )


def _affixes(texts: list[str]) -> Iterator[tuple[str, Where]]:
    """The words that start, and those that end, every text; or nearly every, for a caption."""
    ends: tuple[tuple[Where, re.Pattern[str]], ...] = (("start", _OPENING), ("end", _CLOSING))
    for where, pattern in ends if not _is_date(texts[0]) else ():
        found = [match[0].split() if (match := pattern.search(text)) else [] for text in texts]
        for count in range(1, 5):
            own = (
                words[:count] if where == "start" else words[-count:]
                for words in found
                if len(words) >= count
            )
            affix, uses = (Counter(map(" ".join, own)).most_common(1) or [("", 0)])[0]
            worded = CAPTION.fullmatch(affix.rpartition(" ")[2]) and affix.lower() != "am"
            usual = uses == len(texts) or (where == "start" and count == 1)
            is_caption = affix.endswith((":", "：")) or (worded and usual)
            if uses < 0.7 * len(texts) or affix in texts:
                break
            if is_caption or (uses == len(texts) if where == "start" else ACTION.search(affix)):
                yield affix, where


_OPENING = re.compile(r"^[^\d:：]{1,60}[:：](?!//)|^[^\d]{1,60}(?= )|^[\"“«#]")
_CLOSING = re.compile(r"(?<= )[^\d]{1,60}$")


def _usual(things: list[str]) -> tuple[str, float]:
    thing = max(dict.fromkeys(things), key=things.count)
    return thing, things.count(thing) / len(things)


def features(candidate: Candidate, fields: int) -> dict[str, float]:
    piece, separator, where = candidate.piece, candidate.separator, candidate.where
    befores, afters, _ = candidate.sides()
    texts = [text for text in piece.texts if text]
    count, steady_count = _usual([str(text.count(separator)) for text in texts])
    around = [
        (t[max(s[0] - 1, 0)], t[s[1] : s[1] + 1])
        for t, s in zip(piece.texts, candidate.spans, strict=True)
        if s
    ]
    whole_kind = _usual(list(map(kind, texts)))[0]
    path = piece.group.path
    case: dict[str, float] = {
        "comma": separator in (", ", "，"),
        "unspaced mark": separator in _UNSPACED,
        "juncture": separator in JUNCTURES,
        "bracket": separator.endswith("bracket>"),
        "sentence": separator.endswith("sentence>"),
        "word": separator not in JUNCTURES and bool(has_letter(separator)),
        "words": separator.count(" ") + 1 if separator not in JUNCTURES else 0,
        "caption word": separator not in JUNCTURES
        and bool(CAPTION.search(separator.rpartition(" ")[2] or separator)),
        "caption word follows": fmean([bool(CAPTION.match(text)) for text in afters]),
        "action word": separator not in JUNCTURES and bool(ACTION.search(separator)),
        "strong mark": separator in _STRONG,
        "quotation mark": separator in _QUOTES,
        "colon": separator.strip()[-1] in ":：",
        "lower case": separator.islower() and separator not in JUNCTURES,
        "where": ("first", "last", "start", "end").index(where),
        "share with it": len(befores) / len(texts),
        "texts": len(texts),
        "usual count": int(count),
        "steady count": steady_count,
        "between digits": fmean([a.isdigit() and b.isdigit() for a, b in around]),
        "fields": fields,
        "earlier cuts": len(piece.cuts),
        "titled": piece.titled,
        "captioned": bool(piece.caption),
        "link": path.link,
        "heading": path.heading,
        "classed": bool(path.classes),
        "several tokens": fmean([value.end - value.start > 1 for value in piece.group.sample]),
        "whole is a date": whole_kind == "date",
        "whole is words": whole_kind in WORDY,
    }
    for name, side in (("before", befores), ("after", afters)):
        lengths = list(map(len, side))
        usual, steady = _usual(list(map(kind, side)))
        case |= {
            f"{name}: length": fmean(lengths),
            f"{name}: range of lengths": (max(lengths) - min(lengths)) / (max(lengths) + 1),
            f"{name}: variety": len(set(side)) / len(side),
            f"{name}: with digits": fmean([bool(has_digit(text)) for text in side]),
            f"{name}: with letters": fmean([bool(has_letter(text)) for text in side]),
            f"{name}: capital": fmean([text[:1].isupper() for text in side]),
            f"{name}: open bracket": fmean([text.count("(") != text.count(")") for text in side]),
            f"{name}: steady kind": steady,
            f"{name}: words": usual in WORDY,
            f"{name}: date": usual in ("date", "time"),
            f"{name}: number": usual in ("number", "percent", "code"),
            f"{name}: price": usual == "price",
            f"{name}: address": usual in ("website", "email", "phone"),
        }
    return case


def divided(candidate: Candidate) -> list[Piece]:
    """The pieces on both sides. A text without the separator goes to the side that is like it."""
    piece, separator, where = candidate.piece, candidate.separator, candidate.where
    befores, afters, others = candidate.sides()
    is_word = separator not in JUNCTURES and bool(has_letter(separator))

    def likeness(side: list[str]) -> float:
        kinds, length = list(map(kind, side)), fmean(map(len, side)) + 1
        own = others or [text for text in piece.texts if text]
        return fmean(
            [
                kinds.count(kind(t)) / len(side) + min(len(t), length) / max(len(t), length)
                for t in own
            ]
        )

    to_after = where == "start" or (
        where != "end" and not is_word and likeness(afters) > likeness(befores)
    )
    sides = [
        Cut(separator, where, "before", not to_after),
        Cut(separator, where, "after", to_after),
    ]
    pieces = []
    for cut in sides[1:] if where == "start" else sides[:1] if where == "end" else sides:
        named = is_word and (cut.keep == "after" or where == "end")
        caption = separator.strip(":： ") if named else piece.caption * cut.or_whole
        texts = [cut(text) if text else "" for text in piece.texts]
        pieces.append(Piece(piece.group, texts, [*piece.cuts, cut], caption, piece.titled))
    return pieces


def _is_caption(offer: Candidate) -> bool:
    """Words and a colon that most texts have are a caption, whatever labels made of them."""
    usual = sum(map(bool, offer.spans)) >= 0.7 * sum(map(bool, offer.piece.texts))
    return usual and offer.separator[-1] in ":：" and bool(has_letter(offer.separator))


def _parts_a_unit(case: dict[str, float]) -> bool:
    """A sign or a short unit stays with its number."""
    return bool(case["juncture"]) and any(
        case[f"{side}: length"] < 4
        and not case[f"{side}: with digits"]
        and not case[f"{other}: with letters"]
        for side, other in (("before", "after"), ("after", "before"))
    )


def _is_evident(case: dict[str, float]) -> bool:
    """A date, price or address that every text has beside varied words is a field of its own."""
    if (
        case["share with it"] < 0.9
        or case["where"] > 1
        or case["link"] + case["heading"] + case["titled"]
    ):
        return False
    return any(
        case[f"{one}: steady kind"] > 0.9
        and case[f"{one}: date"] + case[f"{one}: price"] + case[f"{one}: address"]
        and not case[f"{one}: open bracket"]
        and case[f"{other}: words"]
        and case[f"{other}: capital"] > 0.8
        and case[f"{other}: variety"] > 0.5
        and case[f"{other}: range of lengths"] > 0.2
        and 3 < case[f"{other}: length"] < 80
        for one, other in (("before", "after"), ("after", "before"))
    )


def sample_of(texts: list[str]) -> list[str]:
    return texts[:: len(texts) // _SAMPLE + 1]


def cut_up(pieces: list[Piece]) -> list[Piece]:
    """The pieces, each cut at its likeliest separator for as long as it has one."""
    for _ in range(_MOST_ROUNDS):
        offers = [offer for piece in pieces if not piece.done for offer in candidates(piece)]
        best: dict[int, tuple[float, Candidate]] = {}
        cases = [features(offer, len(pieces)) for offer in offers]
        for offer, case, odds in zip(offers, cases, is_cut(cases), strict=True):
            affix = offer.where in ("start", "end") and CAPTION.search(offer.separator)
            odds -= _AFFIX_THRESHOLD if affix else _THRESHOLD
            if _is_caption(offer) or _is_evident(case):
                odds = max(odds, 1 / (1 + exp(-odds)))
            if not _parts_a_unit(case) and odds > best.get(id(offer.piece), (0,))[0]:
                best[id(offer.piece)] = odds, offer
        if not best:
            break
        for piece in pieces:
            piece.done = True
        pieces = [
            p
            for piece in pieces
            for p in (divided(best[id(piece)][1]) if id(piece) in best else [piece])
        ]
    return pieces
