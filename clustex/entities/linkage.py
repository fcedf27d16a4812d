"""Average linkage over a sparse graph."""

import heapq
from collections.abc import Iterable, Sequence

_SLACK = 0.01

Merge = tuple[int, int, float]  # the group that stays, the one that joins it, and their mean


def average_linkage(
    sizes: Sequence[float],
    links: Iterable[tuple[int, int, float]],
    threshold: float,
    sites: Sequence[int],
) -> list[Merge]:
    """Merge groups while their mean link passes the threshold; an absent link counts as 0.

    So an item that is like two unlike ones joins one of them and cannot chain them. A link of
    minus infinity keeps two items apart, and so does a bit that their `sites` have in common.

    >>> average_linkage([1, 1, 1], [(0, 1, 0.9), (1, 2, 0.8)], 0.5, sites=[0, 0, 0])
    [(0, 1, 0.9)]
    >>> average_linkage([1, 1, 1], [(0, 1, 0.9), (1, 2, 0.8)], 0.5, sites=[1, 1, 2])
    [(1, 2, 0.8)]
    """
    weight, sites = list(sizes), list(sites)
    totals: list[dict[int, float]] = [{} for _ in sizes]
    queue = []
    for a, b, value in links:
        totals[a][b] = totals[b][a] = totals[a].get(b, 0) + value * weight[a] * weight[b]
        if value > threshold:
            queue.append((-value, a, b))
    heapq.heapify(queue)
    merges = []
    while queue:
        negated, a, b = heapq.heappop(queue)
        mean = totals[a].get(b, 0) / (weight[a] * weight[b])
        if mean <= threshold or sites[a] & sites[b]:
            continue
        # A merge since then may have lowered the mean. A little slack spares a popular product's
        # thousands of neighbours from being queued again after each merge.
        if mean <= -negated - _SLACK:
            heapq.heappush(queue, (-mean, a, b))
            continue
        if weight[a] < weight[b]:
            a, b = b, a
        sites[a] |= sites[b]
        merges.append((a, b, mean))
        weight[a] += weight[b]
        for other, total in totals[b].items():
            del totals[other][b]
            if other != a:
                total = totals[a][other] = totals[other][a] = totals[a].get(other, 0) + total
                if (mean := total / (weight[a] * weight[other])) > threshold:
                    heapq.heappush(queue, (-mean, a, other))
        totals[b] = {}
    return merges
