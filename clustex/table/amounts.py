"""Reading one number, with its sign, currency, scale and unit."""

import re
from decimal import Decimal
from typing import NamedTuple

from clustex.page.patterns import CURRENCY
from clustex.table.languages import scales

# Amid other text these could be anything, but not beside a whole column's numbers.
_CODES = (
    "AED|ARS|AUD|BRL|CAD|CNY|CZK|DKK|HKD|HUF|IDR|ILS|INR|JPY|KRW|MXN|NOK|NZD|PLN|RON"
    "|RUB|SEK|SGD|THB|TRY|UAH|ZAR"
)
_CURRENCY = rf"[A-Z]{{1,2}} ?\$|(?:kr|R[ps]|руб)\.|{CURRENCY}|[₠-₿]|Rs|{_CODES}"
_AMOUNT = re.compile(
    rf"([-+−]?)(?:({_CURRENCY}) ?)?([-+−]?)([\d.,](?:[\d.,'’ ]*\d)?)"
    r"((?:\D|(?:(?<=m)|(?<=ft)|(?<=in))[23]\b){0,30})"  # the only digit in a unit is that of m2
)
_DIGITS = {
    point: re.compile(
        rf"(0|(?!0)(?:\d+|\d{{1,3}}([{group}'’ ])\d{{3}}(?:\2\d{{3}})*|\d\d?(?:[{group}]\d\d)+"
        rf"[{group}]\d{{3}})|(?=\.))(?:[{point}](\d+))?"
    )
    for point, group in (".,", ",.")
}
_MONEY = re.compile(rf"{_CURRENCY}|%")
_UNIT_SIGN = re.compile(rf"""[%‰°℃℉₠-₿"″′'/㎀-㏟]|{CURRENCY}""")
_SCALE = re.compile(r"( ?)([万萬億亿千천만억]|[^\W\d_]+\b\.?)(.*)")
_MOST_DIGITS = 15  # beyond these a float or a spreadsheet would lose some


class Amount(NamedTuple):
    sign: str
    digits: str
    before: str  # a currency
    after: str  # as written, with the space before it
    scale: int = 1

    @property
    def unit(self) -> str:
        return (self.before + self.after).strip()

    @property
    def is_money(self) -> bool:
        """Prices and percentages are fractions by nature, even where a page shows whole ones."""
        return bool(self.before or _MONEY.fullmatch(self.unit))

    def scaled(self) -> "Amount":
        """The same, with a leading k, M, Mio. or the like taken out of the unit.

        >>> read_amount("1.2M views").scaled()[3:], read_amount("3 km").scaled()[3:]
        ((' views', 1000000), (' km', 1))
        """
        if not (found := _SCALE.fullmatch(self.after)):
            return self
        space, word, rest = found[1], found[2].removesuffix("."), found[3]
        # Set apart, a capital is more often kelvins or part of a name.
        if word not in scales() or (space and word in ("K", "B") and not self.before):
            return self
        return self._replace(after=rest, scale=scales()[word])

    def value(self, decimal: str) -> Decimal | None:
        """The number, if its digits can be read with this decimal mark."""
        if not (digits := _DIGITS[decimal].fullmatch(self.digits)):
            return None
        whole, fraction = re.sub(r"\D", "", digits[1]), digits[3] or ""
        value = Decimal(f"{self.sign}{whole}.{fraction}e{len(str(self.scale)) - 1}")
        return value if value.adjusted() < _MOST_DIGITS else None


def read_amount(text: str) -> Amount | None:
    """The parts of a number with a unit of up to three words.

    >>> read_amount("-20 °C"), read_amount("12 Main Street")
    (Amount(sign='-', digits='20', before='', after=' °C', scale=1), None)
    """
    if not (found := _AMOUNT.fullmatch(text)) or (found[1] and found[3]):
        return None
    if found[5]:
        first, *others = found[5].split() or [""]
        is_unit = first[:1].isalpha() or _UNIT_SIGN.match(first)
        is_name = any(word.istitle() and len(word) > 2 for word in others) and first.isalpha()
        if not is_unit or len(others) > 2 or (is_name and first.removesuffix(".") not in scales()):
            return None
    sign = "-" if found[1] + found[3] in ("-", "−") else ""
    return Amount(sign, found[4], found[2] or "", found[5])


def same_unit(one: str, other: str) -> bool:
    """Whether two units differ at most as a word's singular and plural do.

    >>> [same_unit(*pair) for pair in [("reply", "replies"), ("kW", "kWh"), ("Mbit", "Mbit/s")]]
    [True, False, False]
    """
    if one == other:
        return True
    these, those = one.split(), other.split()
    return len(these) == len(those) and all(map(_same_word, these, those))


def _same_word(one: str, other: str) -> bool:
    shorter, longer = sorted((len(one), len(other)))
    stem = max(3, shorter - 1, longer - 3)
    are_words = (one + other).isalpha() and (one[1:] + other[1:]).islower()
    return one == other or (are_words and one[:stem] == other[:stem])
