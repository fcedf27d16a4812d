"""One site's template for pages with one record each."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mean
from urllib.parse import urljoin

from clustex.page.tree import CELLS, HEADINGS, Node, Page
from clustex.structure.details_captions import Pair
from clustex.structure.details_names import name_fields
from clustex.structure.details_parts import Part, Sheet, values_of
from clustex.structure.details_slots import Slot, fill, learn_slot
from clustex.structure.details_wording import Captions, learn_captions
from clustex.structure.markup import lasting_classes
from clustex.table.names import column_name, unique

Values = list[tuple[str, int, int]]  # text, first token, end


@dataclass
class Layout:
    """Captioned values are found by their captions, and the rest by their place in the tree."""

    captions: Captions
    body: Slot
    captioned: dict[str, Slot]  # by caption key; a slot with `text` is the site's own, not data
    addresses: dict[str, str]  # the column of each kind of link or image

    def read(self, page: Page) -> tuple[dict[str, Values], list[Part]]:
        """The page's values by column, new captions included, and the text that has no place."""
        found, strays, new = self._fill(page, self.captions.find(page))
        record = {slot.name: values for slot, values in found.items()}
        for key, address, node in _addresses(page, record):
            if key in self.addresses:
                address = _resolved(address, page)
                values = record.setdefault(self.addresses[key], [])
                if all(address != value[0] for value in values[-20:]):
                    values.append((address, node.start, node.start))
        taken = [slot.name for slot in self.fields()] if new else []
        for name, values in new.items():
            record[unique([*taken, name])[-1]] = values
        return record, strays

    def fields(self) -> list[Slot]:
        return [each for slot in (self.body, *self.captioned.values()) for each in slot.fields()]

    def _fill(
        self, page: Page, pairs: list[tuple[str, Pair]]
    ) -> tuple[dict[Slot, Values], list[Part], dict[str, Values]]:
        sheet = Sheet(page, [pair for _, pair in pairs])
        values: dict[Slot, Values] = {}
        new: dict[str, Values] = {}
        strays: list[Part] = []
        jobs = [(self.body, sheet.whole())]
        for key, pair in pairs:
            if part := sheet.value(pair):
                if key in self.captioned:
                    jobs.append((self.captioned[key], part))
                else:
                    new.setdefault(_name(key, pair), []).extend(values_of([part]))
        for slot, part in jobs:
            found: dict[Slot, list[Part]] = {}
            fill(slot, [part], found, strays)
            for each, parts in found.items():
                if texts := values_of(parts):
                    values.setdefault(each, []).extend(texts)
        return values, strays, new


def learn_layout(pages: list[Page]) -> Layout:
    captions = learn_captions(pages)
    keyed = [captions.find(page) for page in pages]
    wholes = []
    shown: dict[str, list[tuple[Pair, Part]]] = defaultdict(list)
    for page, pairs in zip(pages, keyed, strict=True):
        sheet = Sheet(page, [pair for _, pair in pairs])
        wholes.append(sheet.whole())
        for key, pair in pairs:
            if part := sheet.value(pair):
                shown[key].append((pair, part))
    body = learn_slot(wholes)
    name_fields(body)
    spread = Counter(text for page in pages for text in set(page.texts))
    fixed = {text for text, count in spread.items() if count == len(pages)}
    captioned = {key: _captioned(key, each, fixed) for key, each in shown.items()}
    layout = Layout(captions, body, captioned, {})
    records = [layout._fill(page, pairs)[0] for page, pairs in zip(pages, keyed, strict=True)]
    _settle_names(layout, records, pages)
    layout.addresses = _varying_addresses(layout, records, pages, fixed)
    return layout


def _name(key: str, pair: Pair) -> str:
    heading = "".join(key.split("|")[2:])
    return column_name(f"{heading} {pair.caption}" if len(heading) < 25 else pair.caption)


def _captioned(key: str, shown: list[tuple[Pair, Part]], fixed: set[str]) -> Slot:
    """A captioned value stays whole, unless its markup names several things."""
    pair, part = shown[0]
    slot = learn_slot([part for _, part in shown])
    if slot.text is not None and _is_furniture(pair, part, fixed):
        return slot
    name_fields(slot)
    fields = list(slot.fields())
    boxed = pair.node.tag in CELLS or pair.node.tag == "dt"
    named = any(each.names for each in fields) and not (boxed and len(fields) > 3)
    if not ((len(fields) > 1 and (named or pair.node.tag in HEADINGS)) or _has_button(slot)):
        slot.text, slot.children = None, []
    name = Counter(_name(key, pair) for pair, _ in shown).most_common(1)[0][0]
    fields = list(slot.fields())
    main = max(fields, key=lambda each: each.required)
    for each in fields:
        each.name = name if each is main else f"{name}_{each.name}"
    return slot


def _has_button(slot: Slot) -> bool:
    """Whether a value is followed by a link that is always the same, such as "more"."""
    while len(slot.children) == 1:
        slot = slot.children[0]
    linked = any(c.text and c.tag in ("a", "button") and c.share > 0.5 for c in slot.children[1:])
    return linked and any(True for _ in slot.fields())


def _is_furniture(pair: Pair, value: Part, fixed: set[str]) -> bool:
    """Whether a value that never changes stands apart from the data, as in a footer."""
    if pair.node.tag in HEADINGS and value.end - value.start > 1:
        return True
    box = pair.node.parent
    while box.start >= pair.node.start and box.end <= value.end and box.parent.tag != "body":
        if box.parent is box:
            break
        box = box.parent
    return fixed.issuperset(value.sheet.page.texts[box.start : box.end])


def _settle_names(layout: Layout, records: list[dict[Slot, Values]], pages: list[Page]) -> None:
    """Make names unique. Captions have first choice, and the field that <title> repeats is title."""
    body = [slot for slot in layout.body.fields() if slot.name != "page_title"]

    def echo(slot: Slot) -> float:
        texts = [record.get(slot, [("",)])[0][0] for record in records]
        found = zip(texts, pages, strict=True)
        return mean(len(text) * (text[:30] in page.texts[0]) for text, page in found)

    if body and all(slot.name != "title" or not _in_h1(layout.body, slot) for slot in body):
        best = max(body, key=lambda slot: (echo(slot) * (slot.tag != "a"), slot.tag in HEADINGS))
        if echo(best) > 3:
            for slot in body:
                slot.name = "heading" if slot.name == "title" else slot.name
            best.name = "title"
    spread = Counter(slot for record in records for slot in record)
    in_body = set(layout.body.fields())
    fields = sorted(
        layout.fields(),
        key=lambda s: (
            not _in_h1(layout.body, s) if s.name == "title" else True,
            s in in_body,
            -spread[s],
        ),
    )
    for slot, name in zip(fields, unique(slot.name for slot in fields), strict=True):
        slot.name = name


def _in_h1(slot: Slot, field: Slot) -> bool:
    if slot.tag == "h1":
        return field in slot.fields()
    return any(_in_h1(child, field) for child in slot.children)


def _addresses(page: Page, record: dict[str, Values]) -> Iterator[tuple[str, str, Node]]:
    """Each link and image under a key: the field that it wraps, its wording or its place."""
    columns = {(start, end): name for name, values in record.items() for _, start, end in values}
    for node in page.media:
        attribute = node.element.attr
        if node.tag == "img":
            address = attribute("data-src") or attribute("src")
            around = [node, *islice(node.ancestors(), 3)]
            classes = (lasting_classes(each.element.attr("class") or "")[:1] for each in around)
            key = "image " + "<".join(
                ".".join([n.tag, *c]) for n, c in zip(around, classes, strict=True)
            )
        elif node.end > node.start:
            address = attribute("href")
            name = columns.get((node.start, node.end))
            key = f"field {name}" if name else f"link {page.text(node.start, node.end)}"
        else:
            continue
        address = (address or "").strip()
        if address and not address.lower().startswith(("#", "javascript:", "data:")):
            yield key, address, node


def _varying_addresses(
    layout: Layout, records: list[dict[Slot, Values]], pages: list[Page], fixed: set[str]
) -> dict[str, str]:
    seen: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, (record, page) in enumerate(zip(records, pages, strict=True)):
        for key, address, _ in _addresses(page, {s.name: v for s, v in record.items()}):
            seen[key][number].append(address)
    names = {}
    for key, by_page in seen.items():
        sort, _, wording = key.partition(" ")
        variety = len({tuple(addresses) for addresses in by_page.values()})
        if sort == "field" and variety > 1:
            names[key] = f"{wording}_url"
        elif variety > max(1, len(pages) / 3) and sort == "image":
            names[key] = "image_url"
        elif variety > len(pages) / 2 and wording in fixed and max(map(len, by_page.values())) == 1:
            names[key] = f"{column_name(wording) or 'link'}_url"
    return dict(zip(names, unique(names.values()), strict=True))


def _resolved(address: str, page: Page) -> str:
    try:
        return urljoin(page.base_url, address)
    except ValueError:
        return address
