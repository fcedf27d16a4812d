"""Numbers, prices and dates, converted only where a whole column has one reading."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any

from clustex.table.amounts import Amount, read_amount, same_unit
from clustex.table.codes import are_codes
from clustex.table.dates import names_month, read_date

DECIMALS = (".", ",")
ORDERS = ("dmy", "mdy")
DTYPES = {
    "integer": "Int64",
    "number": "Float64",
    "date": "datetime64[us]",
    "instant": "datetime64[us, UTC]",
}

_BLANKS = frozenset({"", "-", "--", "–", "—", "n/a"})
# Full-width and Arabic punctuation, and the marks that set the direction of writing.
_MARKS = str.maketrans("，．％＋－／：＄（）٫٬٪", ",.%+-/:$().,%", "\u200e\u200f\u061c")


@dataclass(frozen=True)
class ColumnType:
    """How to read a column. An empty `decimal` or `order` means that the page left it open."""

    kind: str = "text"  # or a key of DTYPES; an instant is a date with a time zone
    unit: str = ""  # of every value, such as $, % or km
    decimal: str = ""
    order: str = ""  # of day, month and year, in dates of digits alone
    scaled: bool = False  # whether k, M and the like multiply, instead of being part of the unit

    def read(self, texts: Iterable[str]) -> dict[str, Any]:
        """Each text's value. Raises ValueError with a text that does not fit or is ambiguous."""
        plain = _plain(texts)
        is_date = self.kind in ("date", "instant")
        convert = self._date if is_date else self._number
        given, options = (self.order, ORDERS) if is_date else (self.decimal, DECIMALS)
        if not is_date and not _have_marks(plain.values()):
            given = "."
        readings, culprit = [], ""
        for option in [given] if given else options:
            reading = {}
            for text in plain:
                if (value := convert(plain[text], option)) is None:
                    culprit = text
                    break
                reading[text] = value
            else:
                readings.append(reading)
        if not readings:
            raise ValueError(culprit)
        for text, value in readings[0].items():
            if value != readings[-1][text]:
                raise ValueError(text)
        return readings[0]

    def _number(self, text: str, decimal: str) -> float | None:
        if (amount := read_amount(text)) is None:
            return None
        if self.scaled:
            amount = amount.scaled()
        if not same_unit(amount.unit, self.unit) or (value := amount.value(decimal)) is None:
            return None
        if self.kind == "number":
            return float(value)
        # 4.0 is written as a fraction, but 1.2k is a count.
        is_whole = value == int(value) if amount.scale > 1 else value.as_tuple().exponent == 0
        return int(value) if is_whole else None

    def _date(self, text: str, order: str) -> datetime | None:
        date = read_date(text, order)
        return date if date and bool(date.tzinfo) == (self.kind == "instant") else None


def infer_type(
    texts: Iterable[str], decimal: str = "", order: str = "", name: str = ""
) -> ColumnType:
    """The one type that reads every text in one way, or else text.

    `decimal` and `order` settle only what the column itself leaves open. `name` is the column's.

    >>> [infer_type(c).kind for c in (["4,2"], ["00417"], ["1,234"], ["01/02/2024"], ["7", "-"])]
    ['number', 'text', 'text', 'text', 'integer']
    """
    texts = list(_plain(texts).values())
    if not texts:
        return ColumnType()
    if kinds := _number_types(texts, name):
        # A price has no thousandths, so the comma of $1,299 groups digits.
        if re.match(r"[-+−]?[$£¥]", texts[0]) and "," in "".join(texts):
            decimal = decimal or "."
        marks = DECIMALS if _have_marks(texts) else ("",)
        offers = {d: [replace(kind, decimal=d) for kind in kinds] for d in marks}
        if chosen := _choose(offers, texts, decimal):
            return chosen
    offers = {o: [ColumnType(kind, order=o) for kind in ("date", "instant")] for o in ORDERS}
    return _choose(offers, texts, order) or ColumnType()


def _plain(texts: Iterable[str]) -> dict[str, str]:
    """Each text that is not a blank, with the digits and punctuation of any script as ASCII."""

    def plain(text: str) -> str:
        return re.sub(r"\d", lambda d: str(unicodedata.decimal(d[0])), text.translate(_MARKS))

    filled = (text for text in texts if text.lower() not in _BLANKS)
    return {text: text if text.isascii() else plain(text) for text in filled}


def _have_marks(texts: Iterable[str]) -> bool:
    """Whether the decimal mark matters. If not, one reading is enough."""
    return any("." in text or "," in text for text in texts)


def _number_types(texts: list[str], name: str) -> list[ColumnType]:
    """The types to try, narrowest first, if every text is an amount."""
    amounts = []
    for text in texts:
        if (amount := read_amount(text)) is None:
            return []
        amounts.append(amount)
    if scaled := _are_scaled(amounts):
        amounts = [amount.scaled() for amount in amounts]
    unit = Counter(amount.unit for amount in amounts).most_common(1)[0][0]
    is_money = amounts[0].is_money
    if not unit and are_codes(texts, name):
        return []
    if unit and not is_money and (unit.startswith(("月", "월")) or names_month(unit)):
        return []  # part of a date, as in 3 May and 8月
    kinds = ["number"] if is_money else ["integer", "number"]
    return [ColumnType(kind, unit, scaled=scaled) for kind in kinds]


def _are_scaled(amounts: list[Amount]) -> bool:
    """Whether letters multiply. One capital throughout, as in 2700K and 3000K, may be a unit."""
    shortened = [amount.scaled() for amount in amounts]
    scales = {amount.scale for amount in shortened}
    if scales == {1}:
        return False
    if any(amount.unit for amount in shortened):
        return True
    letters = {amount.unit for amount in amounts}
    if "B" in letters:  # bytes, or seat 12B
        return "M" in letters and any("." in a.digits for a in amounts if a.unit == "B")
    return letters not in ({"K"}, {"M"}, {"mil"})


def _choose(offers: dict[str, list[ColumnType]], texts: list[str], hint: str) -> ColumnType | None:
    """The type of the only convention that fits, of the hinted one, or of both if they agree."""
    fits = {
        name: fit for name, kinds in offers.items() for fit in islice(_fitting(kinds, texts), 1)
    }
    if not fits:
        return None
    (first, values), *others = fits.values()
    if not others:
        return first
    if values == others[0][1]:
        return replace(first, decimal="", order="")
    return fits[hint][0] if hint else None


def _fitting(
    kinds: list[ColumnType], texts: list[str]
) -> Iterator[tuple[ColumnType, dict[str, Any]]]:
    for kind in kinds:
        try:
            yield kind, kind.read(texts)
        except ValueError:
            continue
