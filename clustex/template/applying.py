"""Applying a template to a page: its table, whether the page fits, and what was left over."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from clustex.errors import ClusTexError
from clustex.page.collector import collector_paused
from clustex.page.embedded import embedded, part_of
from clustex.page.tree import Node, Page
from clustex.table.listing import Column, Listing
from clustex.template.alignment import block_of
from clustex.template.fields import Aligned, Text
from clustex.template.headers import titles_of
from clustex.template.kinds import WORDY, has_digit, kind, wording
from clustex.template.landmarks import record_checksum
from clustex.template.membership import marks_of, outline_of, sift
from clustex.template.records import Record, Value, link_up
from clustex.template.selector import WHOLE_PAGE, Nodes
from clustex.template.sites import Sites
from clustex.template.template import Template
from clustex.template.totals import says_total
from clustex.template.traits import Describer

_CORE = 0.5  # the fill of the fields by which a page is recognised
_ALWAYS = 0.95
_SAMPLE = 20  # values of a field


@dataclass
class Reading:
    """What a template found on a page."""

    template: Template
    aligned: Aligned
    skipped: list[Record]
    titles: list[str]

    def listing(self, clusters: Sequence[int] | None = None) -> Listing:
        columns = [Column(own.name, own.cells(self.aligned)) for own in self.template.fields]
        if clusters is None:
            clusters = [token.path for token in self.aligned.page.tokens]
        size, page = len(self.aligned.records), self.aligned.page
        return Listing(size, columns, self.template, clusters, page=page, notes=self._omissions())

    def _omissions(self) -> list[str]:
        """Remarks on totals, and on what has the records' class and size but was left out."""
        page, usual = self.aligned.page, self.aligned.records[len(self.aligned.records) // 2]
        classes, size = usual.nodes[0].classes, len(usual.values)
        sums = list(filter(_is_total, self.skipped))
        odd = [
            record
            for record in self.skipped
            if classes and record.nodes[0].classes == classes and not _is_total(record)
            and len(record.values) >= max(size - 1, 2)
            and any(has_digit(v.text) for v in record.values)
        ]  # fmt: skip
        return [
            f"left out {len(own)} {noun}{'s' * (len(own) > 1)}, such as {_opening(own[0], page)!r}"
            for noun, own in (("total", sums), ("odd record", odd))
            if own
        ]

    def new_fields(self) -> list[list[Value]]:
        """The values that fit no slot, by their place."""
        places = defaultdict(list)
        for value in self.aligned.strays:
            places[block_of(value) if value.caption else value.path.style].append(value)
        return list(places.values())

    def notes(self, names: Mapping[str, str]) -> list[str]:
        """Remarks for a wrapper's user, who has these `names` for the fields that they kept."""
        notes = [f"no record has {name}" for name in self.lacking(names, _ALWAYS)]
        for values in self.new_fields():
            first = values[0]
            count = f"{len(values)} place{'s' * (len(values) > 1)}"
            place = first.caption or f"at {first.path}"
            notes.append(f"new field {place} in {count}, such as {first.text[:60]!r}")
        return notes + self.losses()

    def losses(self) -> list[str]:
        """Remarks on rows, and on text in the place of a caption or button, that were left out."""
        template = self.template
        notes = []
        used = {slot for own in template.texts for slot in own.slots}
        for number, (slot, values) in enumerate(
            zip(template.slots, self.aligned.filled, strict=True)
        ):
            if number not in used and len(known := slot.profile.get("wording", ())) == 1:
                others = [value.text for value in values if wording(value.text) not in known]
                if others:
                    notes.append(f"left out {others[0][:60]!r}, where {next(iter(known))!r} stood")
        return notes + self.lost_rows()

    def lost_rows(self) -> list[str]:
        page = self.aligned.page
        if not (alike := _lookalikes(self.skipped, self.template, page)):
            return []
        example = _opening(alike[0], page)
        return [f"left out {len(alike)} that look like records, such as {example!r}"]

    def lacking(self, names: Mapping[str, str] | None, fill: float) -> list[str]:
        """The fields that were at least this full, and have no value here."""
        return [
            names[own.name] if names else own.name
            for own in self.template.texts
            if own.fill >= fill
            and (not names or own.name in names)
            and not any(self.aligned.filled[slot] for slot in own.slots)
        ]


def _lookalikes(skipped: list[Record], template: Template, page: Page) -> list[Record]:
    """Those with some of the records' markup, other than what the first page had among them."""
    return [
        record
        for record in skipped
        if template.outline
        and template.outline.coverage("tags", marks_of(record, page)["tags"]) > 0.25
        and not _is_total(record)
        and record_checksum(record, page) not in template.landmarks.skipped
    ]


def _opening(record: Record, page: Page) -> str:
    return page.text(record.start, min(record.end, record.start + 20))[:60]


def _is_total(record: Record) -> bool:
    return record.is_total or bool(record.values[0].path.cell and says_total(record.values[0].text))


def read_selected(
    template: Template, selected: list[Nodes], describe: Describer, afresh: bool = False
) -> Reading | None:
    """`afresh` judges the records by each other, rather than by the template's outline."""
    page = describe.page
    records, headers = template.read(selected, page)
    records = [record for record in records if record.values]
    skipped: list[Record] = []
    outline = None if afresh else template.outline
    if (outline or len(records) > 1) and template.source != "json":
        kept, skipped = sift(records, outline or outline_of(records, page), page)
        if outline and (alike := _lookalikes(skipped, template, page)):
            # They may be of a design that this page has many of.
            usual = set(sift(records, outline_of(records, page), page)[0]).intersection(alike)
            kept = sorted([*kept, *usual], key=lambda record: record.start)
            skipped = [record for record in skipped if record not in usual]
        records = kept
    if not records:
        return None
    template.make_values(records)
    return read_values(template, records, skipped, headers, describe)


def read_values(
    template: Template,
    records: list[Record],
    skipped: list[Record],
    headers: list[Node],
    describe: Describer,
) -> Reading | None:
    """Align the records' values, and leave out the rows that the template excludes."""
    aligned = template.align(records, headers, describe)
    if template.exclusions and (gone := template.exclusions.found_in(aligned, template.fields)):
        skipped = [*skipped, *(records[number] for number in sorted(gone))]
        if not (records := [own for number, own in enumerate(records) if number not in gone]):
            return None
        link_up(records)
        for value in chain(*(record.values for record in records)):
            for part in value.parts or ():
                part.record = value.record
        aligned = template.align(records, headers, describe)
    return Reading(template, aligned, skipped, titles_of(headers, describe.page))


@collector_paused()
def apply_template(
    template: Template | Sites, page: Page, names: Mapping[str, str] | None = None
) -> Reading:
    """Read a page, or raise an error that says what it lacks, by the user's `names`."""
    if isinstance(template, Template):
        return _apply(template, page, names)
    templates, errors = template.templates, []
    if len(templates) > 1:
        templates = sorted(templates, key=lambda own: -own.landmarks.likeness(page))
    for own in templates:
        try:
            return _apply(own, page, names)
        except ClusTexError as error:
            errors.append(error)
    raise errors[0]


def _apply(template: Template, page: Page, names: Mapping[str, str] | None) -> Reading:
    describe = Describer(page := embedded(part_of(page, template.within), template.source))
    usual = template.selector.select(page)
    reason = ""
    whole = template.selector.paths == WHOLE_PAGE
    places = [usual] if whole else chain([usual, usual], template.selector.select_nearby(page))
    for attempt, selected in enumerate(places):
        if reading := read_selected(template, selected, describe, afresh=attempt > 0):
            if _fits(reading, strictly=attempt > 0):
                return reading
            if not attempt and (lacking := reading.lacking(names, _CORE)):
                reason = (
                    reason
                    or f"{'it lacks' if whole else 'its records lack'} {', '.join(lacking[:8])}"
                )
    wanted = [
        names[o.name] if names else o.name for o in _core(template) if not names or o.name in names
    ]
    reason = (
        reason or f"it has no records at {template.selector.element} with {', '.join(wanted[:8])}"
    )
    raise ClusTexError(f"{page.name} does not fit the wrapper: {reason}")


def _core(template: Template) -> list[Text]:
    return [own for own in template.texts if own.fill >= _CORE] or template.texts


def _fits(reading: Reading, strictly: bool) -> bool:
    """Whether the usual fields are there, and the markup or the site is the template's own."""
    template, aligned = reading.template, reading.aligned
    found = [list(_evidence(own, template, aligned)) for own in _core(template)]
    present, marked = (fmean(own) for own in zip(*found, strict=True))
    placed = sum(map(len, aligned.filled))
    known = placed / (placed + len(aligned.strays) or 1)
    whole = template.selector.paths == WHOLE_PAGE
    if whole:  # a page may lack most fields, or have much else, but not both
        enough = present > 0.45 or (present > 0 and known > 0.6)
    else:
        enough = min(present, known) >= 0.7 if strictly else present >= 0.5 and known >= 0.4
    if not enough:
        return False
    titles = len(set(template.titles).intersection(reading.titles)) / max(
        len(set(template.titles)), 1
    )
    return max(marked, titles) > 0.6 or template.landmarks.likeness(aligned.page) >= 0.4


def _evidence(own: Text, template: Template, aligned: Aligned) -> Iterator[float]:
    """How fully a field is there with its usual kind of value, and with classes or a caption."""
    values = [(v, template.slots[n]) for n in own.slots for v in aligned.filled[n][:_SAMPLE]]
    filled = len({value.record for n in own.slots for value in aligned.filled[n]})
    usual = any(
        bool(own.cuts)
        or not (kinds := slot.profile.get("kind"))
        or _family([kind(value.text)]) & _family(list(kinds))
        for value, slot in values
    )
    yield min(1, 2 * filled / len(aligned.records) / max(own.fill, 0.01)) if usual else 0
    yield any(
        block_of(value) == slot.block
        and (value.caption or (value.path.nearest_classes and value.path.style == slot.style))
        for value, slot in values
    )


def _family(kinds: Sequence[str]) -> set[str]:
    """Words and numbers do not take each other's place; a quantity has both."""
    found = {"words" if own in WORDY else "numbers" for own in kinds}
    return {"words", "numbers"} if {"quantity", "mark", "website"}.intersection(kinds) else found
