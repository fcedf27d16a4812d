"""The labels at one moment."""

from collections.abc import Iterable

from clustex.notebook.rows import Row, own_tokens
from clustex.notebook.selectable import Selectable
from clustex.notebook.values import Span


class Step:
    """Fields, and records in page order with each one's `own` tokens. It is never changed."""

    def __init__(self, tokens: Selectable, fields: list[str], rows: Iterable[Row]) -> None:
        self.tokens, self.fields = tokens, fields
        kept = [row for row in rows if row.cells]
        owned = own_tokens(tokens, kept)
        starts = [Span(-1, 0, 0)]
        for own in owned:  # a record that the page lacks stays after the one before it
            starts.append(own[0] if own else starts[-1])
        order = sorted(range(len(kept)), key=lambda number: starts[number + 1])
        self.rows = [kept[number] for number in order]
        self.own = [owned[number] for number in order]

    def with_rows(self, rows: Iterable[Row]) -> "Step":
        return Step(self.tokens, self.fields, rows)

    def fields_of(self, number: int, token: Span) -> frozenset[str]:
        """The fields in which a record has something of a token."""
        return frozenset(
            field
            for field, cell in self.rows[number].cells.items()
            if any(token.overlaps(span) for value in cell for span in value.spans)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and self._content() == other._content()

    def _content(self) -> tuple[object, ...]:
        return self.fields, self.rows, self.tokens.cuts
