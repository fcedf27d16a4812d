"""What can be selected: a page's tokens, cut where several records stand in one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from clustex.notebook.values import Piece, whole
from clustex.page.tree import Page

Cut = tuple[int, int]  # a token's place, and the character at which a record starts
_BETWEEN_RECORDS = " ,;|/·•、，；"


class Tokens:
    """Each token is a Piece: a whole token of the page, or the stretch between two cuts.

    >>> page = Page("<p>Ann, Bob")
    >>> Tokens(page, [(0, 5)]).of(0)
    [Piece(place=0, start=0, end=3), Piece(place=0, start=5, end=8)]
    """

    def __init__(self, page: Page, cuts: Iterable[Cut] = ()) -> None:
        self.page, self.cuts = page, frozenset(cuts)
        starts = defaultdict(list)
        for place, start in sorted(self.cuts):
            starts[place].append(start)
        self._parts = [[whole(page, place)] for place in range(len(page.texts))]
        for place, inner in starts.items():
            text = page.texts[place]
            self._parts[place] = [
                Piece(place, start, start + (len(text[start:end].rstrip(_BETWEEN_RECORDS)) or 1))
                for start, end in zip([0, *inner], inner, strict=False)
            ] + [Piece(place, inner[-1], len(text))]

    def all(self) -> list[Piece]:
        return [token for parts in self._parts for token in parts]

    def of(self, place: int) -> list[Piece]:
        return self._parts[place]

    def at(self, piece: Piece) -> Piece:
        """The token in which the piece starts."""
        parts = self._parts[piece.place]
        if len(parts) == 1:
            return parts[0]
        return parts[bisect_right(parts, piece.start, key=lambda part: part.start) - 1]

    def key(self, token: Piece) -> int:
        """A number for the browser. It is the token's place, unless the token follows a cut."""
        return token.place + token.start * len(self._parts)

    def by_key(self, key: int) -> Piece:
        start, place = divmod(key, len(self._parts))
        return self.at(Piece(place, start, start))
