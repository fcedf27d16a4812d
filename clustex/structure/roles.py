"""Which fields are data, and which are the template's own captions, buttons and copies."""

from collections import Counter
from itertools import pairwise

from clustex.page.tree import Node, Page
from clustex.structure.fields import Field
from clustex.structure.kinds import SHORT, WORDY, has_digit, has_word, kind
from clustex.structure.markup import (
    class_words,
    ends_with_colon,
    is_marked_as_caption,
    is_struck,
    lasting_classes,
    link_around,
    nearest_classes,
    opens_pair,
    wrappers,
)

_BUTTON_WORDS = frozenset({"btn", "button"})
_ACTION_WORDS = frozenset({"action", "btns", "buttons", "close", "link", "more", "save", "share"})
_DATE_WORDS = frozenset({"date", "day", "month", "weekday", "year"})
_DIALOG_WORDS = frozenset({"dialog", "modal", "popup", "tooltip"})
_UNSEEN = (
    {"sr", "only"},
    {"visually", "hidden"},
    {"visuallyhidden"},
    {"screen", "reader"},
    {"offscreen"},
)
_BARE_TAGS = frozenset({"b", "em", "font", "i", "small", "span", "strong", "u"})
_FILLER = frozenset("|·•-–—/\\()[]{},.:;»«›‹→←><~ ")


def data_fields(fields: list[Field], size: int, page: Page) -> list[Field]:
    """The fields that hold data, each with the caption that the records give it."""
    starting = {value[2]: field for field in fields for value in field.values[:3]}
    ending = {value[3]: field for field in fields for value in field.values[:3]}
    data = []
    for field in fields:
        _, text, start, _ = field.values[0]
        token = page.tokens[start]
        constant = len({value[1] for value in field.values}) == 1
        button = _is_button(field, constant, size, page)
        if field.whole_cell and not button:
            data.append(field)
        elif all(_FILLER.issuperset(value[1]) for value in field.values):
            continue
        elif button:
            field.caption = text
        elif (
            constant
            and len(field.values) > 1
            and (captioned := _captioned(field, starting, ending, page))
        ):
            if has_word(text) and (ends_with_colon(text) or not captioned.caption):
                connects = text.islower() and not wrappers(token) and not ends_with_colon(text)
                captioned.caption = captioned.caption or ("" if connects else text)
        elif not (constant and _is_template_text(field, token, size)):
            data.append(field)
    copies = {b for a, b in pairwise(data) if _is_copy(a, b, page)}
    return _merged([field for field in data if field not in copies], size, page)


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
    if not link_around(token):
        return any(
            not _ACTION_WORDS.isdisjoint(class_words(node.classes))
            or node.element.attr("onclick") is not None
            or node.element.attr("role") == "button"
            for node in wrappers(token)[:3]
        )
    links = [link_around(page.tokens[value[2]]) for value in field.values[:10]]
    addresses = {link.element.attr("href") or "#" for link in links if link}
    idle = all(address.startswith(("#", "javascript:")) for address in addresses)
    longest = len(field.values[0][1]) + 2  # with an arrow
    own = all(link and len(page.text(link.start, link.end)) <= longest for link in links)
    return own and not has_digit(field.values[0][1]) and (len(addresses) > 1 or idle)


def _captioned(
    field: Field, starting: dict[int, Field], ending: dict[int, Field], page: Page
) -> Field | None:
    """The field that a constant text introduces or follows, if it is a caption."""
    _, text, start, end = field.values[0]
    token = page.tokens[start]
    after, before = starting.get(end), ending.get(start)
    if ends_with_colon(text):
        return after if after and 3 * len(field.values) > after.filled else None
    if len(text) > SHORT or kind(text) != "name" or link_around(token) or len(field.values) < 2:
        return None
    around = wrappers(token)
    holder = (around[-1] if around else token).parent
    inside = [
        f for f, fits in ((after, end < holder.end), (before, start > holder.start)) if f and fits
    ]
    # A word that only some values have, such as "from", says something; so does a joined unit.
    varying = [
        other
        for other in inside
        if len({value[1] for value in other.values}) > 1
        and len(field.values) >= 0.8 * other.filled
        and (other is after or page.raw[start][0].isspace())
    ]
    if is_marked_as_caption(token):
        paired = holder.end - holder.start == 2 or any(
            n.tag in ("dt", "label", "th") for n in around
        )
        return inside[0] if paired and inside else None
    if after and after in varying and opens_pair(token):
        return after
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
    if holder.end - holder.start == 2 and varying:
        sort = kind(varying[0].values[0][1])
        amount = (
            varying[0] is after and sort not in WORDY and has_digit(varying[0].values[0][1][:4])
        )
        if (sort == "number" or amount) and not _DATE_WORDS & class_words(token.parent.classes):
            return varying[0]
    return None


def _is_template_text(field: Field, token: Node, size: int) -> bool:
    """A caption left without a value, a dialog, or words only for screen readers."""
    if len(field.values) > 1:
        if token.parent.tag in ("label", "legend"):
            return True
        if ends_with_colon(field.values[0][1]) and (
            2 * len(field.values) > size or not wrappers(token)
        ):
            return True
        inside = (node for node in token.ancestors() if node.end - node.start < 12)
        if any(not _DIALOG_WORDS.isdisjoint(class_words(node.classes)) for node in inside):
            return True
    return _is_unseen(token)


def _is_unseen(token: Node) -> bool:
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
    if same and any(_is_unseen(page.tokens[field.values[0][2]]) for field in (first, second)):
        return True
    return same and bool(look[1]) and look == _look(second, page) and look[0] not in ("td", "th")


def _stands_in(field: Field, other: Field, size: int, page: Page) -> bool:
    """Whether a field fills its neighbour's gaps with a like value, as an unlinked name does."""
    if field.whole_cell or other.whole_cell or field.header != other.header or field.caption:
        return False
    if not 0.85 * size <= field.filled + other.filled <= size:
        return False
    tokens = [page.tokens[one.values[0][2]] for one in (field, other)]
    sorts = {kind(one.values[0][1]) for one in (field, other)}
    alike = nearest_classes(tokens[0]) == nearest_classes(tokens[1]) and (
        len(sorts) == 1 or sorts <= WORDY
    )
    return alike and {value[0] for value in field.values}.isdisjoint(
        value[0] for value in other.values
    )


def _merged(fields: list[Field], size: int, page: Page) -> list[Field]:
    """Join fields that no record has both of and that are marked up or captioned alike.

    They are one field that some records place differently, such as a price during a sale.
    """
    kept: list[Field] = []
    alike: dict[tuple, list[tuple[Field, set[int], tuple[str, ...]]]] = {}
    for field in fields:
        records = {value[0] for value in field.values}
        classes = nearest_classes(page.tokens[field.values[0][2]])
        sort = kind(field.values[0][1])
        key = (
            field.header,
            is_struck(page.tokens[field.values[0][2]]),
            field.caption or (classes[:1], "words" if sort in WORDY else sort),
        )
        if field.caption or classes:
            earlier = alike.setdefault(key, [])
            for other, filled, own in earlier:
                # A shared first class may be mere styling; filling each other's gaps is not.
                same = field.caption or own == classes or len(filled) + len(records) > 0.8 * size
                if same and records.isdisjoint(value[0] for value in other.values):
                    other.absorb(field)
                    filled.update(records)
                    break
            else:
                earlier.append((field, records, classes))
        if field.merged_into is None and kept and _stands_in(field, kept[-1], size, page):
            kept[-1].absorb(field)
        if field.merged_into is None:
            kept.append(field)
    return kept
