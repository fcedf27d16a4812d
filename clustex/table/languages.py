"""The words of dates and of large numbers in the main languages, from babel's locale data."""

import re
from dataclasses import dataclass
from functools import cache

_LANGUAGES = (
    "en ar bg cs da de el es fi fr he hi hu id it ja ko nb nl pl pt pt_PT ro ru sk sv tr uk zh"
).split()
# In the others a short form has a rival meaning: Czech "mil." is a million, Turkish B a thousand.
_SCALE_LANGUAGES = "en de es fr it ja ko nl pl pt ru uk zh zh_Hant".split()
_WORD = re.compile(r"[^\d\s\-/.,()']+")
# Ordinal endings, and words that pages put into dates but the locale data does not.
_LINKS = {
    "en": "st nd rd th of the at", "de": "um uhr den", "es": "del a las º", "fr": "er le à",
    "it": "alle ore º °", "nl": "om uur", "pl": "r roku o godz", "pt": "às º", "ru": "года в",
    "uk": "року о", "da": "kl", "nb": "kl", "sv": "kl den", "fi": "klo",
}  # fmt: skip


@dataclass(frozen=True)
class DateWords:
    """One language's words, in lower case."""

    months: dict[str, int]
    others: frozenset[str]  # weekdays and linking words, which add nothing to a whole date

    def month(self, names: tuple[str, ...]) -> int | None:
        """The one month among a date's words, if the rest add nothing."""
        # In "mar. 6 oct." the first word is Tuesday; in "6 mar." it is March.
        telling = [name for name in names if name not in self.others]
        telling = telling or [name for name in names if name in self.months][-1:]
        return self.months.get(telling[0]) if len(telling) == 1 else None


def words(text: str) -> list[str]:
    """The parts of a date that are neither digits nor separators."""
    return _WORD.findall(text)


@cache
def date_words() -> list[DateWords]:
    """Each language's words, English first."""
    return [_date_words(language) for language in _LANGUAGES]


def _date_words(language: str) -> DateWords:
    from babel import Locale

    locale = Locale.parse(language)
    meanings: dict[str, set[int]] = {}
    others = set(_LINKS.get(language[:2], "").split())
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                if not any(map(str.isdigit, name)):  # 10月 is read as digits
                    for spelling in _spellings(name):
                        meanings.setdefault(spelling, set()).add(number)
            for name in locale.days[context][width].values():
                others.update(_spellings(name))
    for pattern in (locale.date_formats["full"], locale.date_formats["long"]):
        others.update(words(re.sub(r"%\(\w+\)s", " ", pattern.format).lower()))
    months = {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}
    return DateWords(months, frozenset(others))


def _spellings(name: str) -> list[str]:
    """A name's words, whole and cut short as in "Sept" and "Thurs"."""
    return [
        word[:length]
        for word in words(name.lower())
        for length in range(min(3, len(word)), len(word) + 1)
    ]


@cache
def scales() -> dict[str, int]:
    """What the words after a shortened number, such as k, Mio and 万, multiply it by."""
    from babel import Locale

    meanings: dict[str, set[int]] = {}
    for language in _SCALE_LANGUAGES:
        for by_plural in Locale.parse(language).compact_decimal_formats.values():
            for patterns in by_plural.values():
                for size, pattern in patterns.items():
                    found = re.fullmatch(r"0\s?([^\W\d]+)(?:'\.')?", pattern.pattern)
                    # Languages disagree about the names above a thousand million.
                    if found and int(size) <= 10**9:
                        meanings.setdefault(found[1], set()).add(int(size))
    known = {word: min(sizes) for word, sizes in meanings.items() if len(sizes) == 1}
    # Most words of one or two Latin letters are units too, as "mi" is.
    known = {word: size for word, size in known.items() if len(word) > 2 or not word.isascii()}
    return known | {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "bn": 10**9}
