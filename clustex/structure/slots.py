"""Growing a template's slots from the records' values, fullest record first."""

from collections import defaultdict

from clustex.template.alignment import LONGEST, Slot, by_block, match
from clustex.template.records import Record, Value
from clustex.template.traits import Describer

_NEW = -1.5  # the score under which a value starts a slot of its own
_EXAMPLES = 32  # values in the profile of a slot that has rivals
_FEW_EXAMPLES = 5  # and of one that has none
_PATIENCE = 60  # records with no new slot, after which only unfamiliar ones are read


def learn_slots(records: list[Record], describe: Describer) -> list[Slot]:
    """The slots, in the order in which records have them."""
    blocks: dict[str, list[list[Value]]] = defaultdict(list)
    for record in records:
        for block, values in by_block(record).items():
            blocks[block].append(values[:LONGEST])
    members = [own for rows in blocks.values() for own in _grow(rows, describe)]
    owners = {value: number for number, (_, own) in enumerate(members) for value in own}
    return [members[number][0] for number in _order(records, owners)]


def _grow(rows: list[list[Value]], describe: Describer) -> list[tuple[Slot, list[Value]]]:
    """One block's slots and their values."""
    styles = [tuple([value.path for value in row]) for row in rows]
    if describe.clusters is None and styles.count(styles[0]) == len(rows):
        step = len(rows) // _FEW_EXAMPLES + 1
        return [(Slot.like(own[::step], describe), list(own)) for own in zip(*rows, strict=True)]
    slots: list[Slot] = []
    members: list[list[Value]] = []
    seen: dict[tuple, int] = defaultdict(int)
    for number in sorted(range(len(rows)), key=lambda number: -len(rows[number])):
        seen[styles[number]] += 1
        if seen[styles[number]] > _PATIENCE:
            continue
        row, place, added = rows[number], -1, 0
        for value, chosen in zip(
            row, match(row, slots, [_NEW] * len(slots), describe), strict=True
        ):
            if chosen < 0 and len(slots) < 2 * LONGEST:
                place, added = place + 1, added + 1
                members.insert(place, [value])
                slots.insert(place, Slot.like([value], describe))
            elif chosen >= 0:
                place = chosen + added
                members[place].append(value)
                if len(members[place]) in (2, 4, 10, _EXAMPLES):
                    slots[place] = Slot.like(members[place], describe)
    for place, own in enumerate(members):
        if slots[place].size < min(len(own), _EXAMPLES):
            slots[place] = Slot.like(own, describe)
    return list(zip(slots, members, strict=True))


def _order(records: list[Record], owners: dict[Value, int]) -> list[int]:
    """Each slot goes after the one that comes before it in the fullest record that has it."""
    following: dict[int, int] = {-1: -1}
    count = len(set(owners.values()))
    for record in sorted(records, key=lambda record: -len(record.values)):
        last = -1
        for value in record.values:
            slot = owners.get(value, last)
            if slot not in following:
                following[slot], following[last] = following[last], slot
            last = slot
        if len(following) > count:
            break
    order = [following[-1]]
    while order[-1] >= 0:
        order.append(following[order[-1]])
    return order[:-1]
