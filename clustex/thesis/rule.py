"""The thesis's extraction rule, with the evidence for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from clustex.thesis.rule_ext import Pattern, rank_patterns


@dataclass(repr=False, eq=False)
class Rule:
    """PAT and how it was found."""

    pattern: Pattern
    fields: dict[int, str]  # each of PAT's clusters, in order, and its column's name
    occurrences: dict[Pattern, list[int]]  # where each valid window of PAT's size starts
    shares: dict[int, float]  # the share of valid windows at each size
    key: int | None  # the cluster that broke ties
    tolerance: int
    repaired: int  # records that Refine relabelled
    features: pd.DataFrame  # a row a clustered token
    clusterer: Any  # fitted

    @cached_property
    def patterns(self) -> pd.DataFrame:
        """The valid patterns of PAT's size, best first, with their counts and first tokens."""
        counts = {pattern: len(starts) for pattern, starts in self.occurrences.items()}
        rows = [
            (pattern, counts[pattern], self.occurrences[pattern][0], pattern == self.pattern)
            for pattern in rank_patterns(counts, self.key)
        ]
        return pd.DataFrame(rows, columns=["pattern", "count", "first", "chosen"])

    def __repr__(self) -> str:
        columns = ", ".join(f"{label} = {name}" for label, name in self.fields.items())
        exact = len(self.occurrences.get(self.pattern, ()))
        lines = [
            f"PAT {_spell(self.pattern)} ({columns})",
            f"{exact} exact matches and {self.repaired} repaired; "
            f"{self.shares[len(self.pattern)]:.0%} of windows of this size are valid",
        ]
        others = [pattern for pattern in self.patterns["pattern"] if pattern != self.pattern]
        if others:
            counted = (f"{_spell(other)} ×{len(self.occurrences[other])}" for other in others[:3])
            lines.append(f"runners-up: {', '.join(counted)}")
        return "\n".join(lines)


def _spell(pattern: Pattern) -> str:
    return " ".join(map(str, pattern))
