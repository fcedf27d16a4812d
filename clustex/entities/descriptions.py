"""Putting groups into words: a name for each, and the evidence for each offer."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

import numpy as np

from clustex.entities.arrays import Array, at, best, ranks
from clustex.entities.profiles import Profiles
from clustex.entities.word_features import WordWeights
from clustex.entities.words import BREAK, LONGEST_TITLE, split

_PIECE = re.compile(r"[^\s,;:()\[\]|]+")
_QUOTED = 3  # words of evidence


def describe(
    groups: Profiles, words: WordWeights, titles: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The groups' names and the offers' evidence."""
    return _names(groups, words, titles), _evidence(groups, words)


def _names(groups: Profiles, words: WordWeights, titles: Sequence[str]) -> list[str]:
    """A typical title's lasting words, up to the last one that tells the product apart."""
    o = groups.offers
    label = groups.labels[o.offer]
    lasting = (at(groups.weights, label, o.word) > 0.35) & (at(groups.shares, label, o.word) >= 0.5)
    key = o.word == groups.name[label]
    # Without a model code, all the lasting words are needed.
    uncoded = o.digits[groups.name[label]] == 0
    telling = key | (lasting & (uncoded | (words.telling > 0.3)))
    kept = (lasting | key) & (o.place <= best(o.size, o.offer, o.place * telling)[o.offer])
    one_case = np.array([t.islower() or t.partition(" ")[0].isupper() for t in titles])
    fullness = np.bincount(o.offer, kept * at(groups.shares, label, o.word) + 2 * key, o.size)
    merit = 10 + np.minimum(fullness, 50) - 1.5 * one_case - 0.01 * np.minimum(o.length, 99)
    typical = np.flatnonzero(ranks(groups.labels, merit) == 0)
    typical = typical[np.argsort(groups.labels[typical])].tolist()
    chosen = _spelt(groups, kept)
    whole = [" ".join(normalize("NFC", titles[offer][:LONGEST_TITLE]).split()) for offer in typical]
    names = [_as_written(chosen[offer], title) for offer, title in zip(typical, whole, strict=True)]
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else title
        for name, title in zip(names, whole, strict=True)
    ]


def _as_written(words: list[str], title: str) -> str:
    """The name in the title's own spelling.

    >>> _as_written(["sony", "dsc", "w30"], 'New! Sony 2" DSC-W 30 (Red)')
    'Sony DSC-W 30'
    """
    left = "".join(words)
    kept: list[str] = []
    for piece in _PIECE.findall(title):
        letters = _letters(piece)
        if letters.startswith(left):
            return " ".join([*kept, piece])
        if left.startswith(letters) and (letters or piece == "&"):
            kept.append(piece)
            left = left.removeprefix(letters)
    return title


@lru_cache(maxsize=4096)
def _letters(piece: str) -> str:
    return "".join(split(piece)).replace(BREAK, "")


def _evidence(groups: Profiles, words: WordWeights) -> list[str]:
    """The weightiest words that an offer shares with its group, or that set it apart."""
    o = groups.offers
    label = groups.labels[o.offer]
    sizes = groups.sizes[groups.labels]
    shared = at(groups.shares, label, o.word) * sizes[o.offer] > 1.5
    weight = (shared | (sizes[o.offer] == 1)) * (words.naming + 0.3 * words.repeated)
    quoted = _spelt(groups, (ranks(o.offer, weight) < _QUOTED) & (weight > 0))
    bars = o.bar_codes.tocoo()
    again = at(groups.bar_codes, groups.labels[bars.row], bars.col) * sizes[bars.row] > 1.5
    coded = best(o.size, bars.row, again).tolist()
    evidence = []
    for found, size, has_code in zip(quoted, sizes.tolist(), coded, strict=True):
        listed = ", ".join(f'"{word}"' for word in found)
        if size == 1:
            evidence.append(f"no other offer matches {listed}")
        else:
            reasons = [listed, "a bar code" if has_code else ""]
            evidence.append(f"shares {' and '.join(filter(None, reasons)) or 'parts of words'}")
    return evidence


def _spelt(groups: Profiles, entries: Array) -> list[list[str]]:
    """Each offer's chosen words."""
    o = groups.offers
    found: list[list[str]] = [[] for _ in range(o.size)]
    for offer, word in zip(o.offer[entries].tolist(), o.word[entries].tolist(), strict=True):
        found[offer].append(o.vocabulary[word])
    return found
