"""The AllRight algorithm of Shchekotykhin, Jannach and Friedrich, as in Figure 1."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations
from math import fsum

import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from clustex.entities.documents import Document
from clustex.entities.identifiers import COLUMNS, Candidate, Choices, Prepared, candidates
from clustex.entities.result import Group, Steps
from clustex.entities.stoilos import similarity
from clustex.errors import ClusTexError
from clustex.template.kinds import has_digit

Cluster = list[str]  # distinct identifiers
Count = Callable[..., float]
Similarity = Callable[[str, str], float]
Neighbours = dict[str, list[str]]

_THRESHOLD = 0.9
_CONTEXT_THRESHOLD = 0.5
_RAREST_WORDS = 3
_WINDOW = 10


def find_groups(
    documents: Sequence[Document],
    threshold: float = _THRESHOLD,
    count: Count | None = None,
    context_threshold: float = _CONTEXT_THRESHOLD,
    same_numbers: bool = True,
) -> tuple[list[Group], Steps]:
    """`count(*names)` is the number of documents that mention every one of the names."""
    for option, value in [("threshold", threshold), ("context_threshold", context_threshold)]:
        if not isinstance(value, int | float) or not 0 < value <= 1:
            raise ClusTexError(f"{option} must be above 0 and at most 1, not {value!r}")
    if count is not None and not callable(count):
        raise ClusTexError(f"count must be a function of one or two names, not {count!r}")
    choices = Choices()
    prepared = Prepared(documents)
    offered = candidates(prepared, choices)
    identifiers = {c.page: c.words for c in offered if c.selected}
    pages = Counter(identifiers.values())
    stages = cluster_names(
        pages, count or prepared.subjects, threshold, context_threshold, same_numbers
    )
    coherent, final = stages["coherence"], stages["validate"]

    home = {name: at for at, cluster in enumerate(final) for name in cluster}
    core = {name: cluster for cluster in coherent for name in cluster}
    groups = [Group(_usual(cluster, pages), {}) for cluster in final]
    for page, name in identifiers.items():
        group = groups[home[name]]
        reason = f'identifier "{name}"'
        if name != group.name:
            by_string = core[name] is core[group.name]
            reason += (
                f", similarity {similarity(name, group.name):.2f}" if by_string else ", by context"
            )
        group.evidence[page] = reason

    def steps() -> dict[str, pd.DataFrame]:
        vectors = [
            (page, word, *vector)
            for page in identifiers
            for word, vector in prepared.vectors(page, choices).items()
        ]
        named = pd.DataFrame(identifiers.items(), columns=["page", "identifier"])

        def labelled(clusters: list[Cluster]) -> pd.DataFrame:
            labels = {name: at for at, cluster in enumerate(clusters) for name in cluster}
            return named.assign(cluster=named["identifier"].map(labels))

        clustered = pd.DataFrame(offered, columns=list(Candidate._fields))
        return {
            "prepare": pd.DataFrame(vectors, columns=["page", "word", *COLUMNS]),
            "xmeans": clustered[["page", "words"]],
            "select": clustered,
            "transform": named,
            **{stage: labelled(clusters) for stage, clusters in stages.items()},
        }

    return groups, steps


def cluster_names(
    pages: Counter[str],
    count: Count,
    threshold: float = _THRESHOLD,
    context_threshold: float = _CONTEXT_THRESHOLD,
    same_numbers: bool = True,
) -> dict[str, list[Cluster]]:
    """Figure 1's second half: the clusters after each step, from each identifier's page count."""

    numbers = {name: set(filter(has_digit, name.split())) for name in pages}

    @cache
    def alike(a: str, b: str) -> float:
        return 0 if same_numbers and numbers[a] != numbers[b] else similarity(a, b)

    near = neighbours(pages)
    links = {a: [b for b in near[a] if alike(a, b) >= threshold] for a in near}
    partitioned = partition(sorted(pages), links)
    coherent = make_coherent(partitioned, links, pages, alike, threshold)
    final = validate_and_improve(coherent, near, pages, count, context_threshold)
    return {"partition": partitioned, "coherence": coherent, "validate": final}


def neighbours(names: Iterable[str]) -> Neighbours:
    """Whom to compare: those that share one of a name's rarest words and sort close to it."""
    near: dict[str, set[str]] = {name: set() for name in sorted(names)}
    uses = Counter(word for name in near for word in name.split())
    blocks = defaultdict(list, {"": list(near)})
    for name in near:
        shared = sorted((uses[word], word) for word in name.split() if uses[word] > 1)
        for _, word in shared[:_RAREST_WORDS]:
            blocks[word].append(name)
    for block in blocks.values():
        for at, name in enumerate(block):
            for other in block[at + 1 : at + 1 + _WINDOW]:
                near[name].add(other)
                near[other].add(name)
    return {name: sorted(others) for name, others in near.items()}


def partition(names: Cluster, links: Neighbours) -> list[Cluster]:
    """PARTITION: the connected components of the names."""
    components = DisjointSet(names)
    for name in names:
        for other in links.get(name, ()):
            if other in components:
                components.merge(name, other)
    return sorted(map(sorted, components.subsets()))


def make_coherent(
    clusters: list[Cluster],
    links: Neighbours,
    pages: Counter[str],
    alike: Similarity,
    threshold: float,
) -> list[Cluster]:
    """The while loop: take the core out of each incoherent cluster and partition the rest.

    Clusters do not affect each other here, so the order in which they are taken is of no account.
    """
    waiting, coherent = list(clusters), []
    while waiting:
        cluster = waiting.pop()
        if all(alike(a, b) >= threshold for a, b in combinations(cluster, 2)):
            coherent.append(cluster)
            continue
        left = set(cluster)
        linked = {a: [b for b in links[a] if b in left] for a in cluster}
        medoid = max(
            cluster, key=lambda a: pages[a] + fsum(pages[b] * alike(a, b) for b in linked[a])
        )
        core = [medoid]
        for name in sorted(linked[medoid], key=lambda other: -alike(medoid, other)):
            if all(alike(name, member) >= threshold for member in core):
                core.append(name)
        coherent.append(sorted(core))
        waiting += partition(sorted(left.difference(core)), links)
    return sorted(coherent)


def context_similarity(a: str, b: str, count: Count) -> float:
    """Of the documents that mention either name, the share that mention both; one is chance."""
    both = count(a, b)
    return both / (count(a) + count(b) - both) if both > 1 else 0


def validate_and_improve(
    clusters: list[Cluster], near: Neighbours, pages: Counter[str], count: Count, threshold: float
) -> list[Cluster]:
    """Split off a name that is known but never seen with its group's; merge names seen together."""
    count = cache(count)
    parts = {}
    for cluster in clusters:
        usual = _usual(cluster, pages)
        strangers = [n for n in cluster if n != usual and count(n) > 1 and not count(n, usual)]
        parts[usual] = [name for name in cluster if name not in strangers]
        parts.update({name: [name] for name in strangers})
    together = {
        a: [
            b
            for b in near[a]
            if a < b and b in parts and context_similarity(a, b, count) > threshold
        ]
        for a in parts
    }
    merged = partition(sorted(parts), together)
    return [sorted(name for usual in names for name in parts[usual]) for names in merged]


def _usual(cluster: Cluster, pages: Counter[str]) -> str:
    return min(cluster, key=lambda name: (-pages[name], len(name), name))
