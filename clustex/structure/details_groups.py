"""Groups of aligned parts, and which neighbouring groups are really one field."""

from collections import Counter
from itertools import groupby
from statistics import fmean

from clustex.page.tree import HEADINGS, TEXT
from clustex.structure.details_parts import LIFTED, LINE, Part
from clustex.structure.details_slots import NAMES, Slot
from clustex.structure.kinds import LONG

_PHRASES = frozenset({
    TEXT, "a", "abbr", "b", "cite", "code", "em", "font", "i", "mark", "small", "span", "strong",
    "sub", "sup", "u",
})  # fmt: skip
_ITEMS = frozenset({"a", "dd", "li", "p", "tr"})
_PARAGRAPHS = frozenset({LINE, TEXT, "blockquote", "ol", "p", "pre", "ul"})
_NUMERIC = frozenset({"?code", "?date", "?number", "?percent", "?phone", "?price", "?quantity"})


class Group:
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

    def close(self) -> "Group":
        """Bring the slot up to date, now that every page is in."""
        self._slot = None
        return self

    def absorb(self, other: "Group") -> None:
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

    @property
    def is_prose(self) -> bool:
        return self.slot.tag in _PARAGRAPHS and fmean(len(p.text) for p in self.parts) > LONG

    @property
    def tokens(self) -> float:
        return fmean(part.end - part.start for part in self.parts)


def join_rivals(groups: list[Group]) -> list[Group]:
    """Optional neighbours that take turns on the pages are one field in different dress."""
    joined = []
    for optional, stretch in groupby(groups, key=lambda group: group.share < 1):
        rest = list(stretch)
        while optional and len(rest) > 1:
            first = rest.pop(0)
            rivals = _rivals(first, rest)
            # The field stays behind whatever comes before one of its rivals on a page.
            before = [
                other
                for index, other in enumerate(rest)
                if other not in rivals
                and other.having.isdisjoint(first.having)
                and any(other.having & later.having for later in rest[index:] if later in rivals)
            ]
            for rival in rivals:
                first.absorb(rival)
            joined += [*before, first]
            rest = [other for other in rest if other not in rivals and other not in before]
        joined += rest
    return joined


def _rivals(first: Group, others: list[Group]) -> list[Group]:
    tag = first.slot.tag
    rivals, having = [], set(first.having)
    for other in sorted(others, key=lambda group: group.slot.tag != tag):
        alike = other.slot.tag == tag or {tag, other.slot.tag} <= _PHRASES
        if alike and having.isdisjoint(other.having):
            small, large = sorted([first.tokens, other.tokens])
            if large < 3 * small + 1 or first.slot.names & other.slot.names:
                rivals.append(other)
                having |= other.having
    return rivals if len(having) >= 0.9 * first.pages else []


def fold_runs(groups: list[Group]) -> list[Group]:
    """Neighbours that nothing tells apart, and whose number varies, are one list or one text."""
    marks = [_mark(group, groups) for group in groups]
    _unmark_prose(groups, marks)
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


def _mark(group: Group, groups: list[Group]) -> str:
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
    # Alignment gathers a list's equal items, so an optional group's sameness is no evidence.
    commonest = Counter(part.text for part in group.parts).most_common(1)[0][1]
    if group.share < 1 and commonest > 0.6 * len(group.parts) and slot.tag in _ITEMS | _PHRASES:
        return ""
    # Nor is the look of an occasional paragraph, short or bold as it may be.
    among_prose = not slot.required and any(twin.is_prose for twin in twins)
    if group.is_prose or (among_prose and not slot.habits & _NUMERIC):
        own = {f for f in own if f[0] in "=/" and f[1:] not in _PHRASES}
    if len(group.having) > 2 and any(f[0] in "=/?~[]" for f in own):
        return "form"
    return "form" if group.is_fixed and group.share == 1 else ""


def _unmark_prose(groups: list[Group], marks: list[str]) -> None:
    """Between two fixtures of the template, free text takes in its headings, lists and quotes."""

    def is_fixture(index: int) -> bool:
        group = groups[index]
        named = group.slot.names or group.slot.tag in (LIFTED, "h1") or group.is_fixed
        return bool(marks[index] and group.share >= 0.8 and (named or group.slot.habits & _NUMERIC))

    for fixture, stretch in groupby(range(len(groups)), key=is_fixture):
        indices = list(stretch)
        prose = [i for i in indices if groups[i].is_prose and marks[i] != "name"]
        if fixture or len(prose) < 2 or all(groups[i].share == 1 for i in prose):
            continue
        inner = {name for i in range(prose[0], prose[-1]) for name in groups[i].slot.names}
        marks[prose[0] : prose[-1] + 1] = [""] * (prose[-1] + 1 - prose[0])
        for side in (
            range(prose[0] - 1, indices[0] - 1, -1),
            range(prose[-1] + 1, indices[-1] + 1),
        ):
            for i in side:
                slot = groups[i].slot
                flows = slot.tag in _PARAGRAPHS | HEADINGS and not slot.habits & _NUMERIC
                if slot.share >= 0.8 or not flows or not slot.names <= inner:
                    break
                marks[i] = ""


def _unmark_asides(groups: list[Group], marks: list[str]) -> None:
    """A bold word belongs to its sentence, and an odd item to the list round it."""
    plain = [i for i, mark in enumerate(marks) if not mark]
    for i, group in enumerate(groups):
        slot = group.slot
        if marks[i] == "name":
            continue
        if slot.tag in _PHRASES - {TEXT} and not slot.required and not group.is_fixed:
            for j in (i - 1, i + 1):
                if 0 <= j < len(groups) and groups[j].slot.tag == TEXT and not groups[j].is_fixed:
                    marks[i] = marks[j] = ""
        before = next((j for j in reversed(plain) if j < i), None)
        after = next((j for j in plain if j > i), None)
        if before is not None and after is not None and "name" not in marks[before:after]:
            varying = not (groups[before].slot.required or groups[after].slot.required)
            slight = marks[i] == "tag" or slot.tag == TEXT
            if (varying and slight) or ((varying or slight) and not slot.required):
                marks[i] = ""
        if slot.tag in ("li", "a") and len(plain) * 2 >= len(groups) > 3:
            marks[i] = ""


def _is_run(run: list[Group]) -> bool:
    tags = {group.slot.tag for group in run}
    optional = sum(group.share < 1 for group in run)
    if optional > 1 or (tags == {"p"} and all(group.is_prose for group in run)):
        return True
    if len(tags) > 1:
        return optional > 0 and (tags <= _PHRASES or any(group.is_prose for group in run))
    listed = tags <= _ITEMS - {"tr"} or all(group.slot.names for group in run)
    if optional:
        return listed or all("/a" in group.slot.habits for group in run)
    # Even in a fixed number, links or cards of one design are a list.
    return listed and len(run) > 2 and (tags == {"a"} or all(group.tokens > 2 for group in run))
