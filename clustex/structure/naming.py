"""Judgement: what is this column called?

The page's own title or caption for it comes first. Then come its markup, if that is made of words
for fields, and a fitted guess from its values.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import exp
from typing import Any

from clustex.page.tree import Node, Page
from clustex.structure import WEIGHTS
from clustex.structure.roles import Draft
from clustex.structure.wordlists import ACTION, CAPTION, FIELDS, SHORTENED
from clustex.table.names import column_name
from clustex.template.classes import class_words, lasting_classes
from clustex.template.kinds import SHORT, WORDY, has_digit, has_letter, kind, shape
from clustex.template.records import Value

_SURE = 0.6
_LIKELY = 0.3
_UNIT = re.compile(r"^\(?[\d.,]+[km]? ([^\W\d]{2,}|m2)[.)]?$", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d]{2,}")
# Kinds of value that name a column by themselves, and the words of other names that would fit.
_FITTING = {
    sort: frozenset(words.split())
    for sort, words in {
        "date": "age date day deadline edited posted published schedule time updated",
        "email": "contact email",
        "percent": "discount percent rate rating saving score",
        "phone": "fax phone telephone",
        "price": "amount bid cost discount fare fee price rate rent salary saving shipping total",
        "time": "arrival date departure duration hours length time",
        "website": "domain source website",
    }.items()
}


class Namer:
    """A linear model over the commonest names."""

    file = WEIGHTS / "naming.json"

    @cached_property
    def model(self) -> dict[str, Any]:
        return json.loads(self.file.read_text("utf-8"))

    def guess(self, features: list[str]) -> tuple[float, str]:
        """The likeliest name and its probability."""
        weights = self.model["weights"]
        scores = list(map(sum, zip(*(weights[f] for f in features if f in weights), strict=True)))
        best = max(scores)
        return 1 / sum(exp(score - best) for score in scores), self.model["names"][
            scores.index(best)
        ]


namer = Namer()


def features(draft: Draft, drafts: list[Draft]) -> list[str]:
    group, texts = draft.piece.group, [cell[1] for cell in draft.cells[:9]]
    path, value = group.path, group.values[0]
    wordy = [
        other for other in drafts[:12] if _usual_kind(other) in WORDY and not other.is_constant
    ]
    length = sum(map(len, texts)) // len(texts)
    common = Counter(word for text in texts for word in set(_LETTERS.findall(text[:SHORT].lower())))
    before = draft.piece.caption or (value.before.text[-20:] if value.before else "")
    found = [
        "any",
        f"kind {_usual_kind(draft)}",
        f"shape {shape(texts[0])}",
        f"length {length.bit_length()}",
        f"variety {round(2 * len(set(texts)) / len(texts))}",
        f"words {min(texts[0].count(' '), 5)}",
        f"tag {path.tag}",
        f"wordy column {wordy.index(draft) if draft in wordy[:3] else 'later'}",
        *(f"class {word}" for word in class_words(" ".join(path.nearest_classes))),
        *(f"icon {word}" for word in class_words(value.icon)),
        *(f"has {word}" for word, count in common.items() if 2 * count > len(texts)),
        *(f"after {word}" for word in _LETTERS.findall(before.lower())[-1:]),
    ]
    flags = {
        "link": path.link,
        "heading": path.heading,
        "bold": path.bold,
        "listed": draft.listed,
        "first": draft is drafts[0],
        "capitalised": all(text.istitle() for text in texts[:3]),
        "counts up": [text.strip("#.") for text in texts[:2]] == ["1", "2"],
    }
    return list(dict.fromkeys(found + [name for name, holds in flags.items() if holds]))


def _usual_kind(draft: Draft) -> str:
    kinds = [kind(cell[1]) for cell in draft.cells[:7]]
    return max(kinds, key=kinds.count)


def name_columns(drafts: list[Draft], page: Page) -> list[str]:
    """Each column's best name that a column with a better claim has not taken."""
    data = {value for draft in drafts for value in draft.piece.group.values[:3]}
    offers = [list(_offers(draft, drafts, data, page)) for draft in drafts]
    size = max((len(draft.texts) for draft in drafts), default=0)
    claims = []
    for number, (draft, own) in enumerate(zip(drafts, offers, strict=True)):
        # A record's title is one that nearly each has, and has to itself.
        distinct = len(set(draft.texts.values())) / size
        for strength, name in own:
            weak = name in ("title", "name") and strength < 4.5 and distinct < 0.6
            if name and strength > 0 and not weak:
                claims.append((-strength, -distinct, number, name))
    names: dict[int, str] = {}
    for strength, _, number, name in sorted(claims):
        if number not in names and (name not in names.values() or -strength >= 5):
            names[number] = name
    # Where its names are taken, a numbered one says more than a vague one, unless it is "title".
    return [
        names.get(number)
        or max((o for o in own if o[1] not in ("", "title")), key=lambda o: o[0])[1]
        for number, own in enumerate(offers)
    ]


def _offers(
    draft: Draft, drafts: list[Draft], data: set[Value], page: Page
) -> Iterator[tuple[float, str]]:
    """Names with the strength of their claims, from 0 to 6."""
    piece, group = draft.piece, draft.piece.group
    sort = _usual_kind(draft)
    if group.path.tags == "head > title":
        yield 6, "page_title"
        return
    titled = draft.title and not (draft.title.count(" ") > 5 and has_digit(draft.title))  # a pager
    sharing = [other for other in drafts if other.title == draft.title] if titled else []
    caption = piece.caption or group.caption
    if caption and _is_telling(caption):
        yield 5, column_name(caption)
    if len(sharing) == 1:
        yield 5.5, column_name(draft.title)
        if column_name(draft.title):
            return
    elif sharing and draft is max(
        sharing, key=lambda other: (len(other.texts), _prominence(other))
    ):
        yield 4.5, column_name(draft.title)
    if group.path.tag == "h1" and not piece.cuts:
        yield 4.2, "title"
    if sort == "price" and group.path.struck:
        yield 4, "old_price"
    first = ((draft.listed and group.values[0].parts) or group.values)[0]
    whole = all(cut.or_whole for cut in piece.cuts)
    for level, node in enumerate(_own_elements(first, page) if whole else ()):
        item = column_name("_".join(class_words(node.attribute("itemprop"))))
        marked = [(4.0, item)] * (item != "url")
        marked += [(3 - level / 10, meaning(name)) for name in lasting_classes(node.classes)]
        for strength, name in marked:
            if sort not in _FITTING or not _FITTING[sort].isdisjoint(name.split("_")):
                vague = name in ("count", "number", "total")
                yield strength - vague / 2 + name.count("_") / 100, name
    yield from _beside(draft, data, sort)
    chance, name = namer.guess(features(draft, drafts))
    if chance > _LIKELY and name != "other":
        yield (2 + chance if chance > _SURE and name == "title" else 1 + chance), name
    if sort in _FITTING:
        yield 1.7, sort
    if group.path.heading and sort in WORDY:
        yield 1.2, "title"
    yield (
        0,
        {
            "mark": "flag",
            "name": "text",
            "quantity": "number" if draft.cells[0][1][0].isdigit() else "text",
        }.get(sort, sort),
    )


def _prominence(draft: Draft) -> tuple[bool, bool]:
    """Of a cell's columns, its title goes to the first with words or a link, not to a rank."""
    return not draft.is_constant, draft.piece.group.path.link or len(draft.cells[0][1]) > 4


def _is_telling(caption: str) -> bool:
    """Not so a small word, such as "by" or "from"."""
    return (
        len(caption) > 4
        or not CAPTION.fullmatch(caption)
        or caption.lower() in ("date", "tags", "ref")
    )


def _beside(draft: Draft, data: set[Value], sort: str) -> Iterator[tuple[float, str]]:
    """Names from the unit in a value, or from the set wording that was left out beside it."""
    values = draft.piece.group.values[:4]
    units = Counter(match[1] for cell in draft.cells[:9] if (match := _UNIT.match(cell[1])))
    if units.total() > 0.7 * len(draft.cells[:9]) and len({unit[:4] for unit in units}) == 1:
        unit = column_name(max(units, key=len))
        yield 2.85, "area" if unit in ("m2", "m²", "sqft") else unit
    sides = [(3.5, [value.before for value in values])]
    if sort in ("number", "price", "quantity", "percent"):
        sides.append((3.4, [value.after for value in values]))
    for strength, neighbours in sides if len(values) > 1 else ():
        if (word := neighbours[0]) is None or word in data or word.path.button:
            continue
        text, value = word.text, values[0]
        inner, outer = (value, word) if word is value.before else (word, word.after)
        binds = outer is None or inner.shared.depth >= outer.shared.depth + (word is value.after)
        same = all(other and other.text == text for other in neighbours)
        wordy = (
            len(text) < 30 and has_letter(text) and not has_digit(text) and not ACTION.search(text)
        )
        if (
            same
            and binds
            and wordy
            and _is_telling(text)
            and (not word.path.link or inner.shared.link)
        ):
            yield strength, column_name(text)


def _own_elements(value: Value, page: Page) -> list[Node]:
    """The elements that hold this value and little else, innermost first."""
    around = (node for node in page.tokens[value.start].ancestors() if node.end >= value.end)
    found = []
    for node, _ in zip(around, range(value.path.depth), strict=False):
        if node.end - node.start > value.end - value.start + (
            value.before is not None and node.start < value.start
        ):
            break
        found.append(node)
    return found


def meaning(name: str) -> str:
    """The words for a field that end a class name.

    >>> meaning("product-card__oldPrice"), meaning("col-md-4"), meaning("text-right")
    ('old_price', '', '')
    """
    words = [word for word in class_words(name) if word not in _WRAPPING]
    words = [SHORTENED.get(word, word) for word in words]
    if not words or words[0] in _STYLING or ":" in name or not _is_field(words[-1]):
        return ""
    qualified = (
        len(words) > 1
        and words[-2] not in (words[-1], "name")
        and (_is_field(words[-2]) or words[-2] in _QUALIFIERS)
    )
    return "_".join(words[-1 - qualified :])


def _is_field(word: str) -> bool:
    return word in FIELDS or word.removesuffix("s") in FIELDS


_WRAPPING = frozenset(
    "block box color container field info inner item label link text txt value wrap wrapper".split()
)
_STYLING = frozenset("bg border btn col d fa flex font has is items js justify m mb mt p w".split())
_QUALIFIERS = frozenset(
    "current end first last max min new old original regular sale special start".split()
)
