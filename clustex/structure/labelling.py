"""Giving each token of a record to one of a template's slots, or to none."""

from difflib import SequenceMatcher
from functools import lru_cache, partial

from clustex.page.tree import BLOCKS, Page
from clustex.structure.kinds import PUNCTUATION, has_word, kind, shape
from clustex.structure.markup import forget_own_classes
from clustex.structure.places import JOINT, Place, ranks
from clustex.structure.proposals import Record
from clustex.structure.template import SlotData

UNKNOWN = -1
_SAME_PATH = 5.0
_NEARLY = 4.5
_INLINE = 3.0
_UNKNOWN_WORTH = 1.8  # what a slot must beat
_OUT_OF_ORDER = 2.5
_SECOND_TOKEN = 4.0
_NEVER = -20.0


def _classes(step: str) -> set[str]:
    return set(step.split(".")[1:])


def _tag(step: str) -> str:
    return step.partition(".")[0]


def _only_separates(place: int, page: Page) -> bool:
    holder = page.tokens[place].parent
    return holder.end - holder.start > 1 and PUNCTUATION.issuperset(
        page.texts[place].replace(" ", "")
    )


def _steps(path: str) -> list[str]:
    return path.split(JOINT) if path else []


def classes_in(slots: list[SlotData]) -> set[str]:
    return {
        c for slot in slots for path in slot["paths"] for s in _steps(path) for c in _classes(s)
    }


class Labellers:
    """A template's labellers, which remember from page to page how paths compare."""

    def __init__(self, slots: list[SlotData]) -> None:
        self._known = classes_in(slots)
        self._usual = classes_in([{**s, "paths": s["paths"][:1]} for s in slots if s["fill"] > 0.5])
        self._for_renamed = lru_cache(16)(partial(Labeller, slots))

    def for_page(self, page: Page) -> "Labeller":
        forget_own_classes(page, self._known)
        present = {name for own in {n.classes for n in page.elements} for name in own.split()}
        # A rare field may just be absent; it takes the usual ones to show a renaming.
        renamed = self._usual - present
        if 2 * len(renamed) > len(self._usual):
            renamed = self._known - present
        return self._for_renamed(frozenset(renamed))


class Labeller:
    """Matches by markup first, then by caption, kind of value and order.

    A class of the template's that the page no longer has was renamed, and so matches any new one.
    """

    def __init__(self, slots: list[SlotData], renamed: frozenset[str]) -> None:
        self.slots = slots
        self.paths = [list(map(_steps, slot["paths"])) for slot in slots]
        self.known = classes_in(slots)
        self.renamed = renamed
        self.captions = {slot["after"] for slot in slots} - {""}
        self._by_path: dict[tuple[str, bool], list[tuple[int, float]]] = {}

    def label(self, found: list[Place], record: Record, alone: bool, page: Page) -> list[int]:
        """A slot number for each token."""
        texts = [page.texts[place] for place, _ in found]
        options = [
            self._options(path, text[0].isalnum() or not _only_separates(place, page))
            for (place, path), text in zip(found, texts, strict=True)
        ]
        if all(len(own) < 2 for own in options):
            plain = [own[0][0] if own else UNKNOWN for own in options]
            if all(own[0][1] > _NEARLY for own in options if own) and self._is_obvious(
                plain, texts
            ):
                return plain
        worths = []
        for number, ((place, _), own) in enumerate(zip(found, options, strict=True)):
            text, before = texts[number], texts[number - 1] if number else ""
            traits = (kind(text), shape(text), ranks(page.tokens[place], record, alone))
            worths.append([(n, w + self._evidence(n, text, before, traits)) for n, w in own])
        inlines = [{number for number, worth in own if worth == _INLINE} for own in options]
        # Text on either side of new emphasis is still one value.
        inlines = [own | before for own, before in zip(inlines, [set(), *inlines], strict=False)]
        return self._best_order(worths, texts, inlines)

    def _is_obvious(self, numbers: list[int], texts: list[str]) -> bool:
        last, before = UNKNOWN, ""
        for number, text in zip(numbers, texts, strict=True):
            if number == UNKNOWN:
                before = text
                continue
            slot = self.slots[number]
            if number < last or (number == last and slot["tokens"] == "one"):
                return False
            if slot["text"] not in ("", text) or (
                number > last and slot["after"] not in ("", before)
            ):
                return False
            last, before = number, text
        return True

    def _options(self, path: str, worded: bool) -> list[tuple[int, float]]:
        """The slots that a token may belong to. Punctuation goes only where it went before."""
        if (options := self._by_path.get((path, worded))) is None:
            steps = _steps(path)
            worths = [
                max((self._likeness(steps, own, slot) for own in paths), default=_NEVER)
                for slot, paths in zip(self.slots, self.paths, strict=True)
            ]
            floor = max(0.0, max(worths) - 3)
            if max(worths) > _NEARLY and (len(steps) == 1 or (steps and _classes(steps[-1]))):
                floor = _SAME_PATH - 1.1
            if not worded and not path.startswith("td["):
                marked = ("mark" in slot["kinds"] for slot in self.slots)
                worths = [w if fits else _NEVER for w, fits in zip(worths, marked, strict=True)]
            options = [(number, worth) for number, worth in enumerate(worths) if worth > floor]
            if len(self._by_path) < 10_000:
                self._by_path[path, worded] = options
        return options

    def _likeness(self, steps: list[str], own: list[str], slot: SlotData) -> float:
        if steps == own:
            return _SAME_PATH
        if own and own[0].startswith("td["):
            if steps[:1] != own[:1]:
                return _NEVER
            if sum(paths[0][:1] == own[:1] for paths in self.paths if paths) == 1:
                return _SAME_PATH - 0.1  # the column's only field takes the whole cell
        for place, step in enumerate(steps):
            if steps[:place] + steps[place + 1 :] == own and not _classes(step) & self.known:
                if place < len(own):
                    return _SAME_PATH - 0.4  # an added wrapper
                if _tag(step) in BLOCKS and slot["tokens"] == "one":
                    return _SAME_PATH - 1.2
        theirs, ours = ({c for step in path for c in _classes(step)} for path in (steps, own))
        tags = [[_tag(step) for step in path if step] for path in (steps, own)]
        shared = min(map(len, tags))
        if tags[0][:shared] == tags[1][:shared] and ours - self.renamed <= theirs:
            extra = steps[shared:] if len(tags[0]) > shared else own[shared:]
            if not (theirs - ours) & self.known and slot["tokens"] == "several" and shared:
                return _SAME_PATH - 1  # any markup inside a running text
            if theirs == ours and not any(_tag(step) in BLOCKS for step in extra):
                return _INLINE  # a link or emphasis that comes and goes
        worth = 3.2 * SequenceMatcher(None, tags[0], tags[1], autojunk=False).ratio()
        nearest = next((c for step in own[::-1] if (c := _classes(step))), set())
        their_nearest = next((c for step in steps[::-1] if (c := _classes(step))), set())
        if nearest & their_nearest:
            worth += 1.3 * len(nearest & their_nearest) / len(nearest | their_nearest)
        elif nearest & theirs:
            worth -= 1.5 if slot["tokens"] == "one" else 0
        elif nearest - self.renamed or their_nearest & self.known:
            worth -= 4
        elif their_nearest and not nearest:
            worth -= 1.5 if self.renamed else 3
        return worth - 1.5 * bool((theirs - ours) & self.known)

    def _evidence(self, number: int, text: str, before: str, traits: tuple[str, str, str]) -> float:
        slot = self.slots[number]
        worth = 0.8 * (traits[0] in slot["kinds"]) + 0.6 * (traits[2] in slot["ranks"])
        worth += 1.5 * (traits[1] in slot["shapes"]) + 0.3 * slot["fill"] - 0.8
        if slot["text"]:
            worth += 3 if text == slot["text"] else -6
        if slot["after"] and before == slot["after"]:
            worth += 3
        elif slot["after"] and (slot["tokens"] == "one" or before in self.captions):
            worth -= 6 if before[-1:] in (":", "：") or before in self.captions else 2.5
        elif before in self.captions:
            worth -= 2
        return worth

    def _best_order(
        self, worths: list[list[tuple[int, float]]], texts: list[str], inlines: list[set[int]]
    ) -> list[int]:
        """The likeliest slots, given that fields keep their order."""
        # By the last slot used: the best worth, and the labels as a linked list.
        states: dict[int, tuple[float, tuple]] = {UNKNOWN: (0.0, ())}
        for options, text, inline in zip(worths, texts, inlines, strict=True):
            skip = _UNKNOWN_WORTH if has_word(text) else _SAME_PATH - 2
            reached = {last: (w + skip, (UNKNOWN, chain)) for last, (w, chain) in states.items()}
            for number, worth in options:
                again = _SECOND_TOKEN * (self.slots[number]["tokens"] == "one")
                again = again and (0.5 if number in inline else again)
                best, chain = max(
                    (
                        (w - (again if last == number else _OUT_OF_ORDER * (last > number)), chain)
                        for last, (w, chain) in states.items()
                    ),
                    key=lambda state: state[0],
                )
                if number not in reached or best + worth > reached[number][0]:
                    reached[number] = (best + worth, (number, chain))
            top = max(w for w, _ in reached.values())
            states = {last: state for last, state in reached.items() if state[0] > top - 12}
        labels = []
        chain = max(states.values(), key=lambda state: state[0])[1]
        while chain:
            number, chain = chain
            labels.append(number)
        return labels[::-1]
