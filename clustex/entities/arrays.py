"""Sparse matrices and sums by owner, so that each step treats all offers at once."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

Array = NDArray[Any]

_BATCH = 8192


def batches(size: int) -> list[slice]:
    """Stretches that fit the processor's cache. There is always one, if only an empty one."""
    return [slice(start, min(start + _BATCH, size)) for start in range(0, size or 1, _BATCH)]


def matrix(
    values: ArrayLike, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]
) -> csr_array:
    """A sparse matrix, in which values at one place add up."""
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    data = np.broadcast_to(np.asarray(values, np.float32), len(places[0]))
    table = csr_array((data, places), shape)
    table.sum_duplicates()  # SciPy 1.13.0 does not
    return table


def from_rows(rows: Sequence[Sequence[int]], width: int) -> csr_array:
    """A sparse matrix with a 1 in each row's listed columns."""
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return matrix(1, owners, list(chain.from_iterable(rows)), (len(rows), width)).sign()


def components(size: int, a: Array, b: Array) -> Array:
    """A label for each item, shared by those that the pairs connect."""
    return connected_components(matrix(1, a, b, (size, size)), directed=False)[1]


def at(table: csr_array, rows: Array, columns: Array) -> Array:
    """The values at many places of a sparse matrix."""
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size or not table.nnz:
        return np.zeros(rows.shape, np.float32)
    table.sum_duplicates()  # sorted rows are searched by bisection
    return table[rows.ravel(), columns.ravel()].reshape(rows.shape)


def unit_rows(table: csr_array) -> csr_array:
    norms = np.sqrt(table.multiply(table).sum(axis=1))
    return csr_array(table.multiply(1 / np.maximum(norms, 1e-9)[:, None]), dtype=np.float32)


def products(left: csr_array, right: csr_array, a: Array, b: Array) -> Array:
    """The dot products of the rows `a` of one matrix with the rows `b` of another."""
    return np.concatenate([left[a[p]].multiply(right[b[p]]).sum(axis=1) for p in batches(len(a))])


def ranks(owners: Array, values: Array) -> Array:
    """Each value's place among its owner's, from 0 for the largest. Values lie in [0, 100).

    >>> ranks(np.array([0, 0, 1]), np.array([2, 5, 1])).tolist()
    [1, 0, 0]
    """
    order = np.argsort(owners * 100.0 - values, kind="stable")
    counts = np.bincount(owners)
    found = np.empty(len(owners), np.int32)
    found[order] = np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)
    return found


def best(size: int, owners: Array, values: Array) -> Array:
    """Each owner's largest value, or 0."""
    found = np.zeros(size, values.dtype)
    np.maximum.at(found, owners, values)
    return found


def best_other(size: int, owners: Array, values: Array) -> Array:
    """For each value, the largest of its owner's other values, or 0.

    >>> best_other(2, np.array([0, 0, 1]), np.array([2, 5, 1])).tolist()
    [5, 2, 0]
    """
    first = best(size, owners, values)[owners]
    top = values == first
    second = best(size, owners[~top], values[~top])[owners]
    return np.where(top & (np.bincount(owners, top, size)[owners] == 1), second, first)
