"""Which of a site's possible captions are captions: those that come back from page to page."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from clustex.page.tree import CELLS, HEADINGS, Page
from clustex.structure.details_captions import (
    BARE,
    COLON,
    HEADER,
    INLINE,
    ROW,
    Pair,
    candidates,
    settle,
)
from clustex.structure.kinds import LONG
from clustex.structure.markup import is_emphasised, wrappers

_USUAL = 0.25  # of the pages show a caption that is trusted on its own


@dataclass
class Captions:
    """What a site's captions look like."""

    usual: set[str]  # trusted wherever they stand
    places: set[str]  # where any wording is a caption, as in a specification table
    repeated: set[str]  # shown twice on a page, and told apart by place and then by heading
    headings: set[str]  # those that come back, and so can be part of a key
    listed: set[str]  # repeated for each review or related item, so not about the page's subject

    def find(self, page: Page) -> list[tuple[str, Pair]]:
        """The page's captions with their values, each under a key that holds across pages."""
        keyed = self._keyed(self._accepted(candidates(page)), page)
        keys = {pair: key for key, pair in keyed if key not in self.listed}
        return [(keys[pair], pair) for pair in settle(list(keys), page)]

    def _accepted(self, pairs: list[Pair]) -> list[Pair]:
        return [pair for pair in pairs if _sign(pair) in self.usual or _place(pair) in self.places]

    def _keyed(self, pairs: list[Pair], page: Page) -> list[tuple[str, Pair]]:
        keyed = []
        headings: list[int] | None = None
        for pair in pairs:
            key = pair.key
            if key in self.repeated:
                key = f"{key}|{pair.place}"
            if key in self.repeated:
                if headings is None:
                    headings = _heading_places(pairs, self.headings, page)
                above = bisect_left(headings, pair.node.start)
                key = f"{key}|{page.texts[headings[above - 1]] if above else ''}"
            keyed.append((key, pair))
        return keyed


def learn_captions(pages: list[Page]) -> Captions:
    found = [candidates(page) for page in pages]
    by_place: dict[str, dict[int, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    spread = Counter(sign for pairs in found for sign in set(map(_sign, pairs)))
    for number, pairs in enumerate(found):
        for pair in pairs:
            by_place[_place(pair)][number].append(pair)
    texts = Counter(text for page in pages for text in set(page.texts) if len(text) <= 40)
    recurring = {text for text, count in texts.items() if count > max(1, len(pages) / 20)}
    captions = Captions(set(), set(), set(), recurring, set())
    for place, shown in by_place.items():
        usual, open_to_all = _judge(list(shown.values()), spread, len(pages))
        if _leads_paragraphs(shown, pages):
            usual = {sign for sign in usual if spread[sign] >= 0.8 * len(pages)}
            open_to_all = False
        captions.usual |= usual
        if open_to_all:
            captions.places.add(place)
    accepted = [
        settle(captions._accepted(pairs), page) for pairs, page in zip(found, pages, strict=True)
    ]
    for level in range(3):
        counts = defaultdict(list)
        for pairs, page in zip(accepted, pages, strict=True):
            for key, count in Counter(key for key, _ in captions._keyed(pairs, page)).items():
                counts[key].append(count)
        if level < 2:
            captions.repeated |= {
                key
                for key, each in counts.items()
                if fmean(count > 1 for count in each) > (0.25 if level else 0)
            }
        else:
            captions.listed = {key for key, each in counts.items() if fmean(each) > 2}
            captions.headings &= {key.split("|", 2)[-1] for key in counts if "|" in key}
    return captions


def _judge(shown: list[list[Pair]], spread: Counter[str], pages: int) -> tuple[set[str], bool]:
    """The usual captions of one place, and whether its rare ones can be trusted as well."""
    sample = shown[0][0]
    signs = [[_sign(pair) for pair in pairs] for pairs in shown]
    every = [sign for page in signs for sign in page]
    usual = {sign for sign in every if spread[sign] >= max(2, _USUAL * pages)}
    recurring = fmean(spread[sign] > 1 for sign in every)
    if sample.kind == HEADER:
        return usual, bool(usual) or recurring >= 0.3
    if sample.kind != COLON:
        usual = {sign for sign in usual if not _is_value(sign, signs)}
    if len(usual) == 1 and sample.kind == INLINE:  # such as the series in a title
        usual = {sign for sign in usual if spread[sign] >= 0.8 * pages}
    if sample.kind == ROW and len(usual) < 3:  # a menu beside the whole of the content
        sizes = [pair.node.parent.end - pair.node.end for pairs in shown for pair in pairs]
        usual = usual if fmean(sizes) < 8 else set()
    if sample.kind == BARE:
        share = fmean(spread[sign] for sign in every) / pages
        if len(usual) < 2 or fmean(map(len, signs)) < 1.5 or share < 0.35:
            return set(), False
        return usual, recurring >= 0.8 and sample.node.tag not in HEADINGS and _lead(signs, usual)
    return usual, len(usual) > 1 and recurring >= 0.6


def _leads_paragraphs(shown: dict[int, list[Pair]], pages: list[Page]) -> bool:
    """Whether these are the occasional bold openings of a description's paragraphs."""
    lengths = []
    for number, pairs in shown.items():
        for pair in pairs:
            if pair.kind in (HEADER, ROW) or pair.node.tag in HEADINGS | CELLS:
                return False
            lengths.append(len(pages[number].texts[pair.node.end - (pair.kind == INLINE)]))
    return fmean(lengths) > LONG


def _lead(signs: list[list[str]], usual: set[str]) -> bool:
    """Whether captions come first in their place, where otherwise a title might stand."""
    return fmean(page[0] in usual for page in signs) >= 0.5


def _is_value(sign: str, signs: list[list[str]]) -> bool:
    """Whether this is a common value: where it is missing, a rival always takes its turn."""
    having = [page for page in signs if sign in page]
    lacking = [page for page in signs if sign not in page]
    turns = {page.index(sign) for page in having}
    if len(turns) > 1 or not lacking:
        return False
    (turn,) = turns
    companions = {other for page in having for other in page}
    return fmean(len(page) > turn and page[turn] not in companions for page in lacking) > 0.7


def _sign(pair: Pair) -> str:
    return f"<{pair.node.tag}>{pair.key}" if pair.kind == BARE else pair.key


def _place(pair: Pair) -> str:
    return f"{pair.kind} {pair.place}"


def _heading_places(pairs: list[Pair], wordings: set[str], page: Page) -> list[int]:
    """The tokens that head a section: set in bold, or alone in a table row."""
    captions = {place for pair in pairs for place in (pair.node.start, pair.node.end)}
    return [
        place
        for place, text in enumerate(page.texts)
        if text in wordings
        and place not in captions
        and (is_emphasised(token := page.tokens[place]) or "tr" in (n.tag for n in wrappers(token)))
    ]
