"""Titles as words, spelt alike across shops, with the units that the pages themselves reveal."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from sys import intern

Words = tuple[str, ...]

BREAK = "|"  # stands for any punctuation that ends a phrase
# A few pages cannot teach everyday words, so these are given. The rest are learnt.
EDITIONS = ("lite", "mark", "max", "mini", "plus", "pro", "ultra")
CONNECTIVES = {"by", "for", "from", "in", "with"}
REMARKS = CONNECTIVES | {
    "black", "blue", "gold", "gray", "green", "grey", "pink", "red", "silver", "white",
    "body", "bundle", "kit", "new", "refurbished", "used",
}  # fmt: skip
_COMMON_UNITS = {"g", "kg", "l", "cl", "ml", "oz", "mm", "cm", "inch", "gb", "tb", "mp", "ghz"}
_SPELLINGS = {"": BREAK, "litre": "l", "liter": "l"}
_SPELLINGS |= {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7"}
_ARTICLES = {"the", "and", "of"}
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character is a word
_REWRITES = [
    (re.compile(r"(?<=\d) ?(?:\"|''|”|′′)"), "inch "),
    (re.compile(r"(?<=\w)\+(?!\w)"), " plus "),
    (re.compile(r"(?<=\d),(?=\d\d?(?!\d))"), "."),
    (re.compile(r"(\d[a-z]?) ?(iii?|iv|vii?)\b"), r"\1 mark \2"),
    (re.compile(r"(?<![a-z]{2})m(?:ar)?k\.? ?(iii?|iv|vi{0,2}|\d)\b"), r" mark \1"),
    (re.compile(r"mark v\b"), "mark 5"),
    (re.compile(r"[,:(-]? ?\bvol(?:ume)?\.? ?(?=\d)"), " volume "),
    (re.compile("[\u0300-\u036f'’]"), ""),
]
# One quick search spares most texts all of the above.
_may_need_rewriting = re.compile("[\"'’”′+\u0300-\u036f]|,\\d|ii|iv\\b|vi\\b|mk|mark|vol").search
_WORD = re.compile(
    rf"([{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff]|(?<=\d)\.(?=\d))+)"
    r"|[|,;:()\[\]>+•·»–—]| [-/] "
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?").fullmatch
_QUANTITY = re.compile(r"(\d+(?:\.\d+)?)([^\W\d]*)").fullmatch
_MEASURED = re.compile(r"[\d.,]+ ([^\W\d]+)").fullmatch
_GLUED = re.compile(r"(.*\d)([^\W\d]{6,})").fullmatch
_LONGEST_JOIN = 5
_remembered = lru_cache(maxsize=2**18)
numbers = re.compile(r"\d+").findall


def split(text: str) -> Words:
    """Lower-case words without accents or articles.

    >>> split('The Café S8+ (5,8") DSC-W30 MkII')
    ('cafe', 's8', 'plus', '|', '5.8inch', '|', 'dsc', 'w30', 'mark', '2')
    """
    if _NUMBER(text):
        return (text,)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", re.sub("[®™©]", "", text))
    text = text.casefold()
    if _may_need_rewriting(text):
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
    # One copy of each word keeps a large set's tables within the processor's cache for longer.
    return tuple([intern(_SPELLINGS.get(w, w)) for w in _WORD.findall(text) if w not in _ARTICLES])


@_remembered
def is_plain(word: str) -> bool:
    """Whether a word has no digit."""
    return word.isalpha() or not numbers(word)


@_remembered
def is_code(word: str) -> bool:
    """Whether a word could identify a model by itself.

    >>> is_code("7d"), is_code("3310"), is_code("7"), is_code("eos")
    (True, True, False, False)
    """
    return not is_plain(word) and not (len(word) < 3 and word.isdigit())


@_remembered
def is_long_code(word: str) -> bool:
    """Whether a word is as particular as a part number.

    >>> is_long_code("d800"), is_long_code("vw22atl"), is_long_code("d80"), is_long_code("2017")
    (True, True, False, False)
    """
    if len(word) < 4 or word.isalpha():
        return False
    digits = sum(map(str.isdigit, word))
    return digits == 3 if len(word) == 4 else digits >= 2


@_remembered
def shape(word: str) -> str:
    """A code's pattern of letters and digits.

    >>> shape("3320m"), shape("ux31a")
    ('0a', 'a0a')
    """
    return re.sub(r"\d+", "0", re.sub(r"\D+", "a", word))


def quantity(word: str) -> tuple[float, str] | None:
    """A word's number and the letters after it, if that is all it has.

    >>> quantity("64gb"), quantity("5.5"), quantity("d40")
    ((64.0, 'gb'), (5.5, ''), None)
    """
    match = _QUANTITY(word)
    return (float(match[1]), match[2]) if match else None


def learn_units(titles: Iterable[Words], values: Iterable[str]) -> frozenset[str]:
    """Words that mostly follow a number, in titles that have another number to name the model.

    The letters that end a model, as in 8440p, never stand apart in a title or a table's value,
    and the number in "Windows 7 Pro" always follows the same word.
    """
    uses: Counter[str] = Counter()
    measuring: Counter[str] = Counter()
    before: dict[str, Counter[str]] = defaultdict(Counter)
    seen_apart = {match[1].casefold() for match in map(_MEASURED, values) if match}
    for title in titles:
        uses.update(title)
        numbered = [at for at, word in enumerate(title) if not word.isalpha() and word != BREAK]
        coded = any(title[at][0].isalpha() for at in numbered)
        for at in numbered:
            if match := _QUANTITY(title[at]):
                if unit := match[2]:
                    uses[unit] += 1
                elif at + 1 < len(title):
                    unit = title[at + 1]
                decimal = "." in match[1]
                measuring[unit] += coded or decimal or at > numbered[0]
                before[unit][title[at - 1]] += at > 0 and title[at - 1].isalpha()
                if decimal or not match[2]:
                    seen_apart.add(unit)
    return frozenset(_COMMON_UNITS).union(
        unit
        for unit in seen_apart
        if unit.isalpha()
        and len(unit) > 1
        and measuring[unit] > max(1, 0.6 * uses[unit])
        and max(before[unit].values()) < 0.7 * uses[unit]
    )


def respell(titles: Sequence[Words], units: frozenset[str]) -> list[Words]:
    """Join numbers to their units, and spell "D 90" and "D90" one way where both occur.

    >>> respell([("d", "90", "12", "mp"), ("d90",)], frozenset({"mp"}))
    [('d90', '12mp'), ('d90',)]
    """
    titles = [title if units.isdisjoint(title) else _join_units(title, units) for title in titles]
    whole = Counter(word for title in titles for word in title)
    beginnings = {word[:end] for word in whole for end in range(1, min(len(word), 20))}
    joins = [_joins(title, whole, beginnings) for title in titles]
    parted = Counter(
        title[start:end]
        for title, found in zip(titles, joins, strict=True)
        for start, end in found.items()
    )
    apart: dict[str, Words] = {}
    for count, form in sorted((count, form) for form, count in parted.items()):
        word = "".join(form)
        # "iphone 7" may stay apart; "d 90" is one code however it is most often written.
        if count > whole[word] and form[0].isalpha() and (word.isalpha() or len(form[0]) > 2):
            apart[word] = form
    for word in whole:
        if (glued := _GLUED(word)) and whole[glued[2]] > whole[word]:
            apart[word] = glued.groups()
    respelt = []
    for title, found in zip(titles, joins, strict=True):
        if found or not apart.keys().isdisjoint(title):
            words: list[str] = []
            start = 0
            while start < len(title):
                word = "".join(title[start : (start := found.get(start, start + 1))])
                words.extend(apart.get(word, (word,)))
            title = tuple(words)
        respelt.append(title)
    return respelt


def _join_units(title: Words, units: frozenset[str]) -> Words:
    words = [title[0]]
    for word in title[1:]:
        if word in units and _NUMBER(words[-1]):
            words[-1] += word
        else:
            words.append(word)
    return tuple(words)


def _joins(title: Words, whole: Counter[str], beginnings: set[str]) -> dict[int, int]:
    """The starts and ends of the stretches that some title writes as one word."""
    found = {}
    for start, joined in enumerate(title):
        end = start + 1
        while joined in beginnings and end < len(title) and end - start < _LONGEST_JOIN:
            if joined[-1].isdigit() and title[end][0].isdigit():
                break
            joined += title[end]
            end += 1
            if joined in whole:
                found[start] = end
    return found
