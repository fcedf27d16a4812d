"""What can be selected: a page's tokens, cut where several records stand in one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from clustex.notebook.values import Span, whole
from clustex.page.tree import Page

RecordStart = tuple[int, int]  # a token's place, and the character at which a record starts
_BETWEEN_RECORDS = " ,;|/·•、，；"


class Selectable:
    """Each token is a Span: a whole token of the page, or the stretch between two cuts.

    >>> page = Page("<p>Ann, Bob")
    >>> Selectable(page, [(0, 5)]).of(0)
    [Span(place=0, start=0, end=3), Span(place=0, start=5, end=8)]
    """

    def __init__(self, page: Page, cuts: Iterable[RecordStart] = ()) -> None:
        self.page, self.cuts = page, frozenset(cuts)
        starts = defaultdict(list)
        for place, start in sorted(self.cuts):
            starts[place].append(start)
        self._parts = [[whole(page, place)] for place in range(len(page.texts))]
        for place, inner in starts.items():
            text = page.texts[place]
            self._parts[place] = [
                Span(place, start, start + (len(text[start:end].rstrip(_BETWEEN_RECORDS)) or 1))
                for start, end in zip([0, *inner], inner, strict=False)
            ] + [Span(place, inner[-1], len(text))]

    def all(self) -> list[Span]:
        return [token for parts in self._parts for token in parts]

    def of(self, place: int) -> list[Span]:
        return self._parts[place]

    def at(self, span: Span) -> Span:
        """The token in which the span starts."""
        parts = self._parts[span.place]
        if len(parts) == 1:
            return parts[0]
        return parts[bisect_right(parts, span.start, key=lambda part: part.start) - 1]

    def key(self, token: Span) -> int:
        """A number for the browser. It is the token's place, unless the token follows a cut."""
        return token.place + token.start * len(self._parts)

    def by_key(self, key: int) -> Span:
        start, place = divmod(key, len(self._parts))
        return self.at(Span(place, start, start))
