"""The thesis's method on a parsed page: features, clusters, RuleExt, Refine."""

from collections import Counter
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from clustex.clusterers.autoclass import AutoClass
from clustex.errors import ClusTexError, NoListingError
from clustex.page.features import BUILT_IN, Features, feature_matrix
from clustex.page.presets import FORMATS, HTML, ORTHOGRAPHIC
from clustex.page.tree import Page
from clustex.table.listing import Column, Listing
from clustex.table.names import column_name, unique
from clustex.thesis.refine import default_tolerance, refine
from clustex.thesis.rule import Rule
from clustex.thesis.rule_ext import (
    Pattern,
    choose_size,
    find_patterns,
    is_valid,
    rank_patterns,
    valid_shares,
)

# A cluster's number, the name of a feature that its tokens have, or the text of one of them.
Field = int | str

_OWN_SHARE = 1 / 3  # a feature that no other column has need not cover most of the values


def find_listing(
    page: Page,
    *,
    features: Features = "generic",
    clusterer: Any = None,
    size: int | None = None,
    key: Field | None = None,
    pattern: Sequence[Field] | None = None,
    max_size: int = 9,
    threshold: float = 0.5,
    tolerance: int | None = None,
    max_length: int | None = None,
    seed: int = 0,
) -> Listing:
    """The page's records, by the method as published.

    RuleExt descends from `max_size` until over `threshold` of the windows are valid, unless
    `size` or the whole `pattern` is given. `key` is the field that should come first when
    patterns tie. Refine changes at most `tolerance` labels of a record. Tokens of over
    `max_length` characters are left out, and get cluster -1.
    """
    _check_options(size, max_size, threshold, tolerance, max_length, seed)
    matrix = feature_matrix(page, features)
    if max_length is not None:
        matrix = matrix.loc[np.array([len(text) <= max_length for text in page.texts], dtype=bool)]
    if len(matrix) < 4:
        raise NoListingError(f"{page.name} has too little text for two records")
    places = matrix.index.tolist()
    fitted, labels = cluster_tokens(matrix, clusterer, seed)
    clusters = _spread(labels, places, page)

    key_cluster = None if key is None else _find_cluster(key, page, matrix, clusters)
    chosen = None if pattern is None else _given_pattern(pattern, size, page, matrix, clusters)
    size = len(chosen) if chosen else size
    shares = valid_shares(labels, max(max_size, size or 0))
    size = size or choose_size(shares, threshold)
    if size is None:
        raise NoListingError(
            f"no pattern in {page.name}: at no size are over {threshold:.0%} of windows valid"
        )
    occurrences = find_patterns(labels, size) if shares.get(size) else {}
    if chosen is None:
        counts = {window: len(starts) for window, starts in occurrences.items()}
        if max(counts.values(), default=0) < 2:
            raise NoListingError(f"no pattern in {page.name}: no valid window of {size} repeats")
        chosen = rank_patterns(counts, key_cluster)[0]

    tolerance = default_tolerance(size) if tolerance is None else tolerance
    if tolerance >= size:
        raise ClusTexError(f"tolerance must be under the pattern's size, {size}, not {tolerance}")
    refined, starts = refine(labels, chosen, tolerance)
    if not starts:
        raise NoListingError(f"nothing in {page.name} is near the pattern {chosen}")

    slots = [[places[start + offset] for start in starts] for offset in range(size)]
    names = _name_columns(page, matrix, slots)
    columns = [
        Column(name, [(record, page.texts[at], at, at + 1) for record, at in enumerate(slot)])
        for name, slot in zip(names, slots, strict=True)
    ]
    rule = Rule(
        pattern=chosen,
        fields=dict(zip(chosen, names, strict=True)),
        occurrences={window: [places[i] for i in found] for window, found in occurrences.items()},
        shares=shares,
        key=key_cluster,
        tolerance=tolerance,
        repaired=len(starts) - len(occurrences.get(chosen, ())),
        features=matrix,
        clusterer=fitted,
    )
    return Listing(len(starts), columns, rule, clusters, _spread(refined, places, page))


def cluster_tokens(
    matrix: pd.DataFrame, clusterer: Any = None, seed: int = 0
) -> tuple[Any, list[int]]:
    """A fitted copy of the clusterer, AutoClass by default, and each token's cluster.

    `seed` seeds a clusterer whose own `random_state` is None.
    """
    if clusterer is None:
        clusterer = AutoClass(random_state=None)
    if isinstance(clusterer, type) or not hasattr(clusterer, "fit_predict"):
        raise ClusTexError(f"clusterer must be an object such as KMeans(5), not {clusterer!r}")
    model = clone(clusterer, safe=False)
    settings = model.get_params() if hasattr(model, "get_params") else {}
    for name, value in settings.items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: seed})
    # Other clusterers take only numbers, so a category becomes a 0/1 column for each value.
    table = (
        matrix
        if isinstance(model, AutoClass)
        else pd.get_dummies(matrix, prefix_sep="=").astype(float)
    )
    try:
        labels = np.asarray(model.fit_predict(table), dtype=int)
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise ClusTexError(f"{type(model).__name__} cannot cluster the tokens: {cause}") from error
    if labels.shape != (len(matrix),):
        raise ClusTexError(f"{type(model).__name__} must return one label a token")
    return model, labels.tolist()


def _check_options(
    size: Any, max_size: Any, threshold: Any, tolerance: Any, max_length: Any, seed: Any
) -> None:
    optional = [("size", size, 2), ("tolerance", tolerance, 0), ("max_length", max_length, 1)]
    given = [option for option in optional if option[1] is not None]
    for name, value, least in [("max_size", max_size, 2), ("seed", seed, 0), *given]:
        if not isinstance(value, Integral) or int(value) < least:
            raise ClusTexError(f"{name} must be an integer of at least {least}, not {value!r}")
    if not isinstance(threshold, Real) or not 0 <= float(threshold) < 1:
        raise ClusTexError(f"threshold must be at least 0 and under 1, not {threshold!r}")


def _spread(labels: list[int], places: list[int], page: Page) -> list[int]:
    """One label a page token; -1 for those left out."""
    spread = np.full(len(page.texts), -1)
    spread[places] = labels
    return spread.tolist()


def _given_pattern(
    pattern: Sequence[Field], size: int | None, page: Page, matrix: pd.DataFrame, labels: list[int]
) -> Pattern:
    if isinstance(pattern, str) or not isinstance(pattern, Collection) or len(pattern) < 2:
        raise ClusTexError(f"pattern must list two or more fields, not {pattern!r}")
    if size not in (None, len(pattern)):
        raise ClusTexError(f"size is {size}, but the pattern has {len(pattern)} fields")
    chosen = tuple(_find_cluster(field, page, matrix, labels) for field in pattern)
    if not is_valid(chosen):
        raise ClusTexError(f"a pattern's fields must be in different clusters, not in {chosen}")
    return chosen


def _find_cluster(field: Field, page: Page, matrix: pd.DataFrame, labels: list[int]) -> int:
    """The cluster that holds most of the tokens that `field` describes."""
    if isinstance(field, Integral):
        if int(field) < 0 or field not in labels:
            raise ClusTexError(f"there is no cluster {field}; the last is {max(labels)}")
        return int(field)
    if not isinstance(field, str) or not field.strip():
        raise ClusTexError(f"a field is a cluster number, feature name or value, not {field!r}")
    if field in matrix or field in BUILT_IN:
        flags = (matrix if field in matrix else feature_matrix(page, field))[field]
        if not flags.isin([0, 1]).all():
            raise ClusTexError(f"only a yes/no feature can name a field, and {field!r} is not one")
        places = flags.index[flags > 0].tolist()
    else:
        wanted = " ".join(field.casefold().split())
        texts = [text.casefold() for text in page.texts]
        places = [place for place, text in enumerate(texts) if text == wanted]
        places = places or [place for place, text in enumerate(texts) if wanted in text]
    votes = Counter(labels[place] for place in places if labels[place] >= 0)
    if not votes:
        raise ClusTexError(f"no clustered token of {page.name} has the feature or text {field!r}")
    return votes.most_common(1)[0][0]


def _name_columns(page: Page, matrix: pd.DataFrame, slots: list[list[int]]) -> list[str]:
    """Name each column after the feature that best tells its values from the others'."""
    # What a value is makes a name; how it is marked up or spelled does not.
    own = matrix.drop(columns=[*HTML, *ORTHOGRAPHIC, *FORMATS], errors="ignore")
    own = own.loc[:, own.isin([0, 1]).all()].astype(int)
    candidates = own.join(feature_matrix(page, "formats"))
    shares = np.array([candidates.loc[slot].to_numpy().mean(axis=0) for slot in slots])
    leads = shares - (shares.sum(axis=0) - shares) / (len(slots) - 1)
    margins = np.array([row - np.delete(shares, n, 0).max(axis=0) for n, row in enumerate(shares)])
    fits = ((shares > 0.5) & (leads > 0)) | (margins > _OWN_SHARE)
    merits = np.where(fits, margins + 2 * candidates.columns.isin(own), -np.inf)
    best = zip(candidates.columns[merits.argmax(axis=1)], fits.any(axis=1), strict=True)
    return unique(
        (named and column_name(name.removeprefix("is_"))) or "text" for name, named in best
    )
