"""Which fields are data, and which are the template's own captions, buttons and copies."""

from collections import Counter
from itertools import pairwise

from clustex.page.tree import TEXT, Node, Page
from clustex.structure.fields import Field
from clustex.structure.kinds import SHORT, has_word, kind
from clustex.structure.markup import (
    class_words,
    ends_with_colon,
    is_marked_as_caption,
    lasting_classes,
    link_around,
    wrappers,
)

_BUTTON_WORDS = frozenset({"btn", "button"})
_UNSEEN = ({"sr", "only"}, {"visually", "hidden"}, {"visuallyhidden"}, {"screen", "reader"})
_BARE_TAGS = frozenset({"b", "em", "font", "i", "small", "span", "strong", "u"})
_FILLER = frozenset("|·•-–—/\\()[]{},.:;»«›‹→←><~ ")


def data_fields(fields: list[Field], size: int, page: Page) -> list[Field]:
    """The fields that hold data, each with the caption that the records give it."""
    starting = {value[2]: field for field in fields for value in field.values[:3]}
    ending = {value[3]: field for field in fields for value in field.values[:3]}
    constant = {id(f) for f in fields if len({value[1] for value in f.values}) == 1}
    data = []
    for field in fields:
        _, text, start, end = field.values[0]
        token = page.tokens[start]
        if field.whole_cell and not _is_button(field, id(field) in constant, size, page):
            data.append(field)
        elif all(_FILLER.issuperset(value[1]) for value in field.values):
            continue
        elif _is_button(field, id(field) in constant, size, page):
            field.caption = text
        elif id(field) in constant and (captioned := _captioned(field, starting, ending, page)):
            if has_word(text) and (ends_with_colon(text) or not captioned.caption):
                connects = token.tag == TEXT and text[0].islower() and not ends_with_colon(text)
                captioned.caption = captioned.caption or ("" if connects else text)
        elif not (id(field) in constant and _is_template_text(field, token, end)):
            data.append(field)
    copies = {id(b) for a, b in pairwise(data) if _is_copy(a, b, page)}
    return _merged([field for field in data if id(field) not in copies], page)


def _near(token: Node) -> list[Node]:
    parent = token.parent
    return [
        node for node in (parent, parent.parent, parent.parent.parent) if node.end - node.start < 4
    ]


def _is_button(field: Field, constant: bool, size: int, page: Page) -> bool:
    texts = Counter(value[1] for value in field.values)
    token = page.tokens[field.values[0][2]]
    if len(texts) > 1 and len(texts) > len(field.values) / 3:
        return False
    if any(kind(text) in ("price", "number", "date", "time") for text in list(texts)[:3]):
        return False
    if any(
        n.tag == "button" or not _BUTTON_WORDS.isdisjoint(class_words(n.classes))
        for n in _near(token)
    ):
        return constant or not field.header
    if (
        not constant
        or len(field.values) < max(2, 0.3 * size)
        or (field.header and size > len(field.values))
    ):
        return False
    # The same words with another address in each record: "Read more", not an author's name.
    if any("link" in class_words(node.classes) for node in _near(token)) and not link_around(token):
        return True
    links = [link_around(page.tokens[value[2]]) for value in field.values[:10]]
    addresses = {link.element.attr("href") or "#" for link in links if link}
    idle = all(address.startswith(("#", "javascript:")) for address in addresses)
    return all(links) and (len(addresses) > 1 or idle)


def _captioned(
    field: Field, starting: dict[int, Field], ending: dict[int, Field], page: Page
) -> Field | None:
    """The field that a constant text introduces or follows, if it is a caption."""
    _, text, start, end = field.values[0]
    token = page.tokens[start]
    after, before = starting.get(end), ending.get(start)
    if ends_with_colon(text):
        return after
    if len(text) > SHORT or kind(text) != "name" or link_around(token) or len(field.values) < 2:
        return None
    around = wrappers(token)
    holder = (around[-1] if around else token).parent
    inside = [
        f for f, fits in ((after, end < holder.end), (before, start > holder.start)) if f and fits
    ]
    varying = [f for f in inside if len({value[1] for value in f.values}) > 1]
    if is_marked_as_caption(token):
        paired = holder.end - holder.start == 2 or any(
            n.tag in ("dt", "label", "th") for n in around
        )
        return inside[0] if paired and inside else None
    on_line = [f for f in varying if not page.starts_line(end if f is after else start)]
    if not around:
        return on_line[0] if on_line else None
    bare = all(node.tag in _BARE_TAGS for node in around)
    # An element beside bare text, or beside a lone number, names it.
    for other in on_line if bare else []:
        neighbour = page.tokens[end if other is after else start - 1]
        if neighbour.parent is holder and (other is after or kind(other.values[0][1]) == "number"):
            return other
        if "sep" in class_words(around[0].classes):
            return other
    if holder.end - holder.start == 2 and varying and kind(varying[0].values[0][1]) == "number":
        return varying[0]
    return None


def _is_template_text(field: Field, token: Node, end: int) -> bool:
    """A caption left without a value, or words meant only for screen readers."""
    if ends_with_colon(field.values[0][1]) and len(field.values) > 1:
        return True
    return any(words <= class_words(node.classes) for node in _near(token) for words in _UNSEEN)


def _look(field: Field, page: Page) -> tuple[str, tuple[str, ...]]:
    holder = page.tokens[field.values[0][2]].parent
    return holder.tag, lasting_classes(holder.classes)[:1]


def _is_copy(first: Field, second: Field, page: Page) -> bool:
    """One value written twice, as for wide and narrow screens."""
    if second.header or len(first.values) < 3 or len(first.values) != len(second.values):
        return False
    same = all(a[:2] == b[:2] for a, b in zip(first.values, second.values, strict=True))
    look = _look(first, page)
    return same and bool(look[1]) and look == _look(second, page) and look[0] not in ("td", "th")


def _merged(fields: list[Field], page: Page) -> list[Field]:
    """Join fields that no record has both of and that are marked up or captioned alike.

    They are one field that some records place differently, such as a price during a sale.
    """
    kept: list[Field] = []
    alike: dict[tuple, list[tuple[Field, set[int]]]] = {}
    for field in fields:
        look = _look(field, page)
        records = {value[0] for value in field.values}
        key = (field.header, field.caption or (look, kind(field.values[0][1])))
        if field.caption or look[1]:
            earlier = alike.setdefault(key, [])
            if match := next((entry for entry in earlier if entry[1].isdisjoint(records)), None):
                match[0].absorb(field)
                match[1].update(records)
                continue
            earlier.append((field, records))
        kept.append(field)
    return kept
