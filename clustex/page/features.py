"""From a page's tokens to a table of their features."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from types import NoneType
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from clustex.errors import ClusTexError
from clustex.page.presets import FEATURE_SETS, Test, Token
from clustex.page.tree import Page


@dataclass(frozen=True)
class Batched:
    """A feature that is computed for all of a page's tokens at once, as a model likes it.

    Parameters
    ----------
    function : callable
        Takes the list of tokens, and returns a list or array with an entry for each.

    Examples
    --------
    >>> from clustex import parse
    >>> count = Batched(lambda tokens: [tokens.count(token) for token in tokens])
    >>> feature_matrix(parse(html="<p>a<p>b<p>a"), {"count": count})["count"].tolist()
    [2.0, 1.0, 2.0]
    """

    function: Callable[[list[Token]], Any]


# A function of the token, a regular expression to search it for, or a list of words.
Feature: TypeAlias = Test | Batched | str | re.Pattern[str] | Collection[str]
Features: TypeAlias = str | Mapping[str, Feature] | Sequence[str | Mapping[str, Feature]]

BUILT_IN = {name: test for tests in FEATURE_SETS.values() for name, test in tests.items()}
_words = re.compile(r"\w+|[^\w\s]").findall


def feature_matrix(page: Page, features: Features = "generic") -> pd.DataFrame:
    """The features of a page's tokens.

    Parameters
    ----------
    page : Page
    features : str, dict or list of both
        Applied in order: the name of a set or of a built-in feature, such a name after a minus
        sign to drop it, or {name: function, regular expression or word list}.

    Returns
    -------
    DataFrame
        A row a token. What a feature returns decides its column: 0 or 1 for a bool or a match, a
        float for a number, a category for text, and the floats `name[0]`, `name[1]`, ... for a
        vector. None is "no" for the first kind, and a missing value for the others.

    Examples
    --------
    >>> from clustex import parse
    >>> mine = {"oak": "Oak", "size": len, "first": lambda t: t[0], "v": lambda t: [1, len(t)]}
    >>> feature_matrix(parse(html="<p>Oak<p>Birch"), mine).to_dict("list")
    {'oak': [1, 0], 'size': [3.0, 5.0], 'first': ['O', 'B'], 'v[0]': [1.0, 1.0], 'v[1]': [3.0, 5.0]}
    """
    tests = select_features(features)
    tokens = _tokens(page)
    columns: dict[str, Any] = {}
    for name, test in tests.items():
        columns |= _columns(name, _values(name, test, tokens))
    return pd.DataFrame(columns, pd.RangeIndex(len(tokens), name="token"))


def _values(name: str, test: Test | Batched, tokens: list[Token]) -> list[Any]:
    try:
        if not isinstance(test, Batched):
            return list(map(test, tokens))
        found = test.function(list(tokens)) if tokens else []
        found = found.toarray() if hasattr(found, "toarray") else found  # a sparse matrix
        values = list(np.asarray(found) if hasattr(found, "__array__") else found)
    except ClusTexError:
        raise
    except Exception as error:
        raise ClusTexError(f"feature {name!r} failed: {error!r}") from error
    if len(values) != len(tokens):
        raise ClusTexError(f"feature {name!r} gave {len(values)} values for {len(tokens)} tokens")
    return values


def _columns(name: str, values: list[Any]) -> dict[str, Any]:
    kinds = set(map(type, values)) - {NoneType}

    def all_are(*wanted: type) -> bool:
        return all(issubclass(kind, wanted) for kind in kinds)

    if all_are(bool, np.bool_, re.Match):
        return {name: np.fromiter(map(bool, values), np.int8, len(values))}
    if all_are(str):
        return {name: pd.Categorical([None if text is None else str(text) for text in values])}
    if all_are(Real, np.bool_):
        return {name: _finite(name, np.array(values, dtype=float))}
    if (vectors := _vectors(values)) is not None:
        return {f"{name}[{n}]": column for n, column in enumerate(_finite(name, vectors).T)}
    given = " and ".join(sorted(kind.__name__ for kind in kinds))
    raise ClusTexError(
        f"feature {name!r} gave {given}; it must give every token a bool, a number, a text, or "
        "a vector of numbers of one length"
    )


def _vectors(values: list[Any]) -> np.ndarray | None:
    known = np.array([value is not None for value in values])
    try:
        given = np.array([value for value in values if value is not None])
    except ValueError:  # of several lengths
        return None
    if given.ndim != 2 or given.dtype.kind not in "biuf" or not given.size:
        return None
    vectors = np.full((len(values), given.shape[1]), np.nan)
    vectors[known] = given
    return vectors


def _finite(name: str, numbers: np.ndarray) -> np.ndarray:
    if np.isinf(numbers).any():
        raise ClusTexError(f"feature {name!r} gave an infinite number")
    return numbers


def select_features(features: Features) -> dict[str, Test | Batched]:
    """Features by name, from the parts that `feature_matrix` takes.

    >>> list(select_features(["phones", "-generic", "-is_price", {"is_new": "(?i)new"}]))
    ['is_manufacturer', 'is_phone_model', 'is_new']
    """
    tests: dict[str, Test | Batched] = {}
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


def _test(name: str, feature: Feature) -> Test | Batched:
    if isinstance(feature, Batched) or callable(feature):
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
