"""The columns that are not a record's own text: its parent's, its attributes and its addresses."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from clustex.table.listing import Value as Cell
from clustex.table.names import column_name
from clustex.template.attributes import attribute_values
from clustex.template.fields import (
    Aligned,
    Attribute,
    Field,
    Heading,
    Inherited,
    Link,
    Loose,
    Media,
    Text,
    Uncut,
)
from clustex.template.kinds import SHORT, has_digit, kind, wording
from clustex.template.selector import is_heading

_SAMPLE = 40  # records whose attributes are looked at
_MOST_INHERITED = 8
_is_rating = re.compile(
    r"\d ?(?:out of|/ ?(?:5|10)\b|stars?\b|\w+ 5\b)|\brat(?:ed|ing)", re.I
).search
_WORDS = re.compile(r"[^\W\d_]+|\d+").findall
_NAMES = {
    "[datetime]": "datetime",
    "[date]": "datetime",
    "[rating]": "rating",
    "[tick]": "ticked",
    "[label]": "label",
}


def shared(aligned: Aligned) -> list[Heading | Inherited]:
    """What several records share. A heading of several parts gives way to those."""
    values = _inherited(aligned)
    places = [{cell[2] for cell in own.cells(aligned)} for own in values]
    headings = []
    for heading in _headings(aligned):
        tokens = {
            place for _, _, start, end in heading.cells(aligned) for place in range(start, end)
        }
        inside = [own for own, at in zip(values, places, strict=True) if at & tokens]
        if len(inside) < 2:
            headings.append(heading)
            places = [at for at in places if not at & tokens]
            values = [own for own in values if own not in inside]
    return [*headings, *values]


def _headings(aligned: Aligned) -> Iterator[Heading]:
    """The styles of heading that come before the first record and again between records."""
    page, styles = aligned.page, []
    for style, lines in aligned.headings.items():
        texts = {page.text(line.start, line.end) for line in lines.values()}
        if 0 in lines and len(texts) > 1 and len(lines) < len(aligned.records):
            bold = sum(is_heading(line, page) for line in lines.values())
            if bold >= 0.8 * len(lines) or style.startswith(("td.", "tr", "li.", "dt")):
                styles.append((len(lines), style))
    for name, (_, style) in zip(("section", "subsection"), sorted(styles), strict=False):
        yield Heading(name, style)


def _inherited(aligned: Aligned) -> list[Inherited]:
    """The values of the records that hold these, such as an item's order."""
    parents, levels = [record.nodes[0] for record in aligned.records], 0
    while len(set(above := [node.parent for node in parents])) > 1 and levels < 8:
        parents, levels = above, levels + 1
    count = len(set(parents))
    if count == len(parents) or len({node.path for node in parents}) > 1:
        return []
    fields = []
    for place, cells in aligned.inherited(levels).items():
        tokens = {cell[2]: cell[1] for cell in cells}
        if len(tokens) > 0.7 * count and len(set(tokens.values())) > 1:
            sort = kind(cells[0][1])
            fields.append(
                Inherited(sort if sort in ("date", "price", "code") else "", levels, place)
            )
    return fields[:_MOST_INHERITED]


def uncut(text: Text, aligned: Aligned) -> list[Field]:
    """The field's texts in full, if some were cut short."""
    if text.cuts or not any(v.text[-1] in ".…" for v in aligned.filled[text.slots[0]][:200]):
        return []
    whole = Uncut(f"{text.name}_full", text.slots)
    return [whole] if not text.listed and whole.cells(aligned) != text.cells(aligned) else []


def attributes(aligned: Aligned, titles: list[str]) -> Iterator[Attribute]:
    """The attributes that say something which the records' text does not."""
    page = aligned.page
    records = aligned.records[:: len(aligned.records) // _SAMPLE + 1]
    said: set[tuple[int, str]] = set()
    for place, cells in attribute_values(records, page).items():
        column = int(match[1]) if (match := re.match(r"td\[(\d+)", place)) else 0
        alone = bool(column) and not any(
            v.path.cell == column for n, *_ in cells for v in records[n].values
        )
        title = column_name(titles[column - 1]) if 0 < column <= len(titles) else ""
        if len(cells) < (1 if alone and title else max(2, 0.3 * len(records))):
            continue
        texts = [
            page.text(records[n].start, min(records[n].end, records[n].start + 300))
            for n, *_ in cells
        ]
        news = {(cell[0], cell[1]) for cell in cells} - said
        if news and (
            _is_telling(place, cells, texts)
            or (alone and title and _is_answer(place, cells, len(records)))
        ):
            said |= news
            source = next((name for ending, name in _NAMES.items() if ending in place), "value")
            if source == "label" and _is_rating(cells[0][1]):
                source = "rating"
            yield Attribute(title if alone and title else f"{title}_{source}".lstrip("_"), place)


def _is_answer(place: str, cells: list[Cell], size: int) -> bool:
    """An icon or a control that is all of a titled column counts even if it never varies."""
    return (
        "[label]" not in place
        or (len(cells) < size and len({cell[1] for cell in cells}) == 1)
        or cells[0][1].lower() in ("yes", "no")
    )


def _is_telling(place: str, cells: list[Cell], texts: list[str]) -> bool:
    values = [cell[1] for cell in cells]
    if len(set(values)) < 2:
        return False
    if "[rating]" in place:
        return not all(
            re.search(rf"(?<![\d.,]){re.escape(v)}(?![\d])", t)
            for v, t in zip(values, texts, strict=True)
        )
    if "[tick]" in place or "[value]" in place:
        return "[tick]" in place or not all(map(str.__contains__, texts, values))
    if "[date" in place:
        return (
            fmean(
                v[:4] not in t or (":" in v and ":" not in t)
                for v, t in zip(values, texts, strict=True)
            )
            > 0.3
        )
    # A label is a state that recurs, or a set phrase around a number; not a picture's caption.
    news = [
        frozenset(_WORDS(v.lower())) - set(_WORDS(t.lower()))
        for v, t in zip(values, texts, strict=True)
    ]
    phrases = Counter(map(wording, values))
    recurs = len(phrases) <= max(2, len(values) / 4) and max(map(len, values)) <= SHORT
    recurs = recurs and (len(set(values)) < 0.7 * len(values) or bool(_is_rating(values[0])))
    numbers = {frozenset(filter(has_digit, own)) for own in news}
    return recurs and len(set(news) if len(phrases) > 1 else numbers) > 1


def addresses(aligned: Aligned, used: set[int], known: set[tuple[int, str]]) -> Iterator[Field]:
    """The links of text that was left out, and those and the pictures outside any text."""
    size = len(aligned.records)
    for slot in sorted(aligned.addresses.in_slot.keys() - used):
        name = column_name(aligned.filled[slot][0].text) or "link"
        yield from if_new(Link(f"{name}_url", [slot]), aligned, known, 0.2 * size)
    if aligned.page.is_of_many:
        pictures = (look for look in aligned.media if look.startswith("image"))
        for look in pictures:
            yield from if_new(Media("image_url", look), aligned, known, size / 2)
        return
    for sort, number in sorted(aligned.addresses.loose):
        least = size * (0.2 if number == 1 else 0.6)
        yield from if_new(Loose(f"{sort}_url", sort, number), aligned, known, least)


def if_new(own: Field, aligned: Aligned, known: set[tuple[int, str]], least: float) -> list[Field]:
    """An address column, unless it is an icon or repeats another."""
    new = {cell[:2] for cell in own.cells(aligned)} - known
    if not new or (least and len({address for _, address in new}) < max(least, 2)):
        return []
    known |= new
    return [own]
