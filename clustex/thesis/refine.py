"""Refine: relabel the windows that nearly match PAT."""

from collections.abc import Sequence
from math import log2

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clustex.thesis.rule_ext import Pattern


def default_tolerance(size: int) -> int:
    """How many labels of a window may differ from PAT: log2 of its size, rounded down."""
    return int(log2(size))


def refine(
    labels: Sequence[int], pattern: Pattern, tolerance: int | None = None
) -> tuple[list[int], list[int]]:
    """Relabel the windows that nearly match the pattern.

    Exact matches are taken first. Windows that fit in the gaps follow, nearest to the pattern
    first and then earliest, so no token is in two records.

    Parameters
    ----------
    labels : sequence of int
        Each token's cluster.
    pattern : tuple of int
    tolerance : int, optional
        The most labels to change in a window. By default log2 of its size, rounded down.

    Returns
    -------
    refined, starts : list of int
        The new labels, and where each record starts.

    Examples
    --------
    >>> refine([3, 0, 1, 2, 0, 3, 2, 0, 1, 2], (0, 1, 2))
    ([3, 0, 1, 2, 0, 1, 2, 0, 1, 2], [1, 4, 7])
    """
    size, refined = len(pattern), list(labels)
    if len(labels) < size:
        return refined, []
    if tolerance is None:
        tolerance = default_tolerance(size)
    distances = (sliding_window_view(np.asarray(labels), size) != pattern).sum(axis=1)
    taken = [False] * len(labels)
    starts = []
    for distance in range(tolerance + 1):
        for start in np.flatnonzero(distances == distance).tolist():
            # Windows are of one length, so any overlap covers an end.
            if not (taken[start] or taken[start + size - 1]):
                taken[start : start + size] = [True] * size
                refined[start : start + size] = pattern
                starts.append(start)
    return refined, sorted(starts)
