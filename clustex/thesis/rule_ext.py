"""RuleExt: the commonest window of cluster numbers in which none repeats."""

from collections import Counter
from collections.abc import Mapping, Sequence

Pattern = tuple[int, ...]


def is_valid(window: Pattern) -> bool:
    """Whether no cluster repeats. Noise, a negative label, is no cluster.

    >>> is_valid((1, 0, 2)), is_valid((0, 1, 0)), is_valid((0, -1))
    (True, False, False)
    """
    return len(set(window)) == len(window) and min(window) >= 0


def find_patterns(labels: Sequence[int], size: int) -> dict[Pattern, list[int]]:
    """Where each valid window starts, in order of first occurrence.

    >>> find_patterns([0, 1, 0, 1], 2)
    {(0, 1): [0, 2], (1, 0): [1]}
    """
    starts: dict[Pattern, list[int]] = {}
    for start in range(len(labels) - size + 1):
        starts.setdefault(tuple(labels[start : start + size]), []).append(start)
    return {window: places for window, places in starts.items() if is_valid(window)}


def valid_shares(labels: Sequence[int], max_size: int = 9) -> dict[int, float]:
    """The share of windows that are valid, at each size from `max_size` down to 2.

    >>> valid_shares([0, 1, 0, 1], 3)
    {3: 0.0, 2: 1.0}
    """
    reaches: Counter[int] = Counter()  # of the longest valid window that ends at each token
    last_seen: dict[int, int] = {}
    reach = 0
    for place, label in enumerate(labels):
        reach = min(reach + 1, place - last_seen.get(label, -1)) if label >= 0 else 0
        last_seen[label] = place
        reaches[reach] += 1
    return {
        size: sum(n for reach, n in reaches.items() if reach >= size) / (len(labels) - size + 1)
        for size in range(min(max_size, len(labels)), 1, -1)
    }


def choose_size(shares: Mapping[int, float], threshold: float = 0.5) -> int | None:
    """The longest size whose valid share is over the threshold, if any."""
    return max((size for size, share in shares.items() if share > threshold), default=None)


def rank_patterns(counts: Mapping[Pattern, int], key: int | None = None) -> list[Pattern]:
    """PAT, then the runners-up. `counts` is in order of first occurrence.

    A tie goes to the pattern with the `key` cluster earliest, then to the first to occur.

    >>> rank_patterns({(0, 1): 5, (1, 0): 5, (2, 1): 1}, key=1)
    [(1, 0), (0, 1), (2, 1)]
    """
    return sorted(counts, key=lambda p: (-counts[p], p.index(key) if key in p else len(p)))
