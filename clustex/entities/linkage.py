"""Average linkage over a sparse graph."""

import heapq
from collections.abc import Mapping, Sequence

_AGAINST = 0.25
_SLACK = 0.01


def average_linkage(
    sizes: Sequence[int], likeness: Mapping[tuple[int, int], float], threshold: float
) -> list[list[int]]:
    """Merge groups while their mean likeness passes the threshold; an absent pair counts against.

    So an item that is like two unlike ones joins one of them and cannot chain them.

    >>> average_linkage([1, 1, 1], {(0, 1): 1.0, (1, 2): 1.0}, 0.4)
    [[0, 1], [2]]
    """
    weight = list(sizes)
    members = [[item] for item in range(len(sizes))]
    totals: list[dict[int, float]] = [{} for _ in sizes]
    for (a, b), value in likeness.items():
        totals[a][b] = totals[b][a] = (value + _AGAINST) * weight[a] * weight[b]

    def mean(a: int, b: int) -> float:
        return totals[a].get(b, 0) / (weight[a] * weight[b]) - _AGAINST

    queue: list[tuple[float, int, int]] = []

    def offer(a: int, b: int) -> None:
        if (value := mean(a, b)) > threshold:
            heapq.heappush(queue, (-value, a, b))

    for a, b in likeness:
        offer(a, b)
    while queue:
        negated, a, b = heapq.heappop(queue)
        # A merge since then may have lowered the mean. A little slack spares a popular name's
        # thousands of neighbours from being queued again after each merge.
        if mean(a, b) <= max(threshold, -negated - _SLACK):
            offer(a, b)
            continue
        if len(totals[a]) < len(totals[b]):
            a, b = b, a
        weight[a] += weight[b]
        members[a] += members[b]
        for other, total in totals[b].items():
            del totals[other][b]
            if other != a:
                totals[a][other] = totals[other][a] = totals[a].get(other, 0) + total
                offer(a, other)
        members[b], totals[b] = [], {}
    return [sorted(group) for group in members if group]
