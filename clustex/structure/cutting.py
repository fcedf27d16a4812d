"""Fields with no markup between them: cutting text at captions and punctuation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from clustex.page.tree import Page
from clustex.structure.kinds import LONG, has_word, kind
from clustex.table.listing import Value

_CAPTION = re.compile(r"(?:^|\s*[,;|·•]\s+|\s[-–—]\s)([^\W\d][^:：,;|·•.()]{0,24}?) ?[:：] ")
_STRONG = (" | ", " · ", " • ", " — ", " – ", " - ", " -- ", " :: ")
_WEAK = ("|", "; ", ": ", ", ", " / ", ";", ",")  # tried only when a record has no other fields
_LEADING = re.compile(r"(?:[,;|·•]|[-–—:./)\]]+(?=\s))\s*")
_TRAILING = re.compile(r"(?:\s?[,;:|·•(\[]|\s[-–—/]+)$")
_BRACKETED = re.compile(r"(.+?) \(([^()]+)\)")
BRACKETS = "()"


class Cut(TypedDict):
    """Either `captions` that each start a piece ("" for text before the first), or a
    `separator` between as many pieces as there are (empty) captions."""

    captions: list[str]
    separator: str


def trimmed(values: list[Value], page: Page) -> list[Value]:
    """The values without the punctuation that parts them from their neighbours on a line."""
    kept = []
    for value in values:
        record, text, start, end = value

        if not (text[0].isalnum() or page.starts_line(start)) and (lead := _LEADING.match(text)):
            text = text[lead.end() :] or text
        if not (text[-1].isalnum() or page.starts_line(end)):
            text = text[:-6] + _TRAILING.sub("", text[-6:]) or text
        elif not (page.starts_line(start) or page.starts_line(end)) and page.texts[end][:2] == ". ":
            text += "."  # in running text the full stop belongs to what it ends
        kept.append((record, text, start, end))
    return kept


def find_cut(texts: list[str], alone: bool, headed: bool) -> Cut | None:
    """How a field's texts divide, if nearly all divide alike."""
    texts = texts[:300]
    if len(texts) < 2:
        return None
    if captions := _captions(texts, alone):
        return {"captions": captions, "separator": ""}
    if headed or len(set(texts)) < 3:
        return None
    for separator in _STRONG + _WEAK * alone:
        if separator not in texts[0] and separator not in texts[-1]:
            continue
        counts = Counter(text.strip("|").count(separator) for text in texts)
        count, share = counts.most_common(1)[0]
        enough = 0.8 if alone and separator in _STRONG else 0.95
        if alone and separator in _STRONG and count == 1:
            share = len(texts) - counts[0]  # the last piece may hold the separator too
        if count and share >= enough * len(texts) and (alone or count < 3):
            cut: Cut = {"captions": [""] * (count + 1), "separator": separator}
            if _parts_fields(cut, texts):
                return cut
    if alone and all(map(_BRACKETED.fullmatch, texts)):
        return {"captions": ["", ""], "separator": BRACKETS}
    return None


def _parts_fields(cut: Cut, texts: list[str]) -> bool:
    """Not the two ends of a range, the digits of a number, or clauses of a sentence."""
    separator = cut["separator"]
    sample = [[piece for _, piece in pieces(cut, text)] for text in texts[:10]]
    if separator == "," and any(
        ", " in t or re.search(r"\d,\d{3}\b|^\D*\d+,\d+\D*$", t) for t in texts
    ):
        return False
    if separator in _WEAK and any(kind(text) == "date" and len(text) < 22 for text in texts[:10]):
        return False
    if separator in _WEAK[1:] and sum(len(row[0]) > LONG / 2 for row in sample) > len(sample) / 2:
        return False
    if separator.strip() in "-–—" and len(sample[0]) == 2:
        ends = [(row[0][-1], row[1][0]) for row in sample if len(row) == 2]
        if 2 * sum(a.isdigit() and b.isdigit() for a, b in ends) > len(sample):
            return False
    ranges = [{kind(piece) for piece in row} for row in sample if len(row) == 2]
    spans = sum(kinds in ({"time"}, {"date"}, {"price"}, {"number"}) for kinds in ranges)
    return separator.strip() not in "-–—" or 2 * spans < len(sample)


def _captions(texts: list[str], alone: bool) -> list[str]:
    """The captions written into the texts, in order."""
    if not any(":" in text or "：" in text for text in texts[:20]):
        return []
    found = [[(m[1], m.start()) for m in _CAPTION.finditer(text[:400])] for text in texts]
    counts = Counter(caption for matches in found for caption in dict(matches))
    leading = Counter(matches[0][0] for matches in found if matches and matches[0][1] == 0)
    common = [c for c, count in counts.items() if count > 1 and count >= 0.15 * len(texts)]
    if leading.total() == len(texts) and set(leading) <= set(common):
        # Captions that never meet are values: "Sale: ..." in one record, "Rent: ..." in the next.
        return common if max(counts.values()) >= 0.7 * len(texts) and len(leading) <= 2 else []
    if alone and not leading and common and max(counts.values()) >= 0.5 * len(texts):
        return ["", *common]
    return []


def pieces(cut: Cut, text: str) -> Iterator[tuple[int, str]]:
    """A text's non-empty pieces, each with its place in the cut."""
    captions, separator = cut["captions"], cut["separator"]
    if separator == BRACKETS:
        match = _BRACKETED.fullmatch(text)
        found = list(enumerate(match.groups() if match else [text]))
    elif separator:
        found = list(enumerate(text.strip("|").split(separator, len(captions) - 1)))
    else:
        found, place, start = [], 0, 0
        for match in _CAPTION.finditer(text):
            if match[1] in captions:
                found.append((place, text[start : match.start()]))
                place, start = captions.index(match[1]), match.end()
        found.append((place, text[start:]))
    return ((place, piece.strip()) for place, piece in found if piece.strip())


def divided(cut: Cut | None, values: list[Value]) -> list[list[Value]]:
    """A field's values, as one list for each piece of the cut."""
    if cut is None:
        return [values]
    columns: list[list[Value]] = [[] for _ in cut["captions"]]
    for record, text, start, end in values:
        for place, piece in pieces(cut, text) if has_word(text) else [(0, text)]:
            columns[place].append((record, piece, start, end))
    return columns
