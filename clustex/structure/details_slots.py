"""Slots: the places in a site's template, and how a page's parts fill them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from clustex.structure.details_parts import LIFTED, Part

NAMES = ".#@"
_WEIGHTS = {".": 3.0, "#": 4.0, "@": 4.0, "=": 2.0, "^": 2.0}
_NEARLY_ALL = 0.9
_MOST = 0.8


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
