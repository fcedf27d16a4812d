"""Names for the fields of a page about one thing."""

import re

from clustex.page.tree import HEADINGS
from clustex.structure.details_parts import LIFTED
from clustex.structure.details_slots import Slot
from clustex.structure.markup import class_words
from clustex.table.names import column_name

_LOOKS = frozenset({
    "align", "block", "body", "bold", "border", "bottom", "box", "btn", "button", "cell", "center",
    "clear", "clearfix", "col", "column", "columns", "container", "content", "data", "detail",
    "details", "field", "flex", "float", "font", "grid", "info", "inner", "is", "item", "items",
    "large", "lead", "left", "link", "list", "main", "medium", "module", "muted", "outer", "page",
    "right", "row", "section", "small", "span", "style", "text", "top", "value", "wrap", "wrapper",
})  # fmt: skip
_LABEL = 40


def name_fields(slot: Slot) -> None:
    """Name each field by the best evidence: itemprop, <h1>, a label, a class, its kind of value."""
    _keep_shared_values(slot)
    offers: dict[Slot, tuple[int, str]] = {}
    _offer(slot, "", offers)
    for each in slot.fields():
        kinds = [f for f in each.profile if f[0] == "?"] or ["?text"]
        kind = max(kinds, key=lambda f: each.profile.get(f, 0))[1:]
        each.name = offers[each][1] if each in offers else kind.replace("name", "text")


def _keep_shared_values(slot: Slot) -> None:
    """Turn fixed text into a field where it is data: a badge, or a value that all pages share."""
    children = slot.children
    varying = sum(len(list(child.fields())) == 1 for child in children)
    for index, child in enumerate(children):
        _keep_shared_values(child)
        text = child.text
        if (
            not text
            or len(text) > _LABEL
            or (text.endswith((":", "!", "…", "...")) and child.required)
        ):
            continue
        if not {"<a", "/a", "<button", "/button", "<label", "/label"}.isdisjoint(child.habits):
            continue
        following = children[index + 1 : index + 2]
        labels = child.tag in HEADINGS or any(c.share == child.share < 1 for c in following)
        declared = any(f.startswith(("@", "/@")) for f in child.habits)
        named = varying > 1 and _class_name(child) and not _is_label(child)
        if declared or (not labels and (named or (child.names and not child.required))):
            child.text = None


def _is_label(slot: Slot) -> bool:
    words = class_words(" ".join(slot.names))
    return not words.isdisjoint({"caption", "head", "header", "heading", "key", "label", "title"})


def _offer(slot: Slot, label: str, offers: dict[Slot, tuple[int, str]]) -> None:
    children = slot.children
    # In "3 beds 2 baths" the labels follow their values.
    trailing = len(children) > 1 and children[0].text is None and bool(children[-1].text)
    for index, child in enumerate(children):
        near = index + (1 if trailing else -1)
        beside = children[near] if 0 <= near < len(children) else None
        text = beside.text or "" if beside and beside.tag != LIFTED else ""
        linked = beside and not beside.habits.isdisjoint({"<a", "/a", "/button", "<button"})
        fits = len(text) <= _LABEL and text.count(" ") < 4 and not linked
        _offer(child, text if fits else "", offers)
    fields = list(slot.fields())
    itemprop = min((name[1:] for name in slot.names if name[0] == "@"), default="")
    names = [
        "page_title" if slot.tag == "head" else "",
        "title" if slot.tag == "h1" else "",
        _snake(itemprop),
        column_name(label) if len(label) > 3 else "",
        _class_name(slot),
        column_name(label),
    ]
    for rank, name in enumerate(names):
        if name and (len(fields) == 1 or (fields and rank < 2)):
            offers[fields[0]] = min(
                offers.get(fields[0], (9, "")), (rank, name), key=lambda o: o[0]
            )
    if 1 < len(fields) <= 3 and (name := next(filter(None, names[2:5]), "")):
        for each in fields:
            offers.setdefault(each, (6, name))


def _snake(name: str) -> str:
    return column_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def _class_name(slot: Slot) -> str:
    """The class or id that says most about content and least about looks."""
    offers = []
    for name in sorted(slot.names):
        words = _snake(name[1:].rpartition("__")[2]).split("_")
        telling = [
            w for w in words if w not in _LOOKS and len(w) > 2 and w.isalpha() and w != "lbl"
        ]
        if telling and words[0] not in ("is", "has", "text", "font", "bg", "col"):
            offers.append((telling not in (["title"], ["subtitle"]), "_".join(telling[-2:])))
    return max(offers, key=lambda offer: offer[0])[1] if offers else ""
