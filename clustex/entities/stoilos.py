"""The string metric of Stoilos, Stamou and Kollias (ISWC 2005), also called I-Sub."""

_SHORTEST_MATCH = 3
_HAMACHER = 0.6


def similarity(a: str, b: str) -> float:
    """The metric moved from [-1, 1] to AllRight's [0, 1].

    Parameters
    ----------
    a, b : str
        Two names, in either order. Case counts.

    Returns
    -------
    float
        1 for equal names. Shared substrings and a shared start raise it.

    Examples
    --------
    >>> round(similarity("nikon d40", "nikon d40x"), 3), similarity("7d", "7d")
    (0.984, 1.0)
    """
    if a == b:
        return 1.0
    if not a or not b:
        return 0.0
    a, b = sorted((a, b))  # ties between substrings would make the order matter
    matched = _matched(a, b)
    common = 2 * matched / (len(a) + len(b))
    u, v = 1 - matched / len(a), 1 - matched / len(b)
    difference = u * v / (_HAMACHER + (1 - _HAMACHER) * (u + v - u * v))
    prefix = max(size for size in range(5) if a[:size] == b[:size])
    return (common - difference + 0.1 * prefix * (1 - common) + 1) / 2


def _matched(a: str, b: str) -> int:
    """Characters removed by deleting the longest common substring again and again."""
    total = 0
    while True:
        longest, size, start = "", _SHORTEST_MATCH, 0
        while start + size <= len(a):
            if (piece := a[start : start + size]) in b:
                longest, size = piece, size + 1
            else:
                start += 1
        if not longest:
            return total
        total += len(longest)
        a, b = a.replace(longest, "", 1), b.replace(longest, "", 1)
