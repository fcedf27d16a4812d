"""Reading one whole date: a day, a month and a year of four digits."""

import re
from datetime import datetime
from functools import lru_cache

from clustex.table.languages import date_words, words

_TIME = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))(\d\d?)[:h](\d\d(?::\d\d(?:\.\d+)?)?)"
    r"(?: ?([ap])\.?m\b\.?)?(?: ?(z\b|utc\b|gmt\b|[-+]\d\d:?\d\d))?"
)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DIGITS_ALONE = re.compile(r"[ ,]*\d+([-/. ]) ?\d+\1 ?\d+[-. ,]*")
_LONGEST = 80


def read_date(text: str, order: str) -> datetime | None:
    """The date, with its time and zone if it has them. `order` is for a month in digits.

    >>> read_date("6 de outubro de 2015", "mdy"), read_date("3 May 21", "dmy")
    (datetime.datetime(2015, 10, 6, 0, 0), None)
    """
    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    text, clock = text.lower(), "00"
    if time := _TIME.search(text):
        hour, rest, half, zone = int(time[1]), time[2], time[3], time[4] or ""
        if half and hour > 12:
            return None
        if half:
            hour = hour % 12 + (12 if half == "p" else 0)
        clock = f"{hour:02}:{rest}{'Z' if zone.isalpha() else zone}"
        text = f"{text[: time.start()]} {text[time.end() :]}"
    if (found := _day(text, order)) is None:
        return None
    year, month, day = found
    try:
        return datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{clock}")
    except ValueError:
        return None


def _day(text: str, order: str) -> tuple[int, int, int] | None:
    """Year, month and day."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) not in (2, 3) or sorted(map(len, numbers))[-2:] not in ([1, 4], [2, 4]):
        return None
    names = tuple(words(text))
    if len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        month = _month(names)
        return (int(year), month, int(day)) if month else None
    if not (_add_nothing(names) if names else _DIGITS_ALONE.fullmatch(text)):
        return None
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4:
        return first, second, third
    if len(numbers[2]) != 4:
        return None
    return (third, first, second) if order == "mdy" else (third, second, first)


@lru_cache(maxsize=4096)
def _month(names: tuple[str, ...]) -> int | None:
    """The month that these words name in English, or else in every language that knows them."""
    english, *others = (language.month(names) for language in date_words())
    found = set(others) - {None}
    return english or (found.pop() if len(found) == 1 else None)


@lru_cache(maxsize=4096)
def _add_nothing(names: tuple[str, ...]) -> bool:
    """Whether these are one language's weekdays and linking words, and none may be a month."""
    known = any(language.others.issuperset(names) for language in date_words())
    return known and not any(names[0] in language.months for language in date_words())


def names_month(text: str) -> bool:
    """Whether these words, such as "May" or "de outubro", would make a number before them a day."""
    return _month(tuple(words(text.lower()))) is not None
