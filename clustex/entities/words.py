"""Titles as words, spelt alike across shops."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from sys import intern

Words = tuple[str, ...]

BREAK = "|"  # stands for any punctuation that ends a phrase
LONGEST_TITLE = 500  # characters that are read
_SPELLINGS = {"": BREAK, "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "mk": "mark"}
_SPELLINGS |= {"litre": "l", "liter": "l"}
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese: each character is a word
# Each pattern opens with a character and then looks behind it, which is several times as fast.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r'"(?:(?<=\d")|(?<=\d "))', " inch "),
        (r"\+(?<=\w\+)(?![\w+])", " plus "),
        (r",(?<=\d,)(?=\d{3}(?!\d))", ""),  # 1,000
        (r",(?<=\d,)(?=\d\d?(?!\d))", "."),  # 1,5
        (r"m(?<![a-z]{2}m)(?:ar)?k\.? ?(iii?|iv|vii?|\d)\b", r" mark \1"),  # MkII
        (r"i(?:(?<=\di)|(?<=\d[a-hj-z ]i)|(?<=\d[a-hj-z] i))(ii?|v)\b", r" mark i\1"),  # RX100 III
        (r"\.(\d*[1-9])0+(?!\d)", r".\1"),  # 5.80
        (r"\.(?<=\d\.)0+(?![\d.])", ""),  # 18.0
        (r"-(?:(?<=[a-z]-)(?<![\w-].-)|(?<=[a-z]{2}-)(?<![\w-]..-))(?=\d)", ""),  # W-30, WX-30
        (r"-(?<=[a-z]{3}-)(?<![\w-]...-)(?=\d)", ""),  # NEX-3
    ]
]
_has_times = re.compile(r"x ?\d").search
_TIMES = re.compile(r"\b(\d+) ?x ?(?=\d)")
_MULTIPACK = re.compile(r"\b(\d+) ?x ?(?=[\d.]+ ?(?:k?g|[mc]?l|oz)\b)")
_PLAIN = str.maketrans("”×", '"x', "’" + "".join(map(chr, range(0x300, 0x370))))  # accents go
_WORD = re.compile(
    rf"([{_UNSPACED}+$£€¥₹%]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff]|(?<=\d)\.(?=\d))+)"
    r"|[|,;:()\[\]>•·»–—]| [-/] "
)
_RUNS = re.compile(r"[\d.]+|[^\d.]+").findall
_METRIC = {"kg": (1000, "g"), "l": (1000, "ml"), "cl": (10, "ml"), "tb": (1000, "gb")}
_MEASURE = re.compile(rf"([0-9]{{1,6}}(?:\.[0-9]+)?)({'|'.join(_METRIC)})").fullmatch
_SYMBOLS = {*_METRIC, "g", "ml", "gb", "inch", "mm", "cm", "oz", "hz", "ghz", "mp"}
_NUMBER = re.compile(r"\d+(?:\.\d+)?").fullmatch
_QUANTITY = re.compile(r"(\d+(?:\.\d+)?)([^\W\d]*)").fullmatch
_MEASURED = re.compile(r"[\d.,]+ ([^\W\d]+)").fullmatch
_LONGEST_JOIN = 5
_LONGEST_CODE = 24


def has_word(title: str) -> bool:
    return any(map(str.isalnum, title[:LONGEST_TITLE]))


def split(text: str) -> Words:
    """Lower-case words without accents.

    >>> split('Café S8+ (5,80") DSC-W30 MkII')
    ('cafe', 's8', 'plus', '|', '5.8', 'inch', '|', 'dsc', 'w30', 'mark', '2')
    >>> split("NEX-5 III"), split("4x415g")
    (('nex5', 'mark', '3'), ('4', 'pack', '415g'))
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKD", re.sub("[®™©]", "", text))
        text = text.replace("′′", '"').translate(_PLAIN)
    text = text.casefold().replace("''", '"').replace("'", "")
    for pattern, replacement in _REWRITES:
        if pattern.search(text):
            text = pattern.sub(replacement, text)
    if _has_times(text):
        text = _TIMES.sub(r"\1 x ", _MULTIPACK.sub(r"\1 pack ", text))
    return tuple([intern(_SPELLINGS.get(word, word)) for word in _WORD.findall(text)])


def parts(word: str) -> Iterator[str]:
    """What another title may write for a word with digits: a stretch of it, or another unit.

    >>> sorted(set(parts("d40xs"))), sorted(set(parts("1.5l")))
    (['40', '40x', '40xs', 'd40', 'd40x'], ['1.5', '1500ml'])
    """
    if measure := _MEASURE(word):
        factor, unit = _METRIC[measure[2]]
        yield f"{float(measure[1]) * factor:g}{unit}"
    if len(word) > _LONGEST_CODE:
        return
    # A number is never cut: 350 is no part of 3500.
    cuts = [0]
    for run in _RUNS(word):
        end = cuts[-1] + len(run)
        cuts += range(cuts[-1] + 1, end + 1) if run.isalpha() else [end]
    for at, start in enumerate(cuts):
        for end in cuts[at + 1 :]:
            if end - start < len(word) and not word[start:end].isalpha():
                yield word[start:end]


def part_likeness(part: str, word: str) -> float:
    """How well one of a word's `parts` stands for it. A letter after a short code makes another.

    >>> part_likeness("d40", "d40x"), part_likeness("1740", "l1740")
    (0.1, 1)
    """
    start = word.find(part)
    added = len(word) - start - len(part)
    if start < 0 or not added:
        return 1
    return min(max((len(part) + min(added, 3) - 5) / 4, 0.1), 1)


def respell(titles: Sequence[Words], units: set[str]) -> list[Words]:
    """Spell "D 90" and "D90" one way where both occur.

    >>> respell([("d", "90", "power", "shot"), ("d90", "powershot")], set())
    [('d90', 'powershot'), ('d90', 'powershot')]
    """
    titles = [title if units.isdisjoint(title) else _join_units(title, units) for title in titles]
    whole = Counter(chain.from_iterable(titles))
    # Some shops drop the decimal point: "21 1mp".
    decimals = {tuple(word.split(".")): word for word in whole if word.count(".") == 1}
    decimals = {form: word for form, word in decimals.items() if not form[1].isdigit()}
    titles = [_join_decimals(title, decimals) for title in titles]
    beginnings = {word[:end] for word in whole for end in range(1, min(len(word), _LONGEST_CODE))}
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
        wordy = word.isalpha() or any(part.isalpha() and len(part) > 3 for part in form)
        if count > whole[word] * (1 if wordy else 8):
            apart[word] = form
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


def learn_units(titles: Sequence[Words], values: Iterable[str]) -> set[str]:
    """Words that mostly follow a number, and are seen both attached to one and apart.

    The letters that end a model, as in 8440p, never stand apart or follow a decimal, and the
    number in "Windows 7 Pro" always follows the same word.

    >>> "mp" in learn_units([("d40", "6", "mp"), ("d90", "12mp"), ("7d", "18mp")], [])
    True
    """
    uses = Counter(chain.from_iterable(titles))
    seen_apart = {match[1].casefold() for match in map(_MEASURED, values) if match}
    before: dict[str, Counter[str]] = defaultdict(Counter)
    quantities = {word: match.groups() for word in uses if (match := _QUANTITY(word))}
    for title in titles:
        for place, word in enumerate(title):
            if word in quantities:
                number, unit = quantities[word]
                if not unit or "." in number:
                    seen_apart.add(unit := unit or "".join(title[place + 1 : place + 2]))
                before[unit][title[place - 1] if place else ""] += 1
    for word, (_, unit) in quantities.items():
        uses[unit] += uses[word]
    attached = {unit for _, unit in quantities.values()}
    return _SYMBOLS.union(
        unit
        for unit in seen_apart & attached
        if unit.isalpha()
        and len(unit) > 1
        and before[unit].total() > max(1, 0.7 * uses[unit])
        and max(before[unit].values()) < 0.7 * uses[unit]
    )


def is_measure(word: str, units: set[str]) -> bool:
    match = _QUANTITY(word)
    return match is not None and (match[2] in units or "." in match[1])


def _join_decimals(title: Words, decimals: dict[Words, str]) -> Words:
    if decimals.keys().isdisjoint(pairwise(title)):
        return title
    words = [title[0]]
    for word in title[1:]:
        if (words[-1], word) in decimals:
            words[-1] = decimals[words[-1], word]
        else:
            words.append(word)
    return tuple(words)


def _join_units(title: Words, units: set[str]) -> Words:
    words = [title[0]]
    for word in title[1:]:
        if word in units and _NUMBER(words[-1]):
            words[-1] = intern(words[-1] + word)
        else:
            words.append(word)
    return tuple(words)


def _joins(title: Words, whole: Counter[str], beginnings: set[str]) -> dict[int, int]:
    """The starts and ends of the stretches that some title writes as one word."""
    found = {}
    for start, joined in enumerate(title):
        end = start + 1
        while joined in beginnings and end < len(title) and end - start < _LONGEST_JOIN:
            # Two numbers side by side are one only in a long part number.
            numbers = joined[-1].isdigit() and title[end][0].isdigit()
            joined += title[end]
            end += 1
            if joined in whole and (len(joined) > 6 or not numbers):
                found[start] = end
    return found
