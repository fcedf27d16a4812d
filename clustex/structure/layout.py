"""A region's layout: its fields, and the columns that they make."""

from dataclasses import dataclass, field

from clustex.page.tree import Page
from clustex.structure import fixed_width, media, sections
from clustex.structure.cutting import divided, find_cut, trimmed
from clustex.structure.fields import Field, find_fields
from clustex.structure.naming import field_name
from clustex.structure.ranking import is_preformatted
from clustex.structure.region import Region
from clustex.structure.roles import data_fields
from clustex.table.listing import Column, Value
from clustex.table.names import column_name, unique


@dataclass
class Layout:
    region: Region
    fields: list[Field]  # in the records' order, captions and buttons included
    offsets: list[int] = field(default_factory=list)  # of fixed-width columns
    columns: list[Column] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # where each column comes from


def find_layout(region: Region, page: Page) -> Layout:
    layout = _fixed_width(region, page) or Layout(region, find_fields(region, page))
    if not region.records:
        return layout
    data = layout.fields
    if not layout.offsets:
        data = data_fields(layout.fields, len(region.records), page)
        _name_from_heading(region, data, page)
        for one in data:
            one.values = one.values if one.whole_cell else trimmed(one.values, page)
            if not one.repeated:
                texts = [value[1] for value in one.values]
                one.cut = find_cut(texts, len(data) == 1, bool(one.header) and len(data) > 1)
    _add_columns(layout, data, page)
    return layout


def _fixed_width(region: Region, page: Page) -> Layout | None:
    if region.cut != "br" or not is_preformatted(region.records[0][0]):
        return None
    offsets = fixed_width.find_offsets([fixed_width.line_of(r, page) for r in region.records])
    if not offsets:
        return None
    region.records, columns, header = fixed_width.read_lines(region.records, offsets, page)
    fields = [
        Field(columns.get(n, []), header=header.get(n, ""))
        for n in range(max(columns, default=-1) + 1)
    ]
    return Layout(region, fields, offsets)


def _name_from_heading(region: Region, data: list[Field], page: Page) -> None:
    if region.heading:
        titles = page.texts[region.heading[0].start : region.heading[-1].end]
        common = [one for one in data if 2 * one.filled > len(region.records)]
        for fields in (data, common):
            if len(titles) == len(fields):
                for one, title in zip(fields, titles, strict=True):
                    one.header = title


def header_tokens(region: Region) -> set[int]:
    cells = {cell for header in region.headers.values() for own in header.values() for cell in own}
    return {place for cell in cells for place in range(cell.start, cell.end)}


def _add_columns(layout: Layout, data: list[Field], page: Page) -> None:
    records = layout.region.records
    found: list[tuple[str, str, list[Value]]] = []  # source, name, values
    skipped = header_tokens(layout.region)
    styles = sections.section_styles(records, skipped, page)
    headings = sections.section_values(records, styles, skipped, page)
    for style, name, values in zip(styles, ("section", "subsection"), headings, strict=False):
        found.append((f"heading {style}", name, values))
    links = media.addresses(
        records, [[] if f.merged_into else f.values for f in layout.fields], page
    )
    wanted = dict.fromkeys(media.informative(links, len(records)))
    is_data = set(data)
    for number, one in enumerate(layout.fields):
        name = column_name(one.header) or column_name(one.caption)
        if one in is_data and one.values:
            captions = one.cut["captions"] if one.cut else [""]
            first = len(found)
            for piece, values in enumerate(divided(one.cut, one.values)):
                own = column_name(captions[piece]) or name
                if values:
                    whole = len(captions) == 1 and not layout.offsets
                    own = own or field_name(values, records[values[0][0]][0], whole, page)
                    found.append((f"field {number} piece {piece}", own, values))
            name = found[first][1] if len(found) > first else name
        if (key := f"field {number}") in wanted:
            del wanted[key]
            found.append((f"address {key}", f"{name or 'link'}_url", links[key]))
    if layout.region.cut == "alone" and layout.region.is_table:
        notes = sections.notes_below(records, page)
        if notes and notes[0][0] < len(records) - 1:  # one under the last row is the table's
            found.append((sections.NOTE, "note", notes))
    found += [(f"address {key}", f"{key.split()[0]}_url", links[key]) for key in wanted]
    names = unique(name for _, name, _ in found)
    layout.sources = [source for source, _, _ in found]
    layout.columns = [Column(name, entry[2]) for name, entry in zip(names, found, strict=True)]
