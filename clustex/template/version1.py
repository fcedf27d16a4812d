"""Reading the templates of version 1 wrapper files as today's."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from clustex.page.tree import BLOCKS
from clustex.template.alignment import Slot
from clustex.template.cuts import Cut
from clustex.template.fields import Field, Heading, Link, Loose, Media, Text
from clustex.template.groups import Test
from clustex.template.kinds import wording
from clustex.template.landmarks import Landmarks, spread
from clustex.template.nested_slots import WEIGHTS, Captioned, Nested, Nesting
from clustex.template.selector import WHOLE_PAGE, Selector
from clustex.template.sites import Sites
from clustex.template.template import Template

_CUTS = {"alone": "element", "run": "run", "hr": "rule", "blank line": "blank line", "br": "line"}
_OPTIONAL = 0.45  # a fill too low for a page to need the field
_CELL = re.compile(r"td\[(.+?)(?: of row (\d+))?\]")


def listing_template(data: dict[str, Any]) -> Template:
    records, old_slots = data["records"], data["slots"]
    titles = _titles([path for slot in old_slots for path in slot["paths"]])
    styles = [
        [f"td[{number}]"] if records["offsets"] else [_style(path, titles) for path in old["paths"]]
        for number, old in enumerate(old_slots, 1)
    ]
    cells = [dict.fromkeys(map(_cell, own)) for own in styles]
    sizes = Counter(chain(*cells))
    slots: list[Slot] = []
    numbers: dict[int, list[int]] = {}  # each old field's slots
    for old, own, blocks in zip(old_slots, styles, cells, strict=True):
        for cell in blocks:
            numbers.setdefault(old["field"], []).append(len(slots))
            here = [style for style in own if _cell(style) == cell]
            slots.append(_slot(old, cell, here, is_alone=bool(cell) and sizes[cell] == 1))
    fields = [_field(column, old_slots, numbers, slots) for column in data["columns"]]
    for field in fields:
        if isinstance(field, Loose) and field.sort == "link":
            field.outside = [n for n, slot in enumerate(slots) if _has_loose_link(slot, records)]
    if texts := [field for field in fields if isinstance(field, Text)]:
        fullest = max(texts, key=lambda field: field.fill)
        fullest.fill = max(fullest.fill, 0.5)  # or else a page would need most of the rare ones
    selector = Selector(
        paths=[records["path"]],
        cut=_CUTS[records["cut"]],  # type: ignore[arg-type]
        test=_test(records, slots),
        classes=records["classes"],
        followers=records["followers"],
        longest=records["longest"],
    )
    # A header may have too few known titles to be recognised, so its whole text counts as one.
    titles += records["headers"] if titles else []
    return Template(
        selector, titles=titles, offsets=records["offsets"], joins=None, slots=slots, fields=fields
    )


def _has_loose_link(slot: Slot, records: dict[str, Any]) -> bool:
    """Version 1 gave a text no link that is around a block, opens a run or is in fixed width."""
    steps = _tags(slot.style).split(" > ")
    around_block = any(a == "a" and b in BLOCKS for a, b in pairwise(steps))
    opens_run = records["cut"] != "alone" and steps[0] == "a" == _tags(records["starters"][0])
    return around_block or bool(records["offsets"]) or opens_run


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


def _cell(style: str) -> str:
    return style.partition(" > ")[0] if style.startswith("td[") else ""


def _slot(old: dict[str, Any], cell: str, styles: list[str], is_alone: bool) -> Slot:
    """Markup counts most, then fixed text and captions. A column's only field takes any text."""
    classes = list(map(_nearest_classes, styles))
    runs = old["tokens"] != "one" or is_alone
    scores = {
        "style": {"*": 0.3 * old["fill"] - (2 if is_alone else 7)},
        "tags": dict.fromkeys(map(_tags, styles), 2 if runs else 2.8),
        "blocks": dict.fromkeys(map(_blocks, styles), 2.5 if runs else 2),
        "classes": {" ".join(own): 1.3 if own else 0.7 for own in classes},
        "first class": {"".join(own[:1]): 1.3 if own else 0.7 for own in classes},
        "ranks": dict.fromkeys((" ".join(own.split()[-3:]) for own in old["ranks"]), 0.6),
        "kind": dict.fromkeys(old["kinds"], 0.8),
        "wording": dict.fromkeys(old["shapes"], 1.5),
    }
    if old["text"] and not is_alone:
        scores["wording"] = {wording(old["text"]): 4.5, "*": -6}
    if old["after"]:
        scores["text before"] = {old["after"][-20:]: 3, "*": 0 if runs else -2.5}
    profile = {"kind": dict.fromkeys(old["kinds"], 1)}
    profile |= {"wording": {wording(old["text"]): 1}} if old["text"] else {}
    return Slot(cell, styles[0], len(old["kinds"]) or 1, profile, runs, scores)


def _nearest_classes(style: str) -> list[str]:
    return next((step.split(".")[1:] for step in style.split(" > ")[::-1] if "." in step), [])


def _blocks(style: str) -> str:
    """The tags down to the last block element."""
    tags = _tags(style).split(" > ")
    while tags and tags[-1].partition("[")[0] not in BLOCKS:
        tags.pop()
    return " > ".join(tags)


def _test(records: dict[str, Any], slots: list[Slot]) -> Test | None:
    if records["classes"]:
        return "class", records["classes"][0]
    if records["cut"] != "run":
        return None
    starters, followers = set(records["starters"]), set(records["followers"])
    if len(starters) == 1 and starters.isdisjoint(followers) and " of " in min(starters):
        return "width", min(starters).rpartition(" ")[2]
    if {mark.split()[0] for mark in starters} & {mark.split()[0] for mark in followers}:
        steps = re.sub(r"\[.*?\]", "", _tags(slots[0].style)).split(" > ")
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
            slots.append(Slot("", "tr > td[1]", 1, {}, True, {"style": {"*": 0}}))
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
    fixed: list[str] = []  # the site's own texts
    classes = [name for own in site["landmarks"] if (name := own.partition(".")[2])]

    def nested(old: dict[str, Any], block: str, steps: tuple[str, ...] = ()) -> Nested:
        profile = old["profile"]
        looks = {look: share for look, share in profile.items() if look[0] in WEIGHTS}
        new = Nested(looks, old["share"], old["many"], text=old.get("text") or "")
        tag = max((look for look in looks if look[0] == "<"), key=looks.__getitem__)[1:]
        if tag[0] != "#" and tag != "html":
            steps = (*steps, tag + "".join(own for own in looks if own[0] == "."))
        inner = [own for own in old.get("children", ()) if "<#lifted" not in own["profile"]]
        new.inner = [nested(own, block, steps) for own in inner]
        if old.get("text") and old["share"] == 1:
            fixed.extend(own[1:] for own in looks if own[0] == "=" and looks[own] == 1)
        if name := old.get("name"):
            fill = 1.0 if name in site["required"] else min(old["share"], _OPTIONAL)
            field = fields.setdefault(name, Text(name, [], fill=fill))
            new.slot = len(slots)
            field.slots.append(new.slot)
            style = " > ".join(steps)
            kinds = {look[1:]: 1 for look in looks if look[0] == "?"}
            slots.append(Slot(block or _tags(style), style, len(kinds) or 1, {"kind": kinds}))
        return new

    captioned: dict[str, list[Captioned]] = {}
    for key, old in site["captioned"].items():
        caption = key.partition("|")[0]
        value = nested(old, f"{caption}:")
        captioned.setdefault(caption, []).extend(_captions(key, value, site["captions"]))
    nesting = Nesting(nested(site["body"], ""), captioned, site["captions"]["headings"])
    links: list[Field] = [
        Link(name, fields[key[6:]].slots)
        if key.startswith("field ") and key[6:] in fields
        else Media(name, key)
        for key, name in site["addresses"].items()
    ]
    return Template(
        Selector(WHOLE_PAGE),
        joins=None,
        slots=slots,
        nesting=nesting,
        landmarks=Landmarks(spread(fixed), spread(classes)),
        fields=[*fields.values(), *links],
    )


def _captions(key: str, value: Nested, old: dict[str, list[str]]) -> Iterator[Captioned]:
    """A caption with no colon or the like was known by its tag, or else by its place."""
    caption, *where = key.split("|", 2)
    around = _around(where[0]) if where else None
    heading = where[1] if len(where) > 1 else None
    tags = [own[1:].partition(">")[0] for own in old["usual"] if own.endswith(f">{caption}")]
    yield from (Captioned(value, tag, around, heading) for tag in tags)
    if caption in old["usual"] or not tags:
        yield Captioned(value, "", around, heading)
    if caption not in old["usual"] and not tags:
        for place in (own for own in old["places"] if own.startswith("bare ")):
            tag = place.rpartition("/")[2].partition(".")[0]
            yield Captioned(value, tag, around or _around(place), heading)


def _around(place: str) -> str:
    return " > ".join(place.split("/")[1:-1])
