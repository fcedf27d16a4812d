"""Reading the templates of version 1 wrapper files as today's."""

import re
from collections.abc import Iterator
from typing import Any

from clustex.template.alignment import Slot
from clustex.template.captions import Captions
from clustex.template.cuts import Cut
from clustex.template.fields import Field, Heading, Link, Loose, Media, Text
from clustex.template.groups import Test
from clustex.template.selector import WHOLE_PAGE, Selector
from clustex.template.sites import Sites
from clustex.template.template import Template

_CUTS = {"alone": "element", "run": "run", "hr": "rule", "blank line": "blank line", "br": "line"}
_CELL = re.compile(r"td\[(.+?)(?: of row (\d+))?\]")
_SIZE = 10  # the number of values that a profile stands for
_Forms = dict[str, list[str]]


def listing_template(data: dict[str, Any]) -> Template:
    records, old_slots = data["records"], data["slots"]
    titles = _titles([path for slot in old_slots for path in slot["paths"]])
    slots: list[Slot] = []
    numbers: dict[int, list[int]] = {}  # each old field's slots
    for number, old in enumerate(old_slots):
        styles = (
            [f"td[{number + 1}]"]
            if records["offsets"]
            else [_style(p, titles) for p in old["paths"]]
        )
        forms = {
            "ranks": [" ".join(own.split()[-3:]) for own in old["ranks"] if own.count(" ") > 1],
            "kind": old["kinds"],
            "wording": old["shapes"] if old["text"] else [],
            "last word": [own.rpartition(" ")[2] for own in old["shapes"]],
            "text before": [old["after"][-20:]] if old["after"] else [],
        }
        for block in dict.fromkeys(map(_tags, styles)):
            numbers.setdefault(old["field"], []).append(len(slots))
            own = [style for style in styles if _tags(style) == block]
            slots.append(_slot(block, own, forms, old["tokens"] != "one"))
    fields = [_field(column, old_slots, numbers, slots) for column in data["columns"]]
    if records["cut"] != "alone" and slots[0].block.partition(" ")[0] == "a":
        # Version 1 did not count a link that opens a run as its text's own.
        fields = [_after_first_link(own) for own in fields]
    selector = Selector(
        paths=[records["path"]],
        cut=_CUTS[records["cut"]],  # type: ignore[arg-type]
        test=_test(records, slots),
        classes=records["classes"],
        followers=records["followers"],
        longest=records["longest"],
    )
    return Template(
        selector, titles=titles, offsets=records["offsets"], joins=None, slots=slots, fields=fields
    )


def _after_first_link(field: Field) -> Field:
    if not isinstance(field, Loose) or field.sort != "link":
        return field
    return (
        Link(field.name, [0]) if field.number == 1 else Loose(field.name, "link", field.number - 1)
    )


def _titles(paths: list[str]) -> list[str]:
    """Version 1 knew a table's column by its title, or else by its number."""
    keys = dict.fromkeys(match[1] for path in paths if (match := _CELL.match(path)))
    titles: list[str] = []
    for key in keys:
        if not key.isdecimal():
            titles.append(key)
        elif len(key) < 4:
            titles += [""] * (int(key) - len(titles))
    return titles if any(titles) else []


def _style(path: str, titles: list[str]) -> str:
    if not (cell := _CELL.match(path)):
        return path
    column = titles.index(cell[1]) + 1 if cell[1] in titles else cell[1]
    return f"{'' if cell[2] in (None, '1') else 'tr > '}td[{column}]{path[cell.end() :]}"


def _tags(style: str) -> str:
    steps = [step.partition(".")[0] for step in style.split(" > ")]
    return " > ".join(
        [steps[0], *("td" if re.match(r"t[dh]\b", step) else step for step in steps[1:])]
    )


def _slot(block: str, styles: list[str], forms: _Forms, repeated: bool) -> Slot:
    classed = ([step for step in style.split(" > ") if "." in step] for style in styles)
    nearest = [steps[-1].split(".")[1:] if steps else [] for steps in classed]
    forms = forms | {
        "classes": list(map(" ".join, nearest)),
        "first class": ["".join(own[:1]) for own in nearest],
    }
    profile = {
        name: dict.fromkeys(own, max(_SIZE // len(set(own)), 1))
        for name, own in forms.items()
        if own
    }
    return Slot(block, "".join(styles[:1]), _SIZE, profile, repeated)


def _test(records: dict[str, Any], slots: list[Slot]) -> Test | None:
    if records["classes"]:
        return "class", records["classes"][0]
    if records["cut"] != "run":
        return None
    starters, followers = set(records["starters"]), set(records["followers"])
    if len(starters) == 1 and starters.isdisjoint(followers) and " of " in min(starters):
        return "width", min(starters).rpartition(" ")[2]
    if {mark.split()[0] for mark in starters} & {mark.split()[0] for mark in followers}:
        steps = re.sub(r"\[.*?\]", "", slots[0].block).split(" > ")
        return "opening", " > ".join(steps if steps[0] == "td" else steps[1:]) or "text"
    return None


def _field(
    column: dict[str, str], old_slots: list[Any], numbers: dict[int, list[int]], slots: list[Slot]
) -> Field:
    name = column["name"]
    match column["source"].split(" "):
        case ["field", number, "piece", piece]:
            old = old_slots[int(number)]
            cuts = list(_cuts(old["cut"], int(piece))) if old["cut"] else []
            return Text(name, numbers[int(number)], cuts, old["tokens"] == "repeated", old["fill"])
        case ["address", "field", number]:
            return Link(name, numbers[old_slots[int(number)]["field"]])
        case ["address", "link" | "image" as sort, number]:
            return Loose(name, sort, int(number))
        case ["heading", *style]:
            return Heading(name, " ".join(style))
        case ["row", "below"]:
            slots.append(_slot("tr > td", ["tr > td[1]"], {}, True))
            return Text(name, [len(slots) - 1], fill=0.0)
    raise ValueError(f"the column {name!r} has an unknown source")


def _cuts(cut: dict[str, Any], piece: int) -> Iterator[Cut]:
    captions, separator = cut["captions"], cut["separator"]
    if separator == "()":
        yield Cut(" (", "last", "after") if piece else Cut(" (", "last", "before", True)
        yield from [Cut(")", "end", "before", True)] * piece
    elif separator:
        yield from [Cut(separator, "first", "after")] * piece
        if piece < len(captions) - 1:
            yield Cut(separator, "first", "before", True)
    else:
        if captions[piece]:
            yield Cut(captions[piece], "first", "after", piece == 0)
        others = (own for own in captions if own and own != captions[piece])
        yield from (Cut(f"{own}:", "first", "before", True) for own in others)


def page_templates(data: dict[str, Any]) -> Sites:
    return Sites(data["columns"], [_page_template(site) for site in data["sites"]])


def _page_template(site: dict[str, Any]) -> Template:
    slots: list[Slot] = []
    fields: dict[str, Text] = {}
    folds: list[str] = []

    def add(blocks: list[str], style: str, old: dict[str, Any]) -> None:
        shown = {mark: [f[1:] for f in old["profile"] if f[0] == mark] for mark in "?^"}
        forms = {"kind": shown["?"], "text before": [text[-20:] for text in shown["^"]]}
        forms |= {"wording": [old["text"]]} if old.get("text") else {}
        if name := old.get("name"):
            fill = 1.0 if name in site["required"] else 0.0
            own = fields.setdefault(
                name, Text(name, [], [], old["many"] and "<p" not in old["profile"], fill)
            )
            own.slots += range(len(slots), len(slots) + len(blocks))
        several = old["many"] or len(blocks) > 1 or blocks[0].endswith(":")
        slots.extend(_slot(block, [style], forms, several) for block in blocks)

    def visit(old: dict[str, Any], steps: list[str]) -> None:
        tag = next(feature[1:] for feature in old["profile"] if feature[0] == "<")
        is_element = not tag.startswith("#") and tag != "html"
        if tag == "title":
            steps = ["head"]
        if is_element:
            classes = [
                feature
                for feature, share in old["profile"].items()
                if feature[0] == "." and share > 0.5
            ]
            steps = [*steps, "".join([tag, *classes])]
        style = " > ".join(steps)
        if "children" in old:
            for child in old["children"]:
                visit(child, steps)
        elif old.get("name") or old.get("text"):
            inner = [
                f[1:] for f in old["profile"] if f[0] == "/" and f[1:].isalnum() and f != "/br"
            ]
            deeper = [*inner, *(f"{a} > {b}" for a in inner[:5] for b in inner[:5] if a != b)]
            if is_element and inner and old.get("name") and "." in steps[-1] and not old["many"]:
                folds.append(style)
            add([_tags(style), *(_tags(f"{style} > {tags}") for tags in deeper)], style, old)

    for key, old in site["captioned"].items():
        add([f"{key}:"], "", old)
    visit(site["body"], [])
    links: list[Field] = [
        Link(name, fields[key[6:]].slots)
        if key.startswith("field ") and key[6:] in fields
        else Media(name, key)
        for key, name in site["addresses"].items()
    ]
    captions = Captions(list(site["captioned"]))
    return Template(
        Selector(WHOLE_PAGE),
        folds=folds,
        captions=captions,
        joins=None,
        slots=slots,
        fields=[*fields.values(), *links],
    )
