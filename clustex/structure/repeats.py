"""Like items side by side: several values of one field, or fields told apart by captions."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from clustex.page.tree import TEXT, Node, Page
from clustex.structure.items import PLAIN, Item, Sign, Wording
from clustex.structure.kinds import WORDY, has_digit, kind, shape
from clustex.structure.markup import (
    ends_with_colon,
    is_marked_as_caption,
    lasting_classes,
    opens_pair,
)

leading_caption = re.compile(r"([^\W\d][^:：,;|]{0,29}?) ?[:：] ").match
_LISTED_TAGS = frozenset({"a", "dd", "li", "p"})
_LINK_STEM = re.compile(r"\w+://|[^/?#]*[/?#]?[^/?#=\d]*(?=[/=])|").match


def recurring_signs(sequences: list[list[Item]]) -> set[Sign]:
    """The signs that some record has more than once."""
    found: set[Sign] = set()
    for order in {tuple([item.sign for item in items]) for items in sequences}:
        if len(set(order)) < len(order):
            found.update(sign for sign, count in Counter(order).items() if count > 1)
    return found


def attach_captions(sequences: list[list[Item]], recurring: set[Sign], wording: Wording) -> None:
    """Give each item that its sign does not identify the caption in it or before it."""
    page = wording.page
    prefixes: dict[str, list[Item]] = defaultdict(list)
    for items in sequences:
        pending = ""
        for item in items:
            start, end = item.nodes[0].start, item.nodes[-1].end
            own = _caption_at(start, wording) or (end - start > 1 and _caption_at(end - 1, wording))
            if item.sign[0] == "dt":
                own = page.text(start, end) if item.sign in recurring else ""
                end = start + 1
            if item.sign in recurring:
                if own:
                    item.caption = own if end - start > 1 else f"{own} (caption)"
                elif pending:
                    item.caption = pending
                elif match := leading_caption(page.texts[start]):
                    prefixes[match[1]].append(item)
            if own and end - start == 1:
                pending = own
            elif item.sign[0] not in ("a", "dd"):  # these may list several values
                pending = ""
    for prefix, found in prefixes.items():
        if len(found) > 1:
            for item in found:
                item.caption = prefix


def _caption_at(place: int, wording: Wording) -> str:
    text = wording.page.texts[place]
    token = wording.page.tokens[place]
    if ends_with_colon(text):
        return text if wording.is_caption(place) else ""
    if wording.counts[text] < 2 or len(text) > 40:
        return ""
    usual = 2 * wording.counts[text] >= wording.size > 3 and opens_pair(token)
    return text if usual or is_marked_as_caption(token) else ""


def fold_repeats(sequences: list[list[Item]], recurring: set[Sign], wording: Wording) -> None:
    """Replace each run of one field's values by its first item, which lists the rest."""
    listed = _join_lists(sequences)
    runs = [_runs(items, recurring, listed, wording) for items in sequences]
    longest: dict[tuple[Sign, str], list[list[Item]]] = defaultdict(list)
    for own in runs:
        best: dict[tuple[Sign, str], list[Item]] = {}
        for run in own:
            if len(run) > len(best.get(key := (run[0].sign, run[0].caption), ())):
                best[key] = run
        for key, run in best.items():
            longest[key].append(run)
    repeated = {key for key, found in longest.items() if _is_one_field(found, wording.page)}
    if not repeated:
        return
    for items, own in zip(sequences, runs, strict=True):
        folded = []
        for run in own:
            if len(run) > 1 and (run[0].sign, run[0].caption) in repeated:
                run[0].repeats = run
                folded.append((run[0].nodes[0].start, run[-1].nodes[-1].end))
        items[:] = _outside(items, folded)


def _outside(items: list[Item], spans: list[tuple[int, int]]) -> list[Item]:
    ends = dict(spans)
    kept, reach = [], 0
    for item in items:
        if (start := item.nodes[0].start) >= reach:
            kept.append(item)
            reach = ends.get(start, 0)
    return kept


def _join_lists(sequences: list[list[Item]]) -> set[Sign]:
    """The signs of elements that commas list. Whatever often stands among them takes their sign."""
    pairs = [(a, b) for items in sequences for a, b in pairwise(items) if b.listed]
    votes: Counter[Sign] = Counter()
    for items in sequences:
        for a, b in pairwise(items):
            if a.sign == b.sign != PLAIN and (b.listed or a.line == b.line):
                votes[a.sign] += 3 if b.listed else -1
    listed = set(+votes)
    among = Counter(
        (b.sign, a.sign)
        for (a, b), (same, c) in pairwise(pairs)
        if b is same and a.sign == c.sign != b.sign and a.sign in listed
    )
    for (guest, host), count in among.items():
        if count >= 0.1 * len(sequences):
            for a, b in pairs:
                if {a.sign, b.sign} == {guest, host}:
                    a.sign = b.sign = host
    return listed


def _runs(
    items: list[Item], recurring: set[Sign], listed: set[Sign], wording: Wording
) -> list[list[Item]]:
    runs: list[list[Item]] = []
    for place, item in enumerate(items):
        if 0 < place < len(items) - 1 and _is_conjunction(
            items[place - 1], item, items[place + 1], wording
        ):
            items[place + 1].listed = True
        elif (
            runs
            and (runs[-1][0].sign, runs[-1][0].caption) == (item.sign, item.caption)
            and (item.listed or item.sign not in listed)
        ):
            runs[-1].append(item)
        else:
            runs.append([item])
    return [run for run in runs if run[0].sign in recurring and run[0].sign[0] not in ("td", "th")]


def _is_conjunction(before: Item, item: Item, after: Item, wording: Wording) -> bool:
    """A short word that only some records have between two links, such as "and"."""
    if item.sign != PLAIN or before.sign != after.sign or before.sign[0] != "a":
        return False
    text = wording.page.texts[item.nodes[0].start].strip(", ")
    rare = wording.counts[text] < 0.9 * wording.size
    return len(item.nodes) == 1 and len(text) <= 3 and text.islower() and rare


def _is_one_field(runs: list[list[Item]], page: Page) -> bool:
    """Whether these runs, one a record, are lists of like values."""
    several = [run for run in runs if len(run) > 1][:40]
    if not several:
        return False
    tag, classes = runs[0][0].sign
    lengths = Counter(map(len, runs))
    spread = max(lengths) - min(lengths)
    listed = sum(all(item.listed for item in run[1:]) for run in several)
    if spread <= 3 and _ends_differ(several, page):
        return False
    if tag != TEXT and listed >= 0.8 * len(several) and spread:
        return True
    alike = sum(len({_make(item, page) for item in run}) == 1 for run in several) / len(several)
    if spread > 3 and alike >= 0.3:
        return True
    if tag == "li" and max(lengths) > 3 and _mostly_words(several, page):
        return True  # bullet points
    if alike < 0.6:
        return False
    if tag in ("a", "li") and _share_values(several, page):
        return True
    if tag in _LISTED_TAGS or classes:
        return spread > 0 and (min(lengths) == 1 or spread > 1 or tag != "div")
    return spread > 1 or (tag != TEXT and spread > 0 and _share_values(runs, page))


def _ends_differ(runs: list[list[Item]], page: Page) -> bool:
    """Whether a run's first and last items differ too regularly to be values of one field."""
    if len(runs) < 3 or runs[0][0].sign[0] in ("p", TEXT):
        return False
    ends = [
        [page.text(i.nodes[0].start, i.nodes[-1].end) for i in side]
        for side in zip(*((r[0], r[-1]) for r in runs), strict=True)
    ]
    lengths = [sum(map(len, texts)) for texts in ends]
    digits = [sum(map(bool, map(has_digit, texts))) / len(runs) for texts in ends]
    return max(lengths) > 2.5 * min(lengths) or abs(digits[0] - digits[1]) > 0.7


def _mostly_words(runs: list[list[Item]], page: Page) -> bool:
    nodes = [item.nodes[0] for run in runs for item in run]
    worded = (n.end - n.start < 3 and not page.texts[n.start][0].isdigit() for n in nodes)
    return sum(worded) > 0.7 * len(nodes) and len({page.texts[n.start] for n in nodes}) > len(runs)


def _make(item: Item, page: Page) -> tuple:
    """How an item is built and what sort of value it holds."""
    node: Node = item.nodes[0]
    text = page.text(node.start, item.nodes[-1].end)
    sort = kind(text)
    if node.tag == "a":
        stem = _LINK_STEM(node.element.attr("href") or "")
        return (stem and stem[0], len(text) > 40, page.tokens[node.start].parent.tag)
    if node.tag in ("p", TEXT) and sort in WORDY:
        return (sort == "name",)
    inner = page.tokens[node.start].parent
    build = () if inner is node else lasting_classes(inner.classes)[:1]
    return "words" if sort in WORDY else shape(text) if sort == "quantity" else sort, build


def _share_values(runs: list[list[Item]], page: Page) -> bool:
    """Whether the same values turn up in different places of the run, as tags do."""
    places = defaultdict(set)
    for run in runs:
        for place, item in enumerate(run):
            places[page.texts[item.nodes[0].start]].add(place)
    shared = sum(len(found) > 1 for text, found in places.items() if not text[0].isdigit())
    return shared >= max(1, 0.1 * len(places))
