"""Totals and subtotals among a table's records."""

import re
from collections import Counter

from clustex.template.paths import Column
from clustex.template.records import Record

says_total = re.compile(
    r"(?:[\w.]+ ){0,2}(?:sub-? ?|sous-|zwischen|gesamt)?"
    r"(?:tota+l(?:s|e|es|t)?|sum|summe|gesamt|suma|razem|итого|всего)\b|.{0,6}[合总總小][计計]|[합소총]계",
    re.IGNORECASE,
).match
_AMOUNT = re.compile(r"\D{0,4}?([-−(]?)\D{0,3}(\d[\d.,' ]{0,20})\D{0,6}")


def totals(records: list[Record]) -> list[Record]:
    """The rows with two of three signs: a word for total, a look of their own, and a true sum.

    A firm may be called Total, and a row may be a sum by chance, as 3 is after 1 and 2.
    """
    found: list[Record] = []
    recent: Counter[Column] = Counter()
    overall: Counter[Column] = Counter()
    added = start = 0
    for number, record in enumerate(records):
        first = record.values[0]
        if not first.path.cell or number - start < (0 if found else 2):
            continue
        above = records[number - 1]
        worded = len(first.text) < 40 and bool(says_total(first.text))
        bolder = first.path.bold and not above.values[0].path.bold
        if not (worded or bolder):
            continue
        for other in records[added:number]:
            recent.update(amounts := _amounts(other))
            overall.update(amounts)
        added, own = number, _amounts(record)
        sums = max(
            sum(0 != n == each[cell] for cell, n in own.items()) for each in (recent, overall)
        )
        apart = bolder or first.text[-1] == ":" or len(record.values) < len(above.values)
        if own and ((apart or sums) if worded else (sums and number - start > 2)):
            found.append(record)
            recent.clear()
            added = start = number + 1
    return found


def _amounts(record: Record) -> dict[Column, int]:
    """Each cell's digits as a whole number, which is enough if a column's decimals are alike."""
    matches = ((value.path.cell, _AMOUNT.fullmatch(value.text)) for value in record.values)
    return {cell: int(re.sub(r"\D", "", m[2])) * (-1 if m[1] else 1) for cell, m in matches if m}
