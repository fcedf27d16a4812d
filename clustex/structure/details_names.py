"""Names for the fields of a page about one thing."""

from collections import Counter
from statistics import fmean

from clustex.page.tree import HEADINGS, Page
from clustex.structure.details_parts import Values
from clustex.structure.details_slots import Slot
from clustex.structure.markup import class_words, link_around
from clustex.structure.naming import field_name
from clustex.table.names import column_name, unique

Samples = dict[Slot, list[tuple[Values, Page]]]

_LABEL = 40
_CLICKABLE = frozenset({"<a", "/a", "<button", "/button"})
_LABEL_WORDS = frozenset({"caption", "head", "header", "heading", "key", "label", "title"})


def keep_shared_values(slot: Slot) -> None:
    """Turn fixed text into a field where it is data: a badge, or a value among other values."""
    children = slot.children
    simple = [index for index, child in enumerate(children) if len(list(child.fields())) == 1]
    for index, child in enumerate(children):
        keep_shared_values(child)
        text = child.text
        if not text or len(text) > _LABEL or text.endswith(":") or child.tag in HEADINGS:
            continue
        if _CLICKABLE & child.habits or {"<label", "/label"} & child.habits:
            continue
        names = [f.lstrip("/") for f in child.habits if f.lstrip("/")[:1] in (".", "#", "@")]
        leads = any(after.share == child.share < 1 for after in children[index + 1 : index + 2])
        if not names or leads or _LABEL_WORDS & class_words(" ".join(names)):
            continue
        among = bool(simple) and simple[0] < index < simple[-1] and slot.tag != "body"
        if among or not child.required or any(name[0] == "@" for name in names):
            child.text = None


def name_by_labels(slot: Slot) -> None:
    """Name the fields that have a fixed label or heading beside them."""
    children = slot.children
    # In "3 beds 2 baths" the labels follow their values.
    trailing = len(children) > 1 and children[0].text is None and bool(children[-1].text)
    is_tile = len(children) == 2 and "?number" in children[0].habits
    step = 1 if trailing and (slot.tag == "#line" or is_tile) else -1
    for index, child in enumerate(children):
        name_by_labels(child)
        fields = list(child.fields())
        if not 0 <= index + step < len(children) or len(fields) != 1 or fields[0].name:
            continue
        label = children[index + step]
        text = label.text or ""
        fits = 3 < len(text) <= _LABEL and text.count(" ") < 4 and not _CLICKABLE & label.habits
        if fits and label.share == child.share and "<h1" not in label.habits:
            fields[0].name = column_name(text)


def settle_names(body: Slot, captioned: list[Slot], samples: Samples) -> None:
    """Complete the names and make them unique. The title and captions have first choice."""
    for slot in [*body.fields(), *captioned]:
        if (not slot.name or slot.name.endswith("_")) and samples[slot]:
            values = [(0, *values[0]) for values, _ in samples[slot]]
            page = samples[slot][0][1]
            name = field_name(values, page.root, True, page)
            slot.name += "heading" if name == "title" else name
    for slot in body.fields():
        if any(page.tokens[values[0][1]].parent.tag == "title" for values, page in samples[slot]):
            slot.name = "page_title"
    moved = _moved(body, samples)
    for slot, main in moved.items():
        samples[main] += samples[slot]
    own = [slot for slot in body.fields() if slot not in moved]
    title = _title([slot for slot in own if slot.name != "page_title"], samples)
    if title:
        title.name = "title"
    first = Counter([*captioned, title, title])
    fields = sorted([*own, *captioned], key=lambda s: (-first[s], -len(samples[s])))
    for slot, name in zip(fields, unique(slot.name or "text" for slot in fields), strict=True):
        slot.name = name
    for slot, main in moved.items():
        slot.name = main.name


def _moved(body: Slot, samples: Samples) -> dict[Slot, Slot]:
    """Fields that are another field elsewhere in the tree: marked alike, never on the same page."""
    marks: dict[Slot, tuple[str, frozenset[str]]] = {}
    stack = [body]
    while stack:
        slot = stack.pop()
        stack += slot.children
        if (slot.names or slot.tag == "h1") and len(fields := list(slot.fields())) == 1:
            marks[fields[0]] = slot.tag, slot.names
    moved = {}
    mains: dict[tuple[str, frozenset[str]], tuple[Slot, set[Page]]] = {}
    for slot in sorted(marks, key=lambda slot: -len(samples[slot])):
        pages = {page for _, page in samples[slot]}
        main, taken = mains.setdefault(marks[slot], (slot, pages))
        if main is not slot and taken.isdisjoint(pages):
            moved[slot] = main
            taken |= pages
    return moved


def _title(fields: list[Slot], samples: Samples) -> Slot | None:
    """The field that is most like a title: repeated in <title>, a high heading, and no link."""
    pages = max((len(samples[slot]) for slot in fields), default=0)

    def likeness(slot: Slot) -> float:
        scores = [0.0] * (pages - len(samples[slot]))
        for ((text, start, _), *_), page in samples[slot]:
            token = page.tokens[start]
            level = next((node.tag for node in token.ancestors() if node.tag in HEADINGS), "")
            echoed = start > 0 and len(text) > 3 and text[:30].lower() in page.texts[0].lower()
            score = echoed * (1 + min(len(text), 60) / 60) + {"h1": 1.8, "": 0}.get(level, 0.6)
            scores.append(score / (2 if link_around(token) else 1) * (len(text) < 300))
        return fmean(scores)

    best = max(fields, key=likeness, default=None) if pages else None
    return best if best and likeness(best) > 0.5 else None
