"""Aligning the same part of many pages into slots: template text, fields, or further slots."""

from clustex.structure.details_groups import Group, fold_runs, join_rivals
from clustex.structure.details_parts import LIFTED, Part
from clustex.structure.details_slots import Slot, align


def learn_slot(parts: list[Part]) -> Slot:
    """The slot of parts that stand in the same place on different pages."""
    group = Group(len(parts))
    for page, part in enumerate(parts):
        group.add(page, part)
    return _finish(group)


def _finish(group: Group) -> Slot:
    slot, parts = group.summary(), group.parts
    if slot.tag == LIFTED or group.is_fixed:
        slot.text = parts[0].text
    elif not (group.many or len(parts) == 1 or all(part.is_amount for part in parts)):
        divisible = all(part.children for part in parts)
        groups = fold_runs(join_rivals(_gather(parts))) if divisible else []
        filled = [group for group in groups if group.slot.tag != LIFTED]
        if filled and not (len(filled) == 1 and filled[0].many):
            slot.children = [_finish(group) for group in groups]
            if slot.tag == "h1" and not any(f.names for f in slot.fields()):
                slot.children = []
    return slot


def _gather(parts: list[Part]) -> list[Group]:
    """Align each page's children with those before it, the fullest page first."""
    groups: list[Group] = []
    for page, parent in sorted(enumerate(parts), key=lambda each: -len(each[1].children)):
        _, chosen = align([group.slot for group in groups], parent.children, lenient=False)
        merged, used = [], 0
        for part, index in zip(parent.children, chosen, strict=True):
            if index is None:
                merged.append(Group(len(parts)))
            else:
                merged += groups[used : index + 1]
                used = index + 1
            merged[-1].add(page, part)
        groups = merged + groups[used:]
    return [group.close() for group in groups]
