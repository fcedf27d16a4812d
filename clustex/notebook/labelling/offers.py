"""The correction just made to one record, worked out for the others."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from clustex.notebook.labelling.placing import find_homes, with_tokens, without_tokens
from clustex.notebook.labelling.splitting import joined_row, like_starts, split_at
from clustex.notebook.labelling.step import Step
from clustex.notebook.rows import Row
from clustex.notebook.selectable import RecordStart
from clustex.notebook.values import Cell, Span, cell_text, find_cell, value_at
from clustex.structure import trimming
from clustex.structure.cutting import sample_of


class Offer(NamedTuple):
    step: Step  # with the others corrected too
    verb: str
    noun: str
    examples: list[str]


class Correction:
    """An edit of record `number` of `before`, which gave `after`. `kinds` say what is alike."""

    def __init__(self, kinds: Sequence[Hashable], before: Step, after: Step, number: int) -> None:
        self.kinds, self.before, self.after, self.number = kinds, before, after, number
        self.tokens, self.page = after.tokens, after.tokens.page

    def assign(self, chosen: list[Span], field: str, part: Cell, lines: bool) -> Offer | None:
        rows, examples = list(self.after.rows), []
        others = self._counterparts(chosen, field)
        parts = self._same_parts(chosen, part, others) if len(part) == 1 else {}
        for number, taken in others.items():
            trimmed = parts.get(number, ())
            if trimmed or not part:
                new = with_tokens(self.tokens, rows[number], field, taken, trimmed, lines)
                if new.texts != rows[number].texts:
                    rows[number] = new
                    examples.append(cell_text(new.cells[field]))
        return self._offer(rows, "Do the same in", examples)

    def unassign(self, chosen: list[Span]) -> Offer | None:
        if not any(self.before.fields_of(self.number, token) for token in chosen):
            return None
        rows, examples = list(self.after.rows), []
        for number, taken in self._counterparts(chosen).items():
            new = without_tokens(self.tokens, rows[number], set(taken))
            if new is not rows[number]:
                rows[number] = new
                examples.append(value_at(self.page, taken).text)
        return self._offer(rows, "Do the same in", examples)

    def delete(self) -> Offer | None:
        """Unreviewed records that are built like the deleted one, unless most records are."""
        after, shape = self.after, self._shape(self.before, self.number)
        like = [n for n in range(len(after.rows)) if self._shape(after, n) == shape]
        if 2 * len(like) > len(after.rows):  # then only its words can mark it out, as a header's do
            texts = self.before.rows[self.number].texts
            like = [number for number in like if after.rows[number].texts == texts]
        gone = {number for number in like if not after.rows[number].reviewed}
        rows = [row for number, row in enumerate(after.rows) if number not in gone]
        return self._offer(rows, "Delete", [_summary(after.rows[n]) for n in sorted(gone)])

    def join(self) -> Offer | None:
        """Pairs of records that are built like the joined pair, if its halves differ."""
        first, second = (self._shape(self.before, n) for n in (self.number - 1, self.number))
        shapes = [self._shape(self.after, number) for number in range(len(self.after.rows))]
        rows, examples = list(self.after.rows), []
        for number in range(1, len(rows)):
            if first != second and shapes[number - 1 : number + 1] == [first, second]:
                examples.append(_summary(rows[number]))
                rows[number - 1 : number + 1] = joined_row(rows[number - 1 : number + 1]), Row({})
        return self._offer(rows, "Join", examples)

    def split(self, token: Span) -> Offer | None:
        """At tokens like this one, with as many of them to a record as the new first half has."""
        role = self._role(self.before, self.number, token)
        earlier = [t for t in self.before.own[self.number] if t < token]
        stride = sum(self._role(self.before, self.number, t) == role for t in earlier)
        starts = []
        for number, own in enumerate(self.after.own):
            like = [t for t in own if self._role(self.after, number, t) == role]
            starts += [t[:2] for t in (like[stride::stride] if stride else like[:1]) if t > own[0]]
        return self._split_offer(starts)

    def cut(self, token: Span, at: int) -> Offer | None:
        """At the same mark in the rest of this token, and in the tokens like it."""
        model, starts = value_at(self.page, [token]).text, []
        for other in self.tokens.all():
            if self.kinds[other.place] == self.kinds[token.place]:
                found = like_starts(model, at - token.start, value_at(self.page, [other]).text)
                starts += [(other.place, other.start + offset) for offset in found]
        return self._split_offer(starts)

    def _counterparts(self, chosen: list[Span], field: str = "") -> dict[int, list[Span]]:
        """For each other record, the tokens that stand in it as the chosen ones did in theirs."""
        mine = self._by_role(self.before, chosen, field).get(self.number, {})
        found = {}
        for number, roles in self._by_role(self.after, chosen, field).items():
            taken = []
            for role, like in roles.items():
                picked = [token in chosen for token in mine.get(role, ())]
                if picked and all(picked):  # a repeated value, of which this record may have more
                    taken += like
                else:
                    taken += [token for token, pick in zip(like, picked, strict=False) if pick]
            is_corrected = any(token in chosen for like in roles.values() for token in like)
            if taken and not is_corrected:
                found[number] = sorted(taken)
        return dict(sorted(found.items()))

    def _by_role(
        self, step: Step, chosen: list[Span], field: str
    ) -> dict[int, dict[Hashable, list[Span]]]:
        """Each record's tokens of the chosen kinds, with the free ones that it would be given."""
        kinds = {self.kinds[token.place] for token in chosen}
        like = [token for token in step.tokens.all() if self.kinds[token.place] in kinds]
        homes = find_homes(step, like, field, together=False)
        roles: dict[int, dict[Hashable, list[Span]]] = defaultdict(lambda: defaultdict(list))
        for number in homes.keys() & range(len(step.rows)):
            for token in homes[number]:
                roles[number][self._role(step, number, token)].append(token)
        return roles

    def _role(self, step: Step, number: int, token: Span) -> Hashable:
        return self.kinds[token.place], step.fields_of(number, token)

    def _shape(self, step: Step, number: int) -> Hashable:
        return frozenset(self._role(step, number, token) for token in step.own[number])

    def _same_parts(
        self, chosen: list[Span], part: Cell, others: dict[int, list[Span]]
    ) -> dict[int, Cell]:
        """The other records' tokens, cut as a wrapper that is taught by this one will cut them."""
        page, model, wanted = self.page, value_at(self.page, chosen).text, part[0].text
        sample = sample_of([value_at(page, own).text for own in others.values()])
        cuts = trimming.cuts_for([(model, wanted)], sample) or []
        cuts += trimming.edge_cuts(trimming.apply(cuts, model), wanted)
        parts = {}
        for number, taken in others.items():
            cells = []
            for within in [[token] for token in taken] if len(chosen) == 1 else [taken]:
                left = trimming.apply(cuts, text := value_at(page, within).text)
                cells.append(find_cell(page, within, left) if left != text else None)
            if all(cells):
                parts[number] = tuple(value for cell in cells for value in cell or ())
        return parts

    def _offer(self, rows: list[Row], verb: str, examples: list[str]) -> Offer | None:
        if not examples:
            return None
        return Offer(self.after.with_rows(rows), verb, "other record", examples)

    def _split_offer(self, starts: list[RecordStart]) -> Offer | None:
        if not starts:
            return None
        examples = [self.page.texts[place][start:] for place, start in starts]
        return Offer(split_at(self.after, starts), "Split at", "more place", examples)


def _summary(row: Row) -> str:
    return " | ".join(row.texts.values())
