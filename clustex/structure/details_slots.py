"""Aligning the same part of many pages into slots: template text, fields, or further slots."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from statistics import mean

from clustex.page.tree import HEADINGS, TEXT
from clustex.structure.details_parts import LIFTED, LINE, Part
from clustex.structure.kinds import LONG

NAMES = ".#@"
_WEIGHTS = {".": 3.0, "#": 4.0, "@": 4.0, "=": 2.0, "^": 2.0}
_NEARLY_ALL = 0.9
_MOST = 0.8
_PHRASES = frozenset({
    TEXT, "a", "abbr", "b", "cite", "code", "em", "font", "i", "mark", "small", "span", "strong",
    "sub", "sup", "u",
})  # fmt: skip
_ITEMS = frozenset({"a", "dd", "li", "p", "tr"})


@dataclass(eq=False)
class Slot:
    """A place in a site's template. With neither `text` nor `children` it is a field."""

    profile: dict[str, float]  # the share of its parts that have each feature
    share: float  # of the pages with its parent, those that have it
    many: bool = False  # takes a run of parts
    text: str | None = None
    children: list["Slot"] = field(default_factory=list)
    name: str = ""  # a field's column

    def __post_init__(self) -> None:
        self.weights = {f: s * _WEIGHTS.get(f[0], 1.0) for f, s in self.profile.items()}
        self.habits = frozenset(f for f, share in self.profile.items() if share >= _MOST)
        self.names = frozenset(f for f in self.habits if f[0] in NAMES)
        self.tag = max((f for f in self.profile if f[0] == "<"), key=self.profile.__getitem__)[1:]

    @property
    def required(self) -> bool:
        return self.share >= _NEARLY_ALL

    def fields(self) -> Iterator["Slot"]:
        if self.text is None and not self.children:
            yield self
        for child in self.children:
            yield from child.fields()

    def likeness(self, part: Part, lenient: bool) -> float:
        """How well a part fits here; 0 if it cannot."""
        if f"<{part.tag}" not in self.profile and not (self.many and part.tag != LIFTED):
            return 0.0
        renamed = self.names - part.names and not part.names <= self.profile.keys()
        if renamed and not (lenient and self.required):
            return 0.0
        weights, features = self.weights, part.features
        met = sum(weights.get(feature, 0.0) for feature in features)
        missed = sum(weights[feature] for feature in self.habits - features)
        return max(met - missed / 2, 0.1) + self.share * (0.5 if self.many else 2)


def align(slots: list[Slot], parts: list[Part], lenient: bool) -> tuple[float, list[int | None]]:
    """The best order-keeping choice of a slot for each part, and its score."""
    if len(slots) == len(parts) == 1:
        score = slots[0].likeness(parts[0], lenient)
        return score, [0 if score else None]
    scores = [[slot.likeness(part, lenient) for slot in slots] for part in parts]
    # best[i][j] is the score of parts[i:] in slots[j:].
    best = [[0.0] * (len(slots) + 1) for _ in range(len(parts) + 1)]
    for i in reversed(range(len(parts))):
        row, below = best[i], best[i + 1]
        for j in reversed(range(len(slots))):
            taken = scores[i][j] and scores[i][j] + below[j + (not slots[j].many)]
            row[j] = max(taken, below[j], row[j + 1])
    chosen: list[int | None] = [None] * len(parts)
    i = j = 0
    while i < len(parts) and j < len(slots):
        onward = j + (not slots[j].many)
        if scores[i][j] and best[i][j] <= scores[i][j] + best[i + 1][onward] + 1e-9:
            chosen[i], i, j = j, i + 1, onward
        elif best[i][j] == best[i][j + 1]:
            j += 1
        else:
            i += 1
    return best[0][0], chosen


class _Group:
    """The parts that a slot has gathered so far, by page."""

    def __init__(self, pages: int) -> None:
        self.pages = pages
        self.parts: list[Part] = []
        self.having: set[int] = set()
        self.counts: Counter[str] = Counter()
        self.many = False
        self._slot: Slot | None = None

    def add(self, page: int, part: Part) -> None:
        self.parts.append(part)
        self.having.add(page)
        self.counts.update(part.features)
        size = len(self.parts)
        if size < 8 or size % 8 == 0:  # by then one more part hardly changes the profile
            self._slot = None

    def absorb(self, other: "_Group") -> None:
        self.parts += other.parts
        self.having |= other.having
        self.counts += other.counts
        self._slot = None

    @property
    def share(self) -> float:
        return len(self.having) / self.pages

    @property
    def slot(self) -> Slot:
        self._slot = self._slot or self.summary()
        return self._slot

    def summary(self) -> Slot:
        size = len(self.parts)
        least = 1 if size == 1 else max(2, size / 10)
        profile = {
            feature: round(count / size, 2) or 0.01
            for feature, count in sorted(self.counts.items())
            if count >= least or feature[0] in "<" + NAMES
        }
        return Slot(profile, round(self.share, 2), self.many)

    @property
    def is_fixed(self) -> bool:
        return len(self.having) > 1 and len({part.text for part in self.parts}) == 1


def learn_slot(parts: list[Part]) -> Slot:
    """The slot of parts that stand in the same place on different pages."""
    group = _Group(len(parts))
    for page, part in enumerate(parts):
        group.add(page, part)
    return _finish(group)


def _finish(group: _Group) -> Slot:
    slot, parts = group.summary(), group.parts
    if slot.tag == LIFTED or group.is_fixed:
        slot.text = parts[0].text
    elif not group.many and len(parts) > 1 and all(part.children for part in parts):
        groups = _fold_runs(_join_rivals(_gather(parts)))
        filled = [group for group in groups if group.slot.tag != LIFTED]
        if filled and not (len(filled) == 1 and filled[0].many):
            slot.children = [_finish(group) for group in groups]
            if slot.tag == "h1" and not any(f.names for f in slot.fields()):
                slot.children = []
    return slot


def _gather(parts: list[Part]) -> list[_Group]:
    """Align each page's children with those before it, the fullest page first."""
    groups: list[_Group] = []
    for page, parent in sorted(enumerate(parts), key=lambda each: -len(each[1].children)):
        _, chosen = align([group.slot for group in groups], parent.children, lenient=False)
        merged, used = [], 0
        for part, index in zip(parent.children, chosen, strict=True):
            if index is None:
                merged.append(_Group(len(parts)))
            else:
                merged += groups[used : index + 1]
                used = index + 1
            merged[-1].add(page, part)
        groups = merged + groups[used:]
    return groups


def _join_rivals(groups: list[_Group]) -> list[_Group]:
    """Optional neighbours that take turns on the pages are one field in different dress."""
    joined = []
    for optional, stretch in groupby(groups, key=lambda group: group.share < 1):
        rest = list(stretch)
        while optional and len(rest) > 1:
            first, *others = rest
            rivals, having = [], set(first.having)
            for other in sorted(others, key=lambda group: group.slot.tag != first.slot.tag):
                alike = (
                    other.slot.tag == first.slot.tag or {first.slot.tag, other.slot.tag} <= _PHRASES
                )
                if alike and having.isdisjoint(other.having):
                    rivals.append(other)
                    having |= other.having
            if len(having) < _NEARLY_ALL * first.pages:
                rivals = []
            for rival in rivals:
                first.absorb(rival)
            joined.append(first)
            rest = [other for other in others if other not in rivals]
        joined += rest
    return joined


def _fold_runs(groups: list[_Group]) -> list[_Group]:
    """Neighbours that nothing tells apart, and whose number varies, are one list or one text."""
    marks = [_mark(group, groups) for group in groups]
    _unmark_asides(groups, marks)
    folded = []
    for plain, stretch in groupby(zip(groups, marks, strict=True), key=lambda each: not each[1]):
        run = [group for group, _ in stretch]
        if plain and len(run) > 1 and _is_run(run):
            for other in run[1:]:
                run[0].absorb(other)
            run[0].many = True
            del run[1:]
        folded += run
    return folded


def _mark(group: _Group, groups: list[_Group]) -> str:
    """What sets a group apart from its siblings: its "name", "form" or "tag", or nothing."""
    slot = group.slot
    if slot.tag == LIFTED or slot.tag in HEADINGS:
        return "name" if group.share >= 0.5 else "tag"
    twins = [other for other in groups if other is not group and other.slot.tag == slot.tag]
    size = sum(len(twin.parts) for twin in twins)
    own = {f for f in slot.habits if sum(twin.counts[f] for twin in twins) <= 0.15 * size}
    if own & slot.names:
        return "name"
    if not twins:
        return "form" if group.is_fixed else "tag"
    # Prose has no form: a paragraph is known only by a fixed wording or a named part.
    sorts = "=/" if "?description" in slot.habits else "=/?~[]"
    if len(group.having) > 2 and any(f[0] in sorts and f[1:] not in _PHRASES for f in own):
        return "form"
    return "form" if group.is_fixed and group.share == 1 else ""


def _unmark_asides(groups: list[_Group], marks: list[str]) -> None:
    """A bold word in a sentence, or a list between paragraphs, belongs to the text round it."""
    plain = [i for i, mark in enumerate(marks) if not mark]
    for i, group in enumerate(groups):
        slot = group.slot
        if marks[i] == "name" or (slot.tag == LINE and group.share == 1):
            continue
        near = [j for j in (i - 1, i + 1) if 0 <= j < len(groups)]
        if slot.tag in _PHRASES - {TEXT} and not slot.required and not group.is_fixed:
            for j in near:
                if groups[j].slot.tag == TEXT and not groups[j].is_fixed:
                    marks[i] = marks[j] = ""
        before = next((j for j in reversed(plain) if j < i), None)
        after = next((j for j in plain if j > i), None)
        if before is not None and after is not None and "name" not in marks[before:after]:
            sides = groups[before], groups[after]
            varying = not (sides[0].slot.required or sides[1].slot.required)
            slight = marks[i] == "tag" or slot.tag == TEXT
            if varying or all(map(_is_prose, sides)) or (slight and not slot.required):
                marks[i] = ""
        beside = [groups[j] for j in near if not marks[j]]
        if any(_is_prose(other) for other in beside) and marks[i] == "tag" and group.share < 0.5:
            marks[i] = ""
        if slot.tag in ("li", "a") and len(plain) * 2 >= len(groups) > 3:
            marks[i] = ""


def _is_prose(group: _Group) -> bool:
    return mean(len(part.text) for part in group.parts) > LONG


def _is_run(run: list[_Group]) -> bool:
    tags = {group.slot.tag for group in run}
    optional = sum(group.share < 1 for group in run)
    if optional > 1 or (tags == {"p"} and all(map(_is_prose, run))):
        return True
    if len(tags) > 1:
        return optional > 0 and (tags <= _PHRASES or any(map(_is_prose, run)))
    named = all(group.slot.names for group in run)
    if optional:
        return named or tags <= _ITEMS
    sizes = [part.end - part.start for group in run for part in group.parts]
    return (
        len(run) > 2
        and tags != {"td"}
        and (tags == {"a"} or min(sizes) > 1)
        and (named or tags <= _ITEMS)
    )


def fill(slot: Slot, parts: list[Part], found: dict[Slot, list[Part]], strays: list[Part]) -> None:
    """Note the parts that each field takes, and those that have no place in the template."""
    if slot.text is not None:
        strays += [part for part in parts if part.text and part.text != slot.text]
    elif not slot.children:
        found.setdefault(slot, []).extend(parts)
    else:
        children, chosen = _unwrapped(slot.children, parts[0].children or parts)
        taken: dict[int, list[Part]] = {}
        for part, index in zip(children, chosen, strict=True):
            if index is not None:
                taken.setdefault(index, []).append(part)
            elif part.text:
                strays.append(part)
        for index, run in taken.items():
            fill(slot.children[index], run, found, strays)


def _unwrapped(slots: list[Slot], parts: list[Part]) -> tuple[list[Part], list[int | None]]:
    """Align, opening up any element that has been added round the expected ones."""
    score, chosen = align(slots, parts, lenient=True)
    for _ in range(3):
        if all(index in chosen for index, slot in enumerate(slots) if slot.share == 1):
            break
        opened = [[*parts[:i], *p.children, *parts[i + 1 :]] for i, p in enumerate(parts[:20])]
        tries = [(*align(slots, each, lenient=True), each) for each in opened if each]
        best = max(tries, key=lambda each: each[0], default=None)
        if best is None or best[0] <= score:
            break
        score, chosen, parts = best
    return parts, chosen
