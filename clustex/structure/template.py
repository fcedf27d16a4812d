"""A template: where a site puts its records and fields, as plain data that can be saved."""

from collections.abc import Callable
from functools import cached_property, partial
from types import UnionType
from typing import Any, TypedDict, get_args, get_origin, get_type_hints, is_typeddict

from clustex.errors import ClusTexError
from clustex.structure.cutting import Cut

ALWAYS = 0.95  # the fill of a field that a page must have
CUTS = {
    "alone": "each {}",
    "run": "each {} with the siblings that follow it",
    "hr": "the text between rules in {}",
    "blank line": "the text between blank lines in {}",
    "br": "each line of {}",
}


class RecordsData(TypedDict):
    path: str  # the tags down to a record's first element, or to the block that separators cut
    classes: list[str]
    cut: str
    parent_classes: list[str]
    starters: list[str]  # the elements that a record starts with
    followers: list[str]  # the siblings that a record runs on over
    longest: int  # siblings in a record
    least_coverage: float
    headers: list[str]  # the text of rows that are not records
    offsets: list[int]  # of fixed-width columns


class SlotData(TypedDict):
    """A place in a record. Captions and buttons have slots too, so that they stay out."""

    field: int  # its own number, unless its values join another slot's
    paths: list[str]  # from the record down to the slot's tokens
    ranks: list[str]  # the same, as places among siblings
    kinds: list[str]
    shapes: list[str]
    text: str  # if it is the same in every record
    after: str  # the caption that always comes just before
    tokens: str  # "one", "several" that make one value, or "repeated" values
    fill: float
    cut: Cut | None


class ColumnData(TypedDict):
    name: str
    source: str


class TemplateData(TypedDict):
    records: RecordsData
    slots: list[SlotData]
    columns: list[ColumnData]


def record_element(data: TemplateData) -> str:
    """The end of the records' path, such as `div > ul > li.item`."""
    records = data["records"]
    return ".".join([" > ".join(records["path"].split(" > ")[-3:]), *records["classes"][:1]])


def data_fields(data: TemplateData, kept: dict[int, str] | None = None) -> dict[int, str]:
    """The name of each field's first column, by slot; of the `kept` columns, if given."""
    named: dict[int, str] = {}
    for place, column in enumerate(data["columns"]):
        if column["source"].startswith("field") and (kept is None or place in kept):
            name = kept[place] if kept else column["name"]
            named.setdefault(int(column["source"].split()[1]), name)
    return named


def core_fields(data: TemplateData) -> set[int]:
    """The slots of the fields that most records fill."""
    fields = data_fields(data)
    return {number for number in fields if data["slots"][number]["fill"] > 0.5} or set(fields)


class Template:
    """What repeats on a page. It is worked out when first read: most runs want only the table."""

    def __init__(self, describe: Callable[[], TemplateData]) -> None:
        self._describe = describe

    @cached_property
    def data(self) -> TemplateData:
        return self._describe()

    def to_dict(self) -> TemplateData:
        return self.data

    @classmethod
    def from_dict(cls, data: Any) -> "Template":
        _check(data, TemplateData, "template")
        _check_references(data)
        return cls(partial(TemplateData, **data))

    def __reduce__(self) -> tuple[Callable[[Any], "Template"], tuple[TemplateData]]:
        return Template.from_dict, (self.data,)

    def __repr__(self) -> str:
        cut = CUTS[self.data["records"]["cut"]]
        lines = [f"A record is {cut.format(record_element(self.data))}."]
        width = max((len(column["name"]) for column in self.data["columns"]), default=0)
        for column in self.data["columns"]:
            if place := self._place(column["source"]):
                lines.append(f"  {column['name']:{width}}  {place}")
        return "\n".join(lines)

    def _place(self, source: str) -> str:
        sort, _, rest = source.partition(" ")
        if sort != "field":
            return (
                f"the last {rest} above" if sort == "heading" else f"the {source}" * (sort == "row")
            )
        number, _, piece = rest.split()
        slot = self.data["slots"][int(number)]
        if self.data["records"]["offsets"]:
            return f"column {int(number) + 1} of the line"
        notes = [" > ".join("".join(slot["paths"][:1]).split(" > ")[-3:]) or "bare text"]
        notes += [f"after {slot['after']!r}"] * bool(slot["after"])
        notes += [f"piece {int(piece) + 1}"] * bool(
            slot["cut"] and len(slot["cut"]["captions"]) > 1
        )
        notes += ["repeated"] * (slot["tokens"] == "repeated")
        notes += [f"in {slot['fill']:.0%} of records"] * (slot["fill"] < 1)
        return ", ".join(notes)


def _check(value: Any, expected: Any, where: str) -> None:
    if isinstance(expected, UnionType):
        if value is not None:
            _check(value, get_args(expected)[0], where)
    elif is_typeddict(expected):
        _check(value, dict, where)
        members = get_type_hints(expected)
        if odd := members.keys() ^ value.keys():
            name = min(map(str, odd))
            raise ClusTexError(
                f"{where} {'lacks' if name in members else 'has an unknown'} {name!r}"
            )
        for name, member in members.items():
            _check(value[name], member, f"{where}.{name}")
    elif get_origin(expected) is list:
        _check(value, list, where)
        for number, entry in enumerate(value):
            _check(entry, get_args(expected)[0], f"{where}[{number}]")
    elif type(value) is not expected and (expected, type(value)) != (float, int):
        raise ClusTexError(f"{where} should be a {expected.__name__}, not {value!r:.40}")


def _check_references(data: TemplateData) -> None:
    slots = data["slots"]
    if data["records"]["cut"] not in CUTS:
        raise ClusTexError(f"template.records.cut should be one of {', '.join(CUTS)}")
    sources = set()
    for number, slot in enumerate(slots):
        pieces = len(slot["cut"]["captions"]) if slot["cut"] else 1
        least = 2 if slot["cut"] and slot["cut"]["separator"] else 1
        sound = 0 <= slot["field"] < len(slots) and 0 <= slot["fill"] <= 1 and pieces >= least
        if not sound or slot["tokens"] not in ("one", "several", "repeated"):
            raise ClusTexError(f"template.slots[{number}] has a value out of range")
        sources |= {f"field {number} piece {piece}" for piece in range(pieces)}
    for column in data["columns"]:
        source = column["source"]
        if source not in sources and not source.startswith(("address ", "heading ", "row ")):
            raise ClusTexError(f"the column {column['name']!r} has an unknown source {source!r}")
    if not any(column["source"] in sources for column in data["columns"]):
        raise ClusTexError("the template has no column of text")
