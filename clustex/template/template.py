"""A template: where a site puts its records and fields, and reading a page with it."""

from collections.abc import Iterator

from msgspec import Struct, field

from clustex.page.embedded import Source
from clustex.page.tree import Node, Page
from clustex.template import boundaries, fixed_width
from clustex.template.alignment import Slot, align
from clustex.template.captions import Captions
from clustex.template.fields import Aligned, Field, Link, Loose, Media, Text
from clustex.template.headers import header_rows, renumbering, table_of, title_key, titles_of
from clustex.template.landmarks import Landmarks, value_checksum
from clustex.template.membership import Outline
from clustex.template.nested_slots import Nesting
from clustex.template.paths import Column, briefly, unordered
from clustex.template.records import Reader, Record, link_up
from clustex.template.selector import WHOLE_PAGE, Nodes, Selector
from clustex.template.traits import Describer


class Template(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What repeats on a site's pages. Its parts are in the order in which they are used."""

    selector: Selector
    within: str = ""  # a CSS selector for the part of the page that is read
    source: Source = "page"
    titles: list[str] = []  # of a table's columns
    offsets: list[int] = []  # of fixed-width columns
    varying: dict[str, list[str]] = {}  # where records have classes of their own: the others
    folds: list[str] = []  # the paths of elements that are one value, whatever is in them
    outline: Outline | None = None  # without one, a page's records are judged by each other
    captions: Captions = field(default_factory=Captions)
    boilerplate: list[int] = []  # the checksums of text that every page has
    joins: dict[str, bool] | None = {}  # by sort of boundary; with None, no tokens are joined
    slots: list[Slot] = []
    nesting: Nesting | None = None  # of the slots, in a converted wrapper for whole pages
    fields: list[Field] = []
    landmarks: Landmarks = field(default_factory=Landmarks)

    def read(self, selected: list[Nodes], page: Page) -> tuple[list[Record], list[Node]]:
        """The selected records' tokens, and the header rows of their tables."""
        if self.offsets:
            return fixed_width.read_lines(selected, self.offsets, page), []
        reader = Reader(page, frozenset(map(unordered, self.folds)), self.varying)
        inside = self.selector.cut == "element"
        known = set(map(title_key, self.titles))
        columns: dict[Node, dict[int, Column]] = {}
        headers: dict[Node, None] = {}
        repeats: set[tuple[str, ...]] = set()  # long tables have their header again
        records = []
        for nodes in selected:
            first = nodes[0]
            if first.tag != "tr":
                records.append(reader.read(nodes, inside, {}))
                continue
            if (table := table_of(first)) not in columns:
                rows = header_rows(table, page, known)
                headers |= dict.fromkeys(rows)
                columns[table] = renumbering(titles_of(rows, page), self.titles)
                repeats |= {tuple(page.texts[row.start : row.end]) for row in rows}
            if first not in headers and tuple(page.texts[first.start : first.end]) not in repeats:
                records.append(reader.read(nodes, inside, columns[table]))
        return records, list(headers)

    def make_values(self, records: list[Record]) -> dict[boundaries.Sort, bool]:
        """Turn the records' tokens into captioned values. Returns the boundaries' verdicts."""
        self.captions.attach(records)
        return self.join(records)

    def join(self, records: list[Record]) -> dict[boundaries.Sort, bool]:
        verdicts = {}
        if self.joins is not None:
            found = boundaries.boundaries(records)
            verdicts = boundaries.judge(found, records, self.joins)
            boundaries.join(found, verdicts, records)
        link_up(records)
        self.drop_boilerplate(records)
        return verdicts

    def drop_boilerplate(self, records: list[Record]) -> None:
        fixed = frozenset(self.boilerplate)
        for record in records if fixed else ():
            record.values = [
                v for v in record.values if v.caption or value_checksum(v) not in fixed
            ]

    def align(self, records: list[Record], headers: list[Node], describe: Describer) -> Aligned:
        if self.nesting:
            filled, strays = self.nesting.fill(records[0], len(self.slots), describe.page)
            return Aligned(describe.page, records, set(), filled, strays, False)
        numbers = list(range(len(self.slots)))
        for own in self.texts:
            for slot in own.slots:
                numbers[slot] = own.slots[0]
        header = {place for row in headers for place in range(row.start, row.end)}
        expected = {own.slots[0] for own in self.texts if own.fill == 1}
        return Aligned(
            describe.page, records, header, *align(records, self.slots, numbers, expected, describe)
        )

    @property
    def texts(self) -> list[Text]:
        return [own for own in self.fields if isinstance(own, Text)]

    @property
    def columns(self) -> list[str]:
        return [own.name for own in self.fields]

    def __repr__(self) -> str:
        whole = self.selector.paths == WHOLE_PAGE
        lines = ["A record is each page." if whole else f"A record is {self.selector}."]
        width = max(map(len, self.columns), default=0)
        if self.source == "json" and self.selector.test:
            lines = [f"A record is each item of {self.selector.test[1][1:]} in the page's JSON."]
        elif self.source == "comments":
            lines[0] = f"{lines[0][:-1]}, inside an HTML comment."
        for own in self.fields:
            if not isinstance(own, Link | Loose | Media):
                origin = ", ".join(self._explain(own)) if isinstance(own, Text) else own
                lines.append(f"  {own.name:{width}}  {origin}")
        used = {slot for own in self.texts for slot in own.slots}
        unused = (slot for number, slot in enumerate(self.slots) if number not in used)
        if left := [repr(next(iter(s.profile.get("wording", [""])))) for s in unused]:
            lines.append(f"Left out: {', '.join(list(dict.fromkeys(left))[:12])}")
        return "\n".join(lines)

    def _explain(self, own: Text) -> Iterator[str]:
        slot = self.slots[own.slots[0]]
        if self.offsets:
            yield f"column {slot.style[3:-1]} of the line"
        elif self.source == "json":
            yield f"the key {self.titles[int(slot.style[3:].partition(']')[0]) - 1]!r}"
        elif slot.block.endswith(":"):
            yield f"under the caption {slot.block!r}"
        else:
            yield briefly(slot.style)
        yield from map(str, own.cuts)
        if own.listed and self.source != "json":
            yield "repeated"
        if own.fill < 1:
            yield f"in {own.fill:.0%} of records"
