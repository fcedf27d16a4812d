"""Templates for the lists in a page's JSON, which need no judgement of records or fields."""

from collections.abc import Iterator

from clustex.page.tree import Page
from clustex.structure.slots import learn_slots
from clustex.table.names import column_name, unique
from clustex.template.applying import Reading
from clustex.template.fields import Field, Text
from clustex.template.headers import titles_of
from clustex.template.records import Record
from clustex.template.selector import Selector
from clustex.template.template import Template
from clustex.template.traits import Describer

_ROWS = ["html > body > table > tbody > tr"]


def json_readings(tables: Page) -> Iterator[Reading]:
    """A reading of each table that was made from JSON. Its cells are fields already."""
    describe = Describer(tables)
    for table in (node for node in tables.elements if node.tag == "table"):
        selector = Selector(_ROWS, test=("within", f"#{table.attribute('id')}"))
        template = Template(selector, source="json", joins=None)
        template.titles = titles_of(table.children[0].children, tables)
        records, headers = template.read(selector.select(tables), tables)
        if len(records := [record for record in records if record.values]) < 2:
            continue
        template.make_values(records)
        template.slots = learn_slots([_firsts(record) for record in records], describe)
        for slot in template.slots:
            slot.repeated = True
        aligned = template.align(records, headers, describe)
        names = unique(
            column_name(template.titles[int(own[0].path.cell) - 1]) or "text"
            for own in aligned.filled
        )
        fields: list[Field] = [
            Text(name, [number], listed=True, fill=aligned.fill(value.record for value in own))
            for number, (name, own) in enumerate(zip(names, aligned.filled, strict=True))
        ]
        template.fields = fields
        yield Reading(template, aligned, [], template.titles)


def _firsts(record: Record) -> Record:
    return Record(record.nodes, list({value.path: value for value in record.values}.values()))
