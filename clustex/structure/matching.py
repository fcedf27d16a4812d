"""Applying a template to another page of its site."""

from weakref import WeakKeyDictionary

from clustex.errors import ClusTexError
from clustex.page.collector import collector_paused
from clustex.page.tree import Page
from clustex.structure import media, sections
from clustex.structure.cutting import divided, trimmed
from clustex.structure.kinds import WORDY, has_digit
from clustex.structure.labelling import Labellers
from clustex.structure.layout import header_tokens
from clustex.structure.locating import candidates
from clustex.structure.reading import Reading, read_records
from clustex.structure.template import (
    ALWAYS,
    Template,
    TemplateData,
    core_fields,
    data_fields,
    record_element,
)
from clustex.table.listing import Column, Listing, Value

_labellers: WeakKeyDictionary[Template, Labellers] = WeakKeyDictionary()


@collector_paused()
def apply_template(
    template: Template, page: Page, kept: dict[int, str] | None = None
) -> tuple[Listing, list[str]]:
    """The template's columns on this page, and notes on what it has no column for.

    `kept` names the columns that the user wants, by their place. The page may lack the others.
    """
    data = template.data
    names = data_fields(data, kept)
    complaints = []
    readings = []
    if template not in _labellers:
        _labellers[template] = Labellers(data["slots"])
    labeller = _labellers[template].for_page(page)
    for nodes in candidates(data["records"], page):
        reading = read_records(nodes, data, labeller, page)
        size = len(reading.region.records)
        missing = _missing(reading, data, names) if size else []
        if missing and (size > 2 or 2 * len(missing) >= len(core_fields(data))):
            complaints.append(f"its records lack {', '.join(missing)}")
        elif size:
            readings.append(reading)
            if not missing and reading.strange <= reading.filled / 2:
                break
    if not readings:
        reason = complaints[0] if complaints else _no_records(data, names)
        raise ClusTexError(f"{page.name} does not fit the wrapper: {reason}")
    reading = max(readings, key=lambda reading: reading.filled - reading.strange)
    size, clusters = len(reading.region.records), [token.path for token in page.tokens]
    return Listing(size, _columns(reading, data, page), template, clusters), _notes(
        reading, data, names
    )


def _no_records(data: TemplateData, names: dict[int, str]) -> str:
    fields = ", ".join(names[number] for number in sorted(core_fields(data) & names.keys()))
    return f"it has no records at {record_element(data)} with {fields}"


def _notes(reading: Reading, data: TemplateData, names: dict[int, str]) -> list[str]:
    notes = [f"no record has {name}" for name in _missing(reading, data, names)]
    notes += [
        f"new field at {path or 'bare text'} in {len(texts)} places, such as {texts[0][:60]!r}"
        for path, texts in reading.unknown.items()
    ]
    if reading.left_out:
        count, example = len(reading.left_out), reading.left_out[0][:60]
        notes.append(f"left out {count} that look like records, such as {example!r}")
    return notes


def _missing(reading: Reading, data: TemplateData, names: dict[int, str]) -> list[str]:
    """The fields that every record had, if none has them now or their numbers became words."""
    missing = []
    for number in sorted(core_fields(data) & names.keys()):
        slot, values = data["slots"][number], reading.values[number]
        numeric = WORDY.isdisjoint(slot["kinds"]) and not {"mark", "email", "website"} & {
            *slot["kinds"]
        }
        words = numeric and len(values) > 2 and not any(has_digit(value[1]) for value in values)
        if words or (slot["fill"] >= ALWAYS and not values):
            missing.append(names[number])
    return missing


def _columns(reading: Reading, data: TemplateData, page: Page) -> list[Column]:
    records = reading.region.records
    found: dict[str, list[Value]] = {}
    for number in data_fields(data):
        values = reading.values[number]
        values = values if data["records"]["offsets"] else trimmed(values, page)
        for piece, own in enumerate(divided(data["slots"][number]["cut"], values)):
            found[f"field {number} piece {piece}"] = own
    sources = [column["source"] for column in data["columns"]]
    styles = [source.removeprefix("heading ") for source in sources if source.startswith("heading")]
    headings = sections.section_values(records, styles, header_tokens(reading.region), page)
    found |= {f"heading {style}": values for style, values in zip(styles, headings, strict=True)}
    if sections.NOTE in sources:
        found[sections.NOTE] = sections.notes_below(records, page)
    if any(source.startswith("address") for source in sources):
        fields = [reading.values[number] for number in range(len(data["slots"]))]
        found |= {f"address {k}": v for k, v in media.addresses(records, fields, page).items()}
    return [Column(c["name"], found.get(c["source"], [])) for c in data["columns"]]
