"""One site's template for pages with one record each."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from clustex.page.tree import CELLS, HEADINGS, Node, Page
from clustex.structure.details_captions import BARE, Pair
from clustex.structure.details_learning import learn_slot
from clustex.structure.details_names import (
    Samples,
    keep_shared_values,
    name_by_labels,
    settle_names,
)
from clustex.structure.details_parts import Part, Sheet, Values, values_of
from clustex.structure.details_slots import Slot, fill
from clustex.structure.details_wording import Captions, learn_captions
from clustex.structure.markup import lasting_classes
from clustex.table.names import column_name, unique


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
        record: dict[str, Values] = {}
        for slot, values in found.items():
            record.setdefault(slot.name, []).extend(values)
        for key, address, node in _addresses(page, record):
            if key in self.addresses:
                address = page.resolve(address)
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
                said = {text for text, _, _ in values.get(each, [])}  # a caption may be shown twice
                if fresh := [value for value in values_of(parts) if value[0] not in said]:
                    values.setdefault(each, []).extend(fresh)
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
    keep_shared_values(body)
    name_by_labels(body)
    spread = Counter(text for page in pages for text in set(page.texts))
    fixed = {text for text, count in spread.items() if count == len(pages)}
    captioned = {key: _captioned(key, each, fixed) for key, each in shown.items()}
    layout = Layout(captions, body, captioned, {})
    records = [layout._fill(page, pairs)[0] for page, pairs in zip(pages, keyed, strict=True)]
    samples: Samples = defaultdict(list)
    for record, page in zip(records, pages, strict=True):
        for slot, values in record.items():
            samples[slot].append((values, page))
    settle_names(body, [each for slot in captioned.values() for each in slot.fields()], samples)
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
    fields = list(slot.fields())
    boxed = pair.node.tag in CELLS or pair.node.tag == "dt"
    named = len({each.names for each in fields}) > 1 and not (boxed and len(fields) > 3)
    section = pair.node.tag in HEADINGS and pair.kind == BARE and len(fields) > 1
    if not (named or section or _has_button(slot)):
        slot.text, slot.children = None, []
    name_by_labels(slot)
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
        # Where only the query differs, it is more often a session's number than data.
        elif (
            wording in fixed
            and len({a[0].split("?")[0] for a in by_page.values()}) > len(pages) / 2
        ):
            names[key] = f"{column_name(wording) or 'link'}_url"
    return dict(zip(names, unique(names.values()), strict=True))
