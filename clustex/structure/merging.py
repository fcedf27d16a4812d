"""Judgement: do these two slots hold one field?

They may as two designs of it, as the items of a list, or as the pieces of one text.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from operator import attrgetter

from clustex.fitted import Judgement
from clustex.structure import WEIGHTS
from clustex.template.captions import caption_key
from clustex.template.classes import class_words
from clustex.template.kinds import has_digit, is_sign, kind, shape, wording
from clustex.template.records import LINE, SPACE, TOUCHING, Value
from clustex.template.traits import TRAITS, Describer

is_one_field = Judgement(WEIGHTS / "merging.json")
_THRESHOLD = 0.6
_TAUGHT = -2.0
_ROUNDS = 5
_SAMPLE = 12
_REACH = 30  # fields between two that may be one
_LINK = TRAITS.index("link")
Shares = dict[object, float]


def shares_of(things: Iterable[object]) -> Shares:
    own = list(things)  # a dozen at most, for which this is quicker than a Counter
    return {thing: own.count(thing) / len(own) for thing in dict.fromkeys(own)}


def _overlap(some: Shares, others: Shares) -> float:
    return sum([min(some[thing], others[thing]) for thing in some.keys() & others.keys()])


class Group:
    """Slots that are taken for one field, and their values."""

    def __init__(self, slots: list[int], values: list[Value]) -> None:
        self.slots = slots
        self.values = values
        self.labels: frozenset[str] = frozenset()  # its fields in a user's examples; "" for none
        self.records = {value.record for value in values}
        self.sample = values[:: len(values) // _SAMPLE + 1]
        self.texts = [value.text for value in self.sample]
        self.path = self.sample[len(self.sample) // 2].path
        self.caption = self.sample[0].caption
        first = values[0]
        on_a_number = (
            first.before and not first.glue and (first.before.text[-1] + first.text[0]).isdigit()
        )
        self.is_footnote = on_a_number or (
            self.path.link and "sup" in (self.path.tag, self.path.above.tag)
        )

    @cached_property
    def variety(self) -> float:
        return len(set(self.texts)) / len(self.texts)

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.texts)) / len(self.texts)

    @cached_property
    def digits(self) -> float:
        return sum([bool(has_digit(text)) for text in self.texts]) / len(self.texts)

    @cached_property
    def kinds(self) -> Shares:
        return shares_of(map(kind, self.texts))

    @cached_property
    def shapes(self) -> Shares:
        return shares_of(map(shape, self.texts))

    @cached_property
    def wordings(self) -> Shares:
        return shares_of([wording(text[-12:].rpartition(" ")[2]) for text in self.texts])

    @cached_property
    def words(self) -> set[str]:
        return set(class_words(" ".join(self.path.nearest_classes)))


def candidates(groups: list[Group]) -> Iterator[tuple[Group, Group]]:
    """Fields that hardly meet, that are neighbours, or that follow each other in one place."""
    owners = {value: group for group in groups for value in group.values}
    for number, first in enumerate(groups):
        following = [owners.get(value.after) for value in first.sample if value.after]
        alike = False
        for second in groups[number + 1 : number + _REACH]:
            cells = first.path.cell, second.path.cell
            if (cells[0] != cells[1] and all(cells)) or second.is_footnote:
                continue
            both = len(first.records & second.records)
            if not alike and _is_series(first, second):
                alike = True
                yield first, second
            elif both <= 0.1 * min(len(first.records), len(second.records)):
                yield first, second
            elif not second.caption or _is_series(first, second) or second.caption == first.caption:
                preceding = [owners.get(value.before) for value in second.sample if value.before]
                if second in following or first in preceding:
                    yield first, second


def _is_series(first: Group, second: Group) -> bool:
    return first.path.tags == second.path.tags and caption_key(first.caption) == caption_key(
        second.caption
    )


def features(
    groups: list[Group], pairs: list[tuple[Group, Group]], size: int, describe: Describer
) -> Iterator[dict[str, float]]:
    owners: dict[Value | None, Group] = {value: group for group in groups for value in group.values}
    places = {group: number for number, group in enumerate(groups)}
    befores = {group: shares_of([owners.get(v.before) for v in group.sample]) for group in groups}
    afters = {group: shares_of([owners.get(v.after) for v in group.sample]) for group in groups}
    fills: dict[str, list[int]] = {}
    for group in groups:
        fills.setdefault(group.path.tags, []).append(len(group.records))
    for a, b in pairs:
        p, q = a.path, b.path
        both, common = len(a.records & b.records), p.common(q)
        joints = [value for value in b.sample if owners.get(value.before) is a]
        joint = joints[len(joints) // 2] if joints else None
        alike = fills[p.tags]
        yield {
            "records": min(size, 30),
            "first's fill": len(a.records) / size,
            "second's fill": len(b.records) / size,
            "fill together": len(a.records | b.records) / size,
            "fewer records": min(len(a.records), len(b.records), 10),
            "first with second": both / len(a.records),
            "second with first": both / len(b.records),
            "meetings by chance": min(len(a.records) * len(b.records) / size, 10),
            "second follows first": befores[b].get(a, 0),
            "first precedes second": afters[a].get(b, 0),
            "first follows second": befores[a].get(b, 0),
            "same before": _overlap(befores[a], befores[b]),
            "same after": _overlap(afters[a], afters[b]),
            "fields between": places[b] - places[a],
            "gap": joint.gap if joint else -1,
            "punctuation between": bool(joint.glue.strip()) if joint else -1,
            "steps apart": max(p.depth, q.depth) - joint.shared.depth if joint else -1,
            "lower case follows": sum([text[0].islower() for text in b.texts]) / len(b.texts),
            "sentence ends": sum([text[-1] in ".!?。" for text in a.texts]) / len(a.texts),
            "same tags": p.tags == q.tags,
            "same style": p is q,
            "same blocks": p.blocks == q.blocks,
            "same last tag": p.tag == q.tag,
            "same classes": p.nearest_classes == q.nearest_classes if p.nearest_classes else -1,
            "class words shared": len(a.words & b.words) / max(len(a.words | b.words), 1),
            "fewer steps": min(p.depth, q.depth) - common.depth,
            "more steps": max(p.depth, q.depth) - common.depth,
            "in a cell": bool(p.cell),
            "in a paragraph": p.blocks.endswith("p") + q.blocks.endswith("p"),
            "in a list item": p.blocks.endswith("li") + q.blocks.endswith("li"),
            "links": p.link + q.link,
            "headings": p.heading + q.heading,
            "one struck": p.struck != q.struck,
            "captions": bool(a.caption) + bool(b.caption),
            "own captions": a.sample[0].opens and b.sample[0].opens,
            "same caption": caption_key(a.caption) == caption_key(b.caption),
            "fields at first's tags": len(alike),
            "their fill": sum(alike) / max(alike) / len(alike),
            "slots": len(a.slots) + len(b.slots),
            "first starts lines": sum([v.gap >= LINE for v in a.sample]) / len(a.sample),
            "second starts lines": sum([v.gap >= LINE for v in b.sample]) / len(b.sample),
            "joined tokens": sum([bool(v.parts) for v in a.sample + b.sample])
            / len(a.sample + b.sample),
            "wording shared": _overlap(a.wordings, b.wordings),
            "own wording": min(max(a.wordings.values()), max(b.wordings.values())),
            "most set wording": max(*a.wordings.values(), *b.wordings.values()),
            "links shared": _overlap(
                *(shares_of([describe(v)[_LINK] for v in g.sample[:3]]) for g in (a, b))
            )
            if p.link and q.link
            else -1,
            "sign": bool(is_sign(a.texts[0]) or is_sign(b.texts[0])),
            "their least fill": min(alike) / max(alike),
            "their distinct fills": len(set(alike)),
            "values a record": max(len(a.values) / len(a.records), len(b.values) / len(b.records)),
            "kinds shared": _overlap(a.kinds, b.kinds),
            "shapes shared": _overlap(a.shapes, b.shapes),
            "texts shared": len(set(a.texts) & set(b.texts)) / min(len(a.texts), len(b.texts)),
            "prices": min(a.kinds.get("price", 0), b.kinds.get("price", 0)),
            "first's variety": a.variety,
            "second's variety": b.variety,
            "first's length": a.length,
            "second's length": b.length,
            "ratio of lengths": min(a.length, b.length) / max(a.length, b.length),
            "fewer digits": min(a.digits, b.digits),
            "more digits": max(a.digits, b.digits),
            "own icons": _told_apart(a, b, attrgetter("icon")),
            "own styles": _told_apart(a, b, attrgetter("path")) if p.tags == q.tags else -1,
            "own words before": _told_apart(a, b, lambda value: value.before and value.before.text),
            "own words after": _told_apart(a, b, lambda value: value.after and value.after.text),
            "clusters shared": _shared_clusters(a, b, describe),
        }


def evident(case: dict[str, float]) -> bool | None:
    """The verdict where markup settles it."""
    if not case["first with second"]:  # two designs of a field fill each other's gaps
        if case["captions"] == 2 and case["same caption"]:
            return True
        alike = (
            min(case["kinds shared"], case["same before"], case["same after"]) > 0.5
            or case["prices"] > 0.9
        )
        return (
            alike
            and case["fill together"] > 0.9
            and not case["one struck"]
            and case["captions"] < 2
        ) or None
    if 0 <= case["clusters shared"] < 0.2 and case["same style"]:
        return False  # the user's features tell them apart
    if case["own captions"] or (
        case["own styles"] > 0.9
        and case["gap"] not in (TOUCHING, SPACE)
        and not case["in a paragraph"]
    ):
        return False
    bullets = (
        case["in a list item"] == 2 and case["fields at first's tags"] > 4 and not case["own icons"]
    )
    long = min(case["first's length"], case["second's length"]) > 12
    captioned = (
        case["captions"] == 2
        and case["same caption"]
        and case["second's fill"] < case["first's fill"]
    )
    return (
        bool(case["same style"] and (captioned or (bullets and long and not case["captions"])))
        or None
    )


def _told_apart(a: Group, b: Group, mark: Callable[[Value], object]) -> float:
    """How far each has a mark of its own, from 0 to 1."""
    first, second = (shares_of(map(mark, group.sample)) for group in (a, b))
    sure = min(len(a.sample), len(b.sample), 3) / 3
    return sure * min(max(first.values()), max(second.values())) * (1 - _overlap(first, second))


def _shared_clusters(a: Group, b: Group, describe: Describer) -> float:
    if (clusters := describe.clusters) is None:
        return -1
    return _overlap(*(shares_of([clusters[v.start] for v in group.sample]) for group in (a, b)))


def merged(
    groups: list[Group], pairs: Iterable[tuple[Group, Group]], chained: bool = False
) -> list[Group]:
    """The groups with each pair made one. Unless `chained`, only a series takes several steps."""
    parts = {group: [group] for group in groups}
    for a, b in pairs:
        ours, theirs = parts[a], parts[b]
        both = ours + theirs
        if ours is theirs or len({group.labels for group in both if group.labels}) > 1:
            continue
        if len(both) > 2 and not (chained or all(_is_series(a, other) for other in both)):
            continue
        ours += theirs
        parts |= dict.fromkeys(theirs, ours)
    found = []
    for group in groups:
        own = parts[group]
        if len(own) == 1:
            found.append(group)
        elif group is max(own, key=lambda part: len(part.records)):
            values = sorted(
                chain(*(part.values for part in own)), key=lambda v: (v.record, v.start)
            )
            found.append(
                Group(
                    [*group.slots, *(n for part in own if part is not group for n in part.slots)],
                    values,
                )
            )
            found[-1].labels = max((part.labels for part in own), key=len)
    return found


def slot_groups(filled: list[list[Value]]) -> list[Group]:
    return [Group([number], values) for number, values in enumerate(filled) if values]


def find_fields(groups: list[Group], size: int, describe: Describer) -> list[Group]:
    odds: dict[tuple[Group, Group], float] = {}
    for _ in range(_ROUNDS):
        pairs = list(candidates(groups))
        if new := [pair for pair in pairs if pair not in odds]:
            cases = list(features(groups, new, size, describe))
            for pair, case, own in zip(new, cases, is_one_field(cases), strict=True):
                odds[pair] = {True: max(own, 1), False: -9, None: own}[evident(case)]
        # What the examples lack is likelier another design of their fields than a new field.
        least = {
            (a, b): _TAUGHT if bool(a.labels) != bool(b.labels) else _THRESHOLD for a, b in pairs
        }
        if not (likely := [pair for pair in pairs if odds[pair] > least[pair]]):
            break
        groups = merged(groups, sorted(likely, key=odds.__getitem__, reverse=True))
    return groups
