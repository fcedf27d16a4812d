"""Fields: where each column of the table comes from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain
from operator import attrgetter
from typing import TypeAlias

from msgspec import Struct

from clustex.page.tree import Node, Page
from clustex.table.listing import Value as Cell
from clustex.template.attributes import attribute_values, completed
from clustex.template.cuts import Cut, trim
from clustex.template.kinds import is_sign
from clustex.template.links import Addresses, Sort, by_look
from clustex.template.records import LINE, TOUCHING, Record, Value
from clustex.template.sections import headings, parent_values


@dataclass
class Aligned:
    """A page's records, with each slot's values and those that fit no slot."""

    page: Page
    records: list[Record]
    header: set[int]  # its tokens
    filled: list[list[Value]]
    strays: list[Value]
    overflowed: bool

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.records, self.filled, self.page)

    @cached_property
    def headings(self) -> dict[str, dict[int, Node]]:
        return headings(self.records, self.header, self.page)

    @cached_property
    def attributes(self) -> dict[str, list[Cell]]:
        return attribute_values(self.records, self.page)

    @cached_property
    def media(self) -> dict[str, list[Cell]]:
        return by_look(self.records, self.page)

    @cached_property
    def inherited(self) -> Callable[[int], dict[str, list[Cell]]]:
        """The parents' values, given the number of levels between parent and record."""
        return cache(partial(parent_values, self.records, self.header, self.page))

    def fill(self, numbers: Iterable[int]) -> float:
        """The share of the records that these numbers name."""
        return round(len(set(numbers)) / len(self.records), 3)

    def values(self, slots: list[int]) -> list[Value]:
        if len(slots) == 1:
            return self.filled[slots[0]]
        return sorted(chain(*(self.filled[n] for n in slots)), key=attrgetter("record", "start"))


class _Field(Struct, tag_field="source", omit_defaults=True, forbid_unknown_fields=True):
    name: str


class Text(_Field, tag="text"):
    """The text in some slots, or a piece of it. That of a `listed` field is a list of items."""

    slots: list[int]
    cuts: list[Cut] = []
    listed: bool = False
    fill: float = 1.0

    def cells(self, aligned: Aligned) -> list[Cell]:
        cells = text_cells(aligned.values(self.slots), self.listed, aligned.page)
        return cut_cells(cells, self.cuts)


class Link(_Field, tag="link"):
    """The addresses of the links in some slots' text."""

    slots: list[int]

    def cells(self, aligned: Aligned) -> list[Cell]:
        found = chain(*(aligned.addresses.in_slot.get(slot, ()) for slot in self.slots))
        in_order = sorted(found, key=lambda cell: (cell[0], cell[2]))
        return list({cell[:2]: cell for cell in in_order}.values())


class Loose(_Field, tag="loose"):
    """The address of a record's first (second...) image, or link outside its text."""

    sort: Sort
    number: int
    outside: list[int] = []  # the slots whose links count as outside the text

    def cells(self, aligned: Aligned) -> list[Cell]:
        addresses = aligned.addresses
        if self.outside:
            filled = [own for slot, own in enumerate(aligned.filled) if slot not in self.outside]
            addresses = Addresses(aligned.records, filled, aligned.page)
        return addresses.loose.get((self.sort, self.number), [])


class Media(_Field, tag="media"):
    """The addresses of a whole page's images, or links, of one look."""

    look: str

    def cells(self, aligned: Aligned) -> list[Cell]:
        return aligned.media.get(self.look, [])


class Heading(_Field, tag="heading"):
    """The last heading of one style above a record."""

    style: str

    def cells(self, aligned: Aligned) -> list[Cell]:
        lines, tag = aligned.headings.get(self.style), self.style.partition(".")[0]
        if lines is None:  # its class may have been renamed
            alike = (own for style, own in aligned.headings.items() if style.startswith(f"{tag}."))
            lines = next(alike, {})
        cells: list[Cell] = []
        for number in range(len(aligned.records)):
            if line := lines.get(number):
                cells.append(
                    (number, aligned.page.text(line.start, line.end), line.start, line.end)
                )
            elif cells:
                cells.append((number, *cells[-1][1:]))
        return cells

    def __str__(self) -> str:
        return f"the last {self.style} above"


class Inherited(_Field, tag="parent"):
    """A text of the element that holds several records, some `levels` above them."""

    levels: int
    place: str

    def cells(self, aligned: Aligned) -> list[Cell]:
        return aligned.inherited(self.levels).get(self.place, [])

    def __str__(self) -> str:
        return f"{self.place} in the record's parent"


class Attribute(_Field, tag="attribute"):
    place: str

    def cells(self, aligned: Aligned) -> list[Cell]:
        return aligned.attributes.get(self.place, [])

    def __str__(self) -> str:
        return f"from attributes: {self.place}"


class Uncut(_Field, tag="uncut"):
    """The text in some slots, completed where the page cut it short."""

    slots: list[int]

    def cells(self, aligned: Aligned) -> list[Cell]:
        cells = text_cells(aligned.values(self.slots), False, aligned.page)
        return [completed(cell, aligned.page) for cell in cells]

    def __str__(self) -> str:
        return "the same, completed from a title attribute"


Field: TypeAlias = Text | Link | Loose | Media | Heading | Inherited | Attribute | Uncut


def text_cells(values: list[Value], listed: bool, page: Page) -> list[Cell]:
    """The values with neighbours run together, or for a list with its items parted."""
    if listed:
        values = [part for value in values for part in value.parts or (value,)]
    cells: list[Cell] = []
    last = None
    for value in values:
        if last and last.record == value.record and _runs_on(last, value, listed):
            number, text, start, _ = cells[-1]
            cells[-1] = number, text + value.glue + value.text, start, max(value.end, last.end)
        else:
            cells.append((value.record, value.text, value.start, value.end))
        last = value
    return [
        cell if cell[1][0].isalnum() and cell[1][-1].isalnum() else _trimmed(cell, page)
        for cell in cells
    ]


def cut_cells(cells: list[Cell], cuts: list[Cut]) -> list[Cell]:
    for cut in cuts:
        cells = [(n, piece, start, end) for n, text, start, end in cells if (piece := cut(text))]
    return cells


def _runs_on(last: Value, value: Value, listed: bool) -> bool:
    if not listed:
        return last.after is value
    near = value.start - last.end <= len(value.glue.strip())
    inside = value.shared is last.path or value.shared is value.path
    parted = value.gap >= LINE or value.glue.strip() or last.path is value.path
    signed = is_sign(last.text) or is_sign(value.text)
    return near and bool(signed or (not parted and (inside or value.gap == TOUCHING)))


def _trimmed(cell: Cell, page: Page) -> Cell:
    number, text, start, end = cell
    if page.starts_line(start) and page.starts_line(end) and text[-1] not in ",;|":
        return cell
    text = trim(text) or text
    if end < len(page.texts) and not page.starts_line(end):
        after = page.texts[end]
        if after[0] in ")]" and text.count("(") + text.count("[") > text.count(")") + text.count(
            "]"
        ):
            text += after[0]
    return number, text, start, end
