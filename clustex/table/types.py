"""Numbers, prices and dates, converted only where a whole column has one reading."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

DECIMALS = (".", ",")
ORDERS = ("dmy", "mdy")
DTYPES = {
    "integer": "Int64",
    "number": "Float64",
    "date": "datetime64[us]",
    "instant": "datetime64[us, UTC]",
}

_BLANKS = frozenset({"", "-", "--", "–", "—", "n/a"})
_CODES = (
    "AED|ARS|AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|IDR|ILS|INR|JPY|KRW|MXN|NOK|NZD|PLN|RON"
    "|RUB|SEK|SGD|THB|TRY|UAH|USD|ZAR"
)
_CURRENCY = rf"(?:[A-Z]{{1,2}} ?)?\$|[£¥₠-₿฿￥円元]|{_CODES}|kr\.?|zł|Kč|Rs\.?|руб\.?"
_AMOUNT = re.compile(
    rf"([-+−]?)(?:({_CURRENCY}) ?)?([-+−]?)([\d.,](?:[\d.,'’ ]*\d)?)(?: ?({_CURRENCY}|%))?"
)
_DIGITS = {
    point: re.compile(
        rf"(0|(?!0)(?:\d+|\d{{1,3}}([{group}'’ ])\d{{3}}(?:\2\d{{3}})*|\d\d?(?:[{group}]\d\d)+"
        rf"[{group}]\d{{3}})|(?=\.))(?:[{point}](\d+))?"
    )
    for point, group in (".,", ",.")
}
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/.年 ] ?)(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"[-/.,月 ] ?(\d{1,4})日?"
    r"(?:(?:t|,? | at )(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d\d)?)?"
)


@dataclass(frozen=True)
class ColumnType:
    """How to read a column. An empty `decimal` or `order` means that the page left it open."""

    kind: str = "text"  # or a key of DTYPES; an instant is a date with a time zone
    unit: str = ""  # the currency or percent sign of every value
    decimal: str = ""
    order: str = ""  # of day, month and year, in dates of digits alone

    def read(self, texts: Iterable[str]) -> dict[str, Any]:
        """Each text's value. Raises ValueError with a text that does not fit or is ambiguous."""
        texts = [text for text in dict.fromkeys(texts) if text.lower() not in _BLANKS]
        is_date = self.kind in ("date", "instant")
        convert = self._date if is_date else self._number
        given, options = (self.order, ORDERS) if is_date else (self.decimal, DECIMALS)
        readings, culprit = [], ""
        for option in [given] if given else options:
            reading = {}
            for text in texts:
                if (value := convert(text, option)) is None:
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
        amount = _AMOUNT.fullmatch(text)
        digits = amount and _DIGITS[decimal].fullmatch(amount[4])
        if not amount or not digits or _unit(amount) != self.unit or (amount[1] and amount[3]):
            return None
        whole, fraction = re.sub(r"\D", "", digits[1]), digits[3] or ""
        sign = -1 if amount[1] + amount[3] in ("-", "−") else 1
        if len(whole) > 15:  # a float or a spreadsheet would lose digits
            return None
        if self.kind == "integer":
            return None if fraction else sign * int(whole)
        return sign * float(f"{whole}.{fraction}")

    def _date(self, text: str, order: str) -> datetime | None:
        if not (found := _DATE.fullmatch(text.lower())):
            return None
        first, _, second, third, hour, rest, half, zone = found.groups()
        if len(first) == 4 and first.isdigit():
            year, month, day = first, second, third
        elif first.isalpha() or (order == "mdy" and second.isdigit()):
            month, day, year = first, second, third
        else:
            day, month, year = first, second, third
        if len(year) != 4 or bool(zone) != (self.kind == "instant") or (half and int(hour) > 12):
            return None
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
        offset = "" if not zone else "Z" if zone.isalpha() else zone
        try:
            return datetime.fromisoformat(
                f"{year}-{int(_MONTHS.get(month, month)):02}-{int(day):02}"
                f"T{hours:02}{rest or ''}{offset}"
            )
        except ValueError:
            return None


def infer_type(texts: Iterable[str], decimal: str = "", order: str = "") -> ColumnType:
    """The one type that reads every text in one way, or else text.

    `decimal` and `order` settle only what the column itself leaves open.

    >>> [infer_type(c).kind for c in (["4,2"], ["00417"], ["1,234"], ["01/02/2024"], ["7", "-"])]
    ['number', 'text', 'text', 'text', 'integer']
    """
    texts = [text for text in dict.fromkeys(texts) if text.lower() not in _BLANKS]
    if not texts:
        return ColumnType()
    if amount := _AMOUNT.fullmatch(texts[0]):
        unit = _unit(amount)
        # A price has no thousandths, so the comma of $1,299 groups digits.
        decimal = decimal or ("." if amount[2] in ("$", "£", "¥") and "," in "".join(texts) else "")
        if unit or not _are_labels(texts):
            kinds = ["number"] if unit else ["integer", "number"]
            offers = {d: [ColumnType(kind, unit, decimal=d) for kind in kinds] for d in DECIMALS}
            if chosen := _choose(offers, texts, decimal):
                return chosen
    offers = {o: [ColumnType(kind, order=o) for kind in ("date", "instant")] for o in ORDERS}
    return _choose(offers, texts, order) or ColumnType()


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
        return ColumnType(first.kind, first.unit)
    return fits[hint][0] if hint else None


def _fitting(
    kinds: list[ColumnType], texts: list[str]
) -> Iterator[tuple[ColumnType, dict[str, Any]]]:
    for kind in kinds:
        try:
            yield kind, kind.read(texts)
        except ValueError:
            continue


def _unit(amount: re.Match[str]) -> str:
    return (amount[2] or "") + (amount[5] or "")


def _are_labels(texts: list[str]) -> bool:
    """Whether digits name things, as telephone numbers, ISBNs and versions 3.9 and 3.10 do."""
    if all(re.fullmatch(r"\+?[\d ]{10,}", text) for text in texts):
        return True
    fractions = {found[1] for text in texts if (found := re.fullmatch(r"\d+\.(\d\d?)", text))}
    return any(len(f) == 1 for f in fractions) and any(f[1:] == "0" for f in fractions)
