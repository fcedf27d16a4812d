"""Alignment with gaps: each record's items are matched to the slots of a growing template."""

from collections import Counter, defaultdict
from itertools import combinations

from clustex.page.tree import BLOCKS, TEXT, Page
from clustex.structure.items import Item, Sign
from clustex.structure.kinds import kind, shape
from clustex.structure.markup import STRUCK, class_words, lasting_classes

# What an item and a slot may share besides their sign, and how much each says.
# Inner markup, kind, shape, length, place among siblings, line.
_WEIGHTS = (1.5, 1.2, 2.0, 0.8, 0.7, 0.5)
_MOST_SLOTS = 300
_NO_MATCH = -1.0
_OTHER_CLASS = -2.0
_NEVER = -9.0
_TELLING_KINDS = frozenset({"date", "number", "percent", "phone", "price", "time"})


class Slot:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.signs: set[Sign] = set()
        self.caption = ""
        self.traits: list[Counter] = [Counter() for _ in _WEIGHTS]
        self.seen = 0
        self.struck = False

    def add(self, items: list[Item], traits: tuple) -> None:
        self.items += items
        self.signs.add(items[0].sign)
        self.caption = self.caption or items[0].caption
        self.struck = items[0].sign[0] in STRUCK
        self.seen += len(items)
        for counts, trait in zip(self.traits, traits, strict=True):
            counts[trait] += len(items)


def align(sequences: list[list[Item]], recurring: set[Sign], page: Page) -> list[Slot] | None:
    """The slots, in order; None if the records have no common order worth the name."""
    orders = defaultdict(list)
    for items in sequences:
        orders[tuple([(item.sign, item.caption) for item in items])].append(items)
    if len(orders) == 1:
        slots = [Slot() for _ in sequences[0]]
        for slot, column in zip(slots, zip(*sequences, strict=True), strict=True):
            slot.items, slot.caption = list(column), column[0].caption
        return slots
    if max(map(len, orders)) > _MOST_SLOTS:
        return None
    usual = len(max(orders, key=lambda order: len(orders[order])))
    rivals = {pair for order in orders for pair in combinations({s for s, _ in order}, 2)}
    slots = []
    # Full records first, so that short ones find every slot already there.
    for order in sorted(orders, key=lambda o: (-min(len(o), usual), -len(orders[o]))):
        unsure = [i for i, (sign, caption) in enumerate(order) if sign in recurring and not caption]
        alike = defaultdict(list)
        for items in orders[order]:
            fits_as_is = len(order) >= usual and not slots
            key = () if fits_as_is else tuple([_traits(items[i], page)[:5] for i in unsure])
            alike[key].append(items)
        for group in alike.values():
            slots = _merge(slots, group, rivals, page)
            if len(slots) > _MOST_SLOTS:
                return None
    for slot in slots:
        slot.items.sort(key=lambda item: item.record)
    return slots


def _traits(item: Item, page: Page) -> tuple:
    node = item.nodes[0]
    inner = page.tokens[node.start].parent
    text = page.texts[node.start]
    sort = kind(text)
    build = (TEXT, ()) if node.tag == TEXT else (inner.tag, lasting_classes(inner.classes))
    return build, sort, shape(text) or sort, len(text).bit_length(), node.rank, item.line


def _merge(
    slots: list[Slot], group: list[list[Item]], rivals: set[tuple[Sign, Sign]], page: Page
) -> list[Slot]:
    """Add records with the same run of items, by the best order-keeping match."""
    items = group[0]
    traits = [_traits(item, page) for item in items]
    most = max((slot.seen for slot in slots), default=1)
    best = [[0.0] * (len(slots) + 1)]
    for item, own in zip(items, traits, strict=True):
        above, row = best[-1], [0.0]
        for place, slot in enumerate(slots):
            worth = _likeness(item, own, slot, rivals)
            matched = above[place] + worth + 0.3 * slot.seen / most if worth > 0 else 0.0
            row.append(max(matched, above[place + 1], row[-1]))
        best.append(row)
    merged = []
    i, j = len(items), len(slots)
    while i or j:
        if j and best[i][j] == best[i][j - 1]:
            j -= 1
            merged.append(slots[j])
            continue
        i -= 1
        if j and best[i + 1][j] != best[i][j]:
            j -= 1
            merged.append(slots[j])
        else:
            merged.append(Slot())
        for sample in group[1:8]:  # a few more, so that the slot knows its values' variety
            merged[-1].add([sample[i]], _traits(sample[i], page))
        merged[-1].add([others[i] for others in (items, *group[8:])], traits[i])
    return merged[::-1]


def _likeness(item: Item, traits: tuple, slot: Slot, rivals: set[tuple[Sign, Sign]]) -> float:
    if item.caption != slot.caption and item.caption and slot.caption:
        return _NO_MATCH
    if item.sign not in slot.signs and (item.sign[0] in STRUCK) != slot.struck:
        return _NO_MATCH
    if item.sign in slot.signs:
        worth = 3.0 if item.caption == slot.caption else -1.5
        worth += 3.0 * bool(item.caption and slot.caption)
    else:
        worth = max(_kinship(item.sign, sign, rivals) for sign in slot.signs)
        if traits[0][1] and slot.traits[0][traits[0]]:
            worth = max(worth, -1.0)  # the same classed element, wrapped differently
        elif worth == _OTHER_CLASS and traits[1] not in _TELLING_KINDS:
            return _NO_MATCH
    for weight, counts, trait in zip(_WEIGHTS, slot.traits, traits, strict=True):
        worth += weight * counts.get(trait, 0) / slot.seen
    return worth


def _kinship(one: Sign, other: Sign, rivals: set[tuple[Sign, Sign]]) -> float:
    """How readily two signs share a slot. Those that one record has side by side do not."""
    if (one[0] in (TEXT, "a") and other[0] in (TEXT, "a")) and one[0] != other[0]:
        return -1.5  # a value that is only sometimes linked
    together = (one, other) in rivals or (other, one) in rivals
    words = [class_words(" ".join(classes)) for _, classes in (one, other)]
    if one[0] == other[0] and not set(one[1]).isdisjoint(other[1]):
        return -2.5 if together else 1.0
    if together:
        return _NEVER
    if words[0] and words[1]:
        related = 2 * len(words[0] & words[1]) >= max(map(len, words))  # status-open, status-shut
        return -0.5 if related else _OTHER_CLASS
    return -0.3 if (one[0] in BLOCKS) == (other[0] in BLOCKS) else -0.8
