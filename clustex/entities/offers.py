"""Offers as arrays: the words of their titles, and what their tables state."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from math import log
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from clustex.entities.arrays import best, from_rows, matrix
from clustex.entities.documents import Document
from clustex.entities.words import (
    BREAK,
    LONGEST_TITLE,
    is_measure,
    learn_units,
    part_likeness,
    parts,
    respell,
    split,
)
from clustex.template.kinds import has_digit

_ONE_UNIT = {"#kg": "#g", "#l": "#ml", "#cl": "#ml", "#tb": "#gb"}
_COUNTS = ("#pack", "mark#", f"#{BREAK}")  # "6 pack", "Mark 2", and a number that ends a phrase
_LONGEST_VALUE = 60
_DIGITS = re.compile(r"[\d.]+")
_LETTERS = re.compile(r"[^\d.#]+")
_FOUR_DIGITS = re.compile(r"\D*([0-9]{4,9})\D*").fullmatch
_IS_CODE = re.compile(r"[a-z]+\d{3,}\w*|\d{4,}[a-z]").fullmatch
_LONG_NUMBER = re.compile(r"(?:[0-9][ -]?){9,14}").fullmatch
_names_bar_code = re.compile(r"(?<![a-z])(ean|upc|gtin|isbn|bar.?code)(?![a-z])", re.I).search
_PRICE = re.compile(r"\d[\d.,]{0,12}").search


def numbering() -> defaultdict[Any, int]:
    """A dict that gives each new key the next number."""
    return defaultdict(count().__next__)


class Offers:
    """`offer`, `word`, `place` and the like have an entry for each distinct word of each title.

    Word 0 is punctuation or a title's edge, and has no entries.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self.size = len(documents)
        sites = numbering()
        sites[""]
        self.site = np.array([sites[d.site] for d in documents])  # 0 if unknown
        self._read_titles(documents)
        self._relate_words()
        self._find_slots()
        self._read_tables(documents)

    def _read_titles(self, documents: Sequence[Document]) -> None:
        titles = [split(d.title[:LONGEST_TITLE]) for d in documents]
        self._units = learn_units(titles, {text for d in documents for text in d.table.values()})
        titles = respell(titles, self._units)
        ids = numbering()
        ids[BREAK]
        flat = np.array([ids[word] for title in titles for word in (BREAK, *title)] + [0], np.int32)
        self._ids = {str(word): number for word, number in ids.items()}
        self.vocabulary = list(self._ids)
        self.shape = self.size, len(ids)
        lengths = np.array([len(title) + 1 for title in titles])
        owners = np.repeat(np.arange(self.size, dtype=np.int32), lengths)
        spots = np.flatnonzero(flat)
        keys = owners[spots].astype(np.int64) * len(ids) + flat[spots]
        spots = spots[np.sort(np.unique(keys, return_index=True)[1])]
        self.offer, self.word = owners[spots], flat[spots]
        self.before, self.after = flat[spots - 1], flat[spots + 1]
        self.length = np.bincount(self.offer, minlength=self.size)
        self.first = np.cumsum(self.length) - self.length  # each offer's first entry
        self.place = (np.arange(len(spots)) - self.first[self.offer]).astype(np.int32)
        self.words = matrix(1, self.offer, self.word, self.shape)

    def _relate_words(self) -> None:
        """Each word's make-up, and the other words inside it."""
        words = self.vocabulary
        self.letters = np.array([sum(map(str.isalpha, word)) for word in words], np.float32)
        self.digits = np.array([sum(map(str.isdigit, word)) for word in words], np.float32)
        self.measure = np.array([is_measure(word, self._units) for word in words])
        self.of = self._ids.get("of", -1)
        self.prefix = np.array([len(_DIGITS.split(word)[0]) for word in words])  # in characters
        self.long_number = np.array([int(m[1]) if (m := _FOUR_DIGITS(w)) else 0 for w in words])
        self.long_number *= ~self.measure & (self.letters > 0)
        self.core = np.zeros(len(words), np.int32)  # the longest other word inside it
        self.core_likeness = np.zeros(len(words), np.float32)
        inside = []
        for whole in np.flatnonzero(self.digits * self.letters).tolist():
            if found := [part for part in parts(words[whole]) if part in self._ids]:
                alike = {
                    part: 1 if self.measure[whole] else part_likeness(part, words[whole])
                    for part in found
                }
                core = max(alike, key=len)
                self.core[whole], self.core_likeness[whole] = self._ids[core], alike[core]
                inside += [(value, whole, self._ids[part]) for part, value in alike.items()]
        likeness, wholes, inner = np.array(inside).reshape(-1, 3).T
        self.parts = (self.words @ matrix(likeness, wholes, inner, (len(words),) * 2)).minimum(1)

    def _find_slots(self) -> None:
        """Words that fill one slot are rivals: 24 and 32 in "# pack", or d40 and d90 in "d#"."""
        words, slots = self.vocabulary, numbering()
        masks = self.masks = [_DIGITS.sub("#", word) for word in words]
        self.runs = np.array([len(_LETTERS.sub("a", mask)) for mask in masks], np.float32)
        own = np.array([slots[_ONE_UNIT.get(mask, mask)] for mask in masks], np.int32)
        self.pattern = np.array(
            [slots[_LETTERS.sub("a", m), len(w)] for m, w in zip(masks, words, strict=True)],
            np.int32,
        )
        self.pack_slot, self.mark_slot, self.last_slot = (slots[s] for s in _COUNTS)
        as_unit = np.array([slots[f"#{word}"] for word in words], np.int32)
        as_series = np.array([slots[f"{word}#"] for word in words], np.int32)
        bare = (self.letters[self.word] == 0) & (self.digits[self.word] > 0)
        plain = self.digits[self.word] == 0
        self.slot = np.where(bare, as_unit[self.after], own[self.word])
        self.position = np.where(plain, len(slots) + self.before, as_series[self.before])

    def _read_tables(self, documents: Sequence[Document]) -> None:
        """The title words that tables mention, their numbers, and the bar codes and prices."""
        cells, slots, facts, codes = numbering(), numbering(), numbering(), numbering()
        rows = [[cells[cell] for cell in sorted(d.table.items())] for d in documents]
        has = from_rows(rows, len(cells))
        prices = np.zeros(len(cells), np.float32)
        mentions: list[tuple[int, int]] = []
        stated: list[tuple[int, int]] = []
        bar_codes: list[tuple[int, int]] = []
        for (caption, text), cell in cells.items():
            if "price" in caption.lower():
                prices[cell] = _log_price(text)
            elif len(text) <= _LONGEST_VALUE:
                words = (text.lstrip("0"),) if text.isdigit() else split(text)
                known = map(self._ids.get, ("".join(words), text, *words))
                mentions += [(cell, word) for word in known if word]
                if code := bar_code(caption, text):
                    bar_codes.append((cell, codes[code]))
                    continue
                for word in filter(has_digit, words):
                    slot = slots[caption.casefold(), _DIGITS.sub("#", word)]
                    stated.append((cell, facts[slot, word]))

        def of_offers(found: list[tuple[int, int]], width: int) -> csr_array:
            cell, column = np.array(found, int).reshape(-1, 2).T
            return (has @ matrix(1, cell, column, (len(cells), width))).sign()

        self.price = best(self.size, has.tocoo().row, prices[has.indices])  # its logarithm, or 0
        self.mentions = of_offers(mentions, self.shape[1])
        self.bar_codes = of_offers(bar_codes, len(codes) + 1)
        # A fact is a number under a caption. One that a single offer states may be a stock number.
        table = of_offers(stated, len(facts) + 1)
        self.facts = csr_array(table.multiply(table.sum(axis=0) > 1))
        self.facts.eliminate_zeros()
        slot_of = from_rows([*([slot] for slot, _ in facts), []], len(slots) + 1)
        self.fact_slots = self.facts @ slot_of
        # Which facts, and so which slots, hold a code such as a processor's.
        self.coded_facts = np.array([*(bool(_IS_CODE(word)) for _, word in facts), 0], np.float32)
        self.coded_slots = np.sign(self.coded_facts @ slot_of)


def _log_price(text: str) -> float:
    if not (match := _PRICE(text)):
        return 0
    whole = re.sub(r"[.,]\d\d?$", "", match[0].rstrip(".,"))
    return log(2 + int(re.sub(r"\D", "", whole)))


def bar_code(caption: str, text: str) -> int:
    """The value as a UPC, EAN or ISBN, if its caption or its check digit says so; else 0.

    >>> bar_code("ISBN-13", "978-0-306-40615-8"), bar_code("Nr.", "9780306406157")
    (9780306406158, 9780306406157)
    >>> bar_code("Nr.", "9780306406158")
    0
    """
    if not _LONG_NUMBER(text):
        return 0
    if _names_bar_code(caption):
        return int(re.sub("[ -]", "", text))
    if len(text) < 12 or not text.isdigit():
        return 0
    check = sum(map(int, text[::-2])) + 3 * sum(map(int, text[-2::-2]))
    return 0 if check % 10 else int(text)
