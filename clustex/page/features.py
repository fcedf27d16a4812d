"""From a page's tokens to a matrix of yes/no features."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from clustex.errors import ClusTexError
from clustex.page.presets import FEATURE_SETS, Test, Token
from clustex.page.tree import Page

# A function of the token, a regular expression to search it for, or a list of words.
Feature: TypeAlias = Test | str | re.Pattern[str] | Collection[str]
Features: TypeAlias = str | Mapping[str, Feature] | Sequence[str | Mapping[str, Feature]]

BUILT_IN = {name: test for tests in FEATURE_SETS.values() for name, test in tests.items()}
_words = re.compile(r"\w+|[^\w\s]").findall


def feature_matrix(page: Page, features: Features = "generic") -> pd.DataFrame:
    """A row a token and a 0/1 column a feature. See `select_features` for `features`."""
    tests = select_features(features)
    tokens = _tokens(page)
    matrix = np.empty((len(tokens), len(tests)), dtype=np.int8, order="F")
    for column, (name, test) in enumerate(tests.items()):
        try:
            matrix[:, column] = np.fromiter(map(bool, map(test, tokens)), bool, len(tokens))
        except Exception as error:
            raise ClusTexError(f"feature {name!r} failed: {error!r}") from error
    return pd.DataFrame(matrix, pd.RangeIndex(len(tokens), name="token"), list(tests))


def select_features(features: Features) -> dict[str, Test]:
    """Features by name, from parts that are applied in order.

    A part is the name of a set or of a built-in feature, such a name after a minus sign to drop
    it, or a dict of new features.

    >>> list(select_features(["phones", "-generic", "-is_price", {"is_new": "(?i)new"}]))
    ['is_manufacturer', 'is_phone_model', 'is_new']
    """
    tests: dict[str, Test] = {}
    for part in features if isinstance(features, list | tuple) else [features]:
        if isinstance(part, Mapping):
            tests |= {str(name): _test(name, feature) for name, feature in part.items()}
        elif not isinstance(part, str):
            raise ClusTexError(f"features takes names and {{name: feature}} dicts, not {part!r}")
        elif part.startswith("-"):
            dropped = [part[1:]] if part[1:] in tests else _named(part[1:])
            tests = {name: test for name, test in tests.items() if name not in dropped}
        else:
            tests |= _named(part)
    if not tests:
        raise ClusTexError("no features are selected")
    return tests


def _named(name: str) -> dict[str, Test]:
    if name in FEATURE_SETS:
        return FEATURE_SETS[name]
    if name in BUILT_IN:
        return {name: BUILT_IN[name]}
    raise ClusTexError(f"no feature or set is named {name!r}; sets: {', '.join(FEATURE_SETS)}")


def _test(name: str, feature: Feature) -> Test:
    if callable(feature):
        return feature
    if isinstance(feature, str | re.Pattern):
        try:
            return re.compile(feature).search
        except (re.error, OverflowError, RecursionError) as error:
            raise ClusTexError(f"feature {name!r} is a bad regular expression: {error}") from None
    if isinstance(feature, Collection) and all(isinstance(entry, str) for entry in feature):
        return _gazetteer(feature)
    raise ClusTexError(f"feature {name!r} must be a function, a regular expression or a word list")


def _gazetteer(entries: Collection[str]) -> Test:
    """Whether a token holds one of the entries as whole words, in any letter case."""
    phrases = {tuple(_words(entry.casefold())) for entry in entries} - {()}
    lengths = {len(phrase) for phrase in phrases}

    def test(text: str) -> bool:
        words = tuple(_words(text.casefold()))
        return any(words[i : i + n] in phrases for n in lengths for i in range(len(words)))

    return test


def _tokens(page: Page) -> list[Token]:
    nothing: frozenset[str] = frozenset()
    inside = {page.root: nothing}
    after = [nothing] * (len(page.texts) + 1)
    for element in page.elements:
        inside[element] = inside[element.parent] | {element.tag}
        after[element.start] |= {element.tag}
    tokens = [Token(text) for text in page.texts]
    for token, node in zip(tokens, page.tokens, strict=True):
        token.node, token.inside, token.after = node, inside[node.parent], after[node.start]
    return tokens
