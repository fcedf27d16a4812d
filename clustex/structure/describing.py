"""From a page's layout to the template that finds the same fields on other pages."""

from collections import Counter
from collections.abc import Iterable

from clustex.page.tree import Node, Page
from clustex.structure.fields import Field
from clustex.structure.kinds import SHORT, has_word, kind, shape
from clustex.structure.layout import Layout
from clustex.structure.markup import lasting_classes
from clustex.structure.places import column_names, places, ranks, tag_path
from clustex.structure.proposals import SEPARATORS, sibling_mark
from clustex.structure.template import RecordsData, SlotData, TemplateData

_MOST_LISTED = 12
_SAMPLE = 2000  # values read for a slot


def describe(layout: Layout, page: Page) -> TemplateData:
    region = layout.region
    names = column_names(region.headers, page)
    paths: dict[int, str] = {}
    for record in region.records:
        paths.update(places(record, region.cut == "alone", names, page))
    data = {int(source.split()[1]) for source in layout.sources if source.startswith("field")}
    numbers = {id(field): number for number, field in enumerate(layout.fields)}
    captions = {
        value[3]: (page.texts[value[3] - 1], len(field.values))
        for number, field in enumerate(layout.fields)
        if number not in data and field.merged_into is None
        for value in field.values
    }
    slots = [
        _slot(field, numbers[id(field.merged_into or field)], paths, captions, layout, page)
        for field in layout.fields
    ]
    for slot in slots:
        if slot["field"] in data:
            slot["text"] = ""  # data that happens to be constant may change on the next page
    return {
        "records": _records(layout, data, page),
        "slots": slots,
        "columns": [
            {"name": column.name, "source": source}
            for column, source in zip(layout.columns, layout.sources, strict=True)
        ],
    }


def _commonest(values: Iterable[str], least: float = 0) -> list[str]:
    counts = Counter(values)
    return [v for v, n in counts.most_common(_MOST_LISTED) if n >= least * counts.total()]


def _slot(
    field: Field,
    number: int,
    paths: dict[int, str],
    captions: dict[int, tuple[str, int]],
    layout: Layout,
    page: Page,
) -> SlotData:
    records, alone = layout.region.records, layout.region.cut == "alone"
    values = field.values[:_SAMPLE]
    firsts = [v[1] if layout.offsets else page.texts[v[2]] for v in values]
    firsts = [first if has_word(first) else v[1] for first, v in zip(firsts, values, strict=True)]
    # A button that precedes a rare field also precedes whatever comes in its absence.
    before = (captions.get(value[2], ("", 0)) for value in values)
    after = {text if count <= 1.5 * field.filled else "" for text, count in before}
    several = any(end - start > 1 for _, _, start, end in values)
    constant = field.merged_into is None and len(set(firsts)) == 1 and len(firsts[0]) <= SHORT
    marked = [] if layout.offsets else values
    return {
        "field": number,
        "paths": _commonest(paths[n] for v in marked for n in range(v[2], v[3])),
        "ranks": _commonest((ranks(page.tokens[v[2]], records[v[0]], alone) for v in marked), 0.1),
        "kinds": _commonest(map(kind, firsts), 0.05),
        "shapes": [s for s in _commonest(map(shape, firsts), 0.2) if s and len(firsts) > 1],
        "text": firsts[0] if constant and not several else "",
        "after": after.pop() if len(after) == 1 else "",
        "tokens": "repeated" if field.repeated else "several" if several else "one",
        "fill": round(len({value[0] for value in field.values}) / len(records), 3),
        "cut": field.cut,
    }


def _shared_classes(nodes: list[Node]) -> list[str]:
    counts = Counter(
        name for node in nodes for name in dict.fromkeys(lasting_classes(node.classes))
    )
    return [name for name, count in counts.items() if count == len(nodes)]


def _records(layout: Layout, data: set[int], page: Page) -> RecordsData:
    region = layout.region
    records = region.records
    nodes = [r[0].parent if region.cut in SEPARATORS else r[0] for r in records]
    nodes = nodes[region.cut == "alone" and len(records[0]) > 1 :]
    usual = Counter(node.path for node in nodes).most_common(1)[0][0]
    core = [{v[0] for v in f.values} for n, f in enumerate(layout.fields) if n in data]
    core = [filled for filled in core if 2 * len(filled) > len(records)]
    least = min(sum(n in filled for filled in core) for n in range(len(records)))
    heads = [region.heading] if region.heading else []
    heads += [[c.parent] for h in region.headers.values() for cells in h.values() for c in cells]
    headers = [page.text(head[0].start, head[-1].end) for head in heads]
    if layout.offsets and any(field.header for field in layout.fields):
        headers.append(" ".join(field.header for field in layout.fields if field.header))
    return {
        "path": tag_path(next(node for node in nodes if node.path == usual)),
        "classes": _shared_classes(nodes),
        "parent_classes": _shared_classes([node.parent for node in nodes]),
        "starters": _commonest(sibling_mark(record[0]) for record in records),
        "cut": region.cut,
        "followers": sorted({sibling_mark(n) for r in records for n in r[1:]})[:50],
        "longest": max(map(len, records)),
        "least_coverage": min(0.5, int(100 * least / max(1, len(core))) / 100),
        "headers": list(dict.fromkeys(headers))[:_MOST_LISTED],
        "offsets": layout.offsets,
    }
