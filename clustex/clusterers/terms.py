"""AutoClass's models of one kind of attribute each: yes/no, multinomial and normal.

A term turns its attributes into statistics that add up over a class's rows, and in which a row's
log likelihood is linear. So EM is the same two matrix products whatever the attributes are.
`sums` has a row of summed statistics for each class, and `sizes` is a column of their sizes.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaln, gammaln, rel_entr

Array = NDArray[Any]

# The normal term's conjugate prior, for standardised values: the rows that its mean of 0 and its
# variance are worth, and that variance.
_MEAN_ROWS, _VARIANCE_ROWS, _VARIANCE = 0.01, 1.0, 0.1
_LEAST_ERROR = 0.1  # standard deviations


class Telling(NamedTuple):
    feature: str
    mean: float
    overall: float
    influence: float


class YesNo:
    """Attributes with two values, under a Beta(1/2, 1/2) prior. The higher value is yes."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.names = list(table.columns)
        self.owners = self.names  # the attribute of each column of `sides`
        self._middles = (table.min() + table.max()).to_numpy(float) / 2

    def statistics(self, table: pd.DataFrame) -> Array:
        return table[self.names].to_numpy(float) > self._middles

    def coefficients(self, sums: Array, sizes: Array) -> tuple[Array, Array]:
        """Each class's weight for each statistic, and its constant."""
        yes = (sums + 0.5) / (sizes + 1)
        absent = np.log1p(-yes)
        return np.log(yes) - absent, absent.sum(axis=1)

    def evidence(self, sums: Array, sizes: Array) -> float:
        """The log marginal likelihood of the classes' rows."""
        return (betaln(sums + 0.5, sizes - sums + 0.5) - np.log(np.pi)).sum()

    def sides(self, rows: Array, mass: Array) -> Array:
        """Ways to part a class, as 0/1 columns."""
        return rows

    def describe(self, sums: Array, sizes: Array, label: int) -> list[Telling]:
        inside, overall = (sums[label] + 0.5) / (sizes[label] + 1), sums.sum(axis=0) / sizes.sum()
        influence = rel_entr(inside, overall) + rel_entr(1 - inside, 1 - overall)
        return list(map(Telling, map(str, self.names), inside, overall, influence))


class Multinomial:
    """One attribute with L values, under a Dirichlet prior of 1/L. Missing is a value too."""

    def __init__(self, column: pd.Series) -> None:
        self.name = column.name
        self._values = pd.Index(self._filled(column).unique())
        self.owners = [self.name] * len(self._values)

    @staticmethod
    def _filled(column: pd.Series) -> pd.Series:
        return column.astype(object).where(column.notna(), "(missing)")

    def statistics(self, table: pd.DataFrame) -> Array:
        """One column a value. A value that fitting did not see says nothing."""
        codes = self._values.get_indexer(pd.Index(self._filled(table[self.name])))
        return codes[:, None] == np.arange(len(self._values))

    def _shares(self, sums: Array, sizes: Array) -> Array:
        return (sums + 1 / len(self._values)) / (sizes + 1)

    def coefficients(self, sums: Array, sizes: Array) -> tuple[Array, Array]:
        return np.log(self._shares(sums, sizes)), np.zeros(len(sums))

    def evidence(self, sums: Array, sizes: Array) -> float:
        prior = 1 / len(self._values)
        return (gammaln(sums + prior) - gammaln(prior)).sum() - gammaln(sizes + 1).sum()

    def sides(self, rows: Array, mass: Array) -> Array:
        return rows

    def describe(self, sums: Array, sizes: Array, label: int) -> list[Telling]:
        inside, overall = self._shares(sums, sizes)[label], sums.sum(axis=0) / sizes.sum()
        parts = rel_entr(inside, overall)
        top = parts.argmax()
        return [Telling(f"{self.name}={self._values[top]}", inside[top], overall[top], parts.sum())]


class Normal:
    """Real attributes, each normal within a class. A missing value says nothing here.

    As in AutoClass C, each has a measurement error, which no class's spread can be under. Without
    it a class of equal values would be infinitely likely.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.names = list(table.columns)
        self.owners = self.names
        self._centres, self._scales = table.mean().to_numpy(), table.std(ddof=0).to_numpy()
        steps = [np.diff(np.unique(column.dropna())).min() for _, column in table.items()]
        self._errors = np.maximum(np.array(steps) / self._scales / 2, _LEAST_ERROR)

    def statistics(self, table: pd.DataFrame) -> Array:
        """Whether each value is known, the value, and its expected square."""
        values = (table[self.names].to_numpy(float) - self._centres) / self._scales
        return np.nan_to_num(np.hstack([~np.isnan(values), values, values**2 + self._errors**2]))

    @staticmethod
    def _posterior(sums: Array) -> tuple[Array, Array, Array]:
        """The number of known values, the mean, and the sum of squares about it."""
        known, total, squares = np.hsplit(sums, 3)
        mean = total / (known + _MEAN_ROWS)
        return known, mean, squares - mean * total + _VARIANCE_ROWS * _VARIANCE

    def coefficients(self, sums: Array, sizes: Array) -> tuple[Array, Array]:
        known, mean, spread = self._posterior(sums)
        variance = spread / (known + _VARIANCE_ROWS)
        constant = -(np.log(2 * np.pi * variance) + mean**2 / variance) / 2
        return np.hstack([constant, mean / variance, -0.5 / variance]), np.zeros(len(sums))

    def evidence(self, sums: Array, sizes: Array) -> float:
        known, _, spread = self._posterior(sums)
        before, after = _VARIANCE_ROWS / 2, (_VARIANCE_ROWS + known) / 2
        logs = gammaln(after) - gammaln(before) - after * np.log(spread)
        logs += before * np.log(_VARIANCE_ROWS * _VARIANCE) - known / 2 * np.log(np.pi)
        return (logs + np.log(_MEAN_ROWS / (known + _MEAN_ROWS)) / 2).sum()

    def sides(self, rows: Array, mass: Array) -> Array:
        return np.hsplit(rows, 3)[1] > self._posterior((mass @ rows)[None])[1]

    def describe(self, sums: Array, sizes: Array, label: int) -> list[Telling]:
        known, mean, spread = (part[label] for part in self._posterior(sums))
        variance = spread / (known + _VARIANCE_ROWS) / (1 + self._errors**2)
        divergence = (variance + mean**2 / (1 + self._errors**2) - 1 - np.log(variance)) / 2
        inside = self._centres + mean * self._scales
        influence = divergence * known / sizes[label]
        return list(map(Telling, map(str, self.names), inside, self._centres, influence))


class Known(YesNo):
    """Whether each of these real attributes has a value."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._columns = list(table.columns)
        self.names = [f"{name} is known" for name in self._columns]
        self.owners = self._columns

    def statistics(self, table: pd.DataFrame) -> Array:
        return table[self._columns].notna().to_numpy()


class Terms:
    """The terms for a table's columns, by their kinds. Constant columns get none."""

    def __init__(self, table: pd.DataFrame) -> None:
        numbers = table.select_dtypes("number")
        distinct, gaps = numbers.nunique(), numbers.isna().any()
        yes_no = (distinct == 2) & ~gaps
        kinds: list[tuple[type[YesNo | Normal], pd.Series]] = [
            (YesNo, yes_no),
            (Known, gaps & (distinct > 0)),
            (Normal, (distinct > 1) & ~yes_no),
        ]
        self._terms: list[YesNo | Normal | Multinomial] = [
            term(numbers.loc[:, chosen]) for term, chosen in kinds if chosen.any()
        ]
        others = (column for name, column in table.items() if name not in numbers)
        self._terms += [Multinomial(c) for c in others if c.nunique(dropna=False) > 1]
        ends = np.cumsum([0, *(term.statistics(table[:1]).shape[1] for term in self._terms)])
        self._parts = list(zip(self._terms, map(slice, ends, ends[1:]), strict=True))
        self.owners = table.columns.get_indexer(
            pd.Index([o for t in self._terms for o in t.owners])
        )

    def statistics(self, table: pd.DataFrame) -> Array:
        nothing = np.empty((len(table), 0), dtype=bool)
        return np.hstack([nothing, *(term.statistics(table) for term in self._terms)])

    def coefficients(self, sums: Array, sizes: Array) -> tuple[Array, Array]:
        weights, constants = np.empty_like(sums), np.zeros(len(sums))
        for term, part in self._parts:
            weights[:, part], constant = term.coefficients(sums[:, part], sizes)
            constants += constant
        return weights, constants

    def evidence(self, sums: Array, sizes: Array) -> float:
        return sum(term.evidence(sums[:, part], sizes) for term, part in self._parts)

    def sides(self, rows: Array, mass: Array) -> Array:
        found = (term.sides(rows[:, part], mass) for term, part in self._parts)
        return np.hstack([rows[:, :0], *found])

    def describe(self, sums: Array, sizes: Array, label: int) -> list[Telling]:
        return [t for term, part in self._parts for t in term.describe(sums[:, part], sizes, label)]
