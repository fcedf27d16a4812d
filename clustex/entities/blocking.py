"""Finding the pairs that are worth comparing, at a cost linear in the number of rows."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from clustex.entities.arrays import Array, matrix, ranks

_POSTINGS = 100  # a word leads only to this many rows: those in which it weighs most


def rarity(table: csr_array) -> Array:
    """Each column's inverse document frequency, on one scale for small and large sets."""
    rows = min(table.shape[0] + 20, 2000)
    return np.log1p(rows / np.maximum(table.sum(axis=0), 1)).astype(np.float32)


def nearest(vectors: csr_array, count: int, rows: Array | None = None) -> tuple[Array, Array]:
    """Each row, or each of `rows`, with about `count` of its nearest."""
    rows = np.arange(vectors.shape[0]) if rows is None else rows
    entries = vectors.tocoo()
    kept = ranks(entries.col, entries.data) < _POSTINGS
    postings = matrix(entries.data[kept], entries.col[kept], entries.row[kept], vectors.shape[::-1])
    found = sp_matmul_topn(csr_matrix(vectors[rows]), csr_matrix(postings), top_n=count + 1).tocoo()
    return rows[found.row], found.col


def adjacent(size: int) -> tuple[Array, Array]:
    """Each row with the next. Rows are in their titles' order, so alike ones are never missed."""
    return np.arange(size - 1), np.arange(1, size)


def distinct_pairs(size: int, *found: tuple[Array, Array]) -> tuple[Array, Array]:
    """Each pair once, with the lower number first."""
    a, b = (np.concatenate(side) for side in zip(*found, strict=True))
    pairs = matrix(1, np.minimum(a, b)[a != b], np.maximum(a, b)[a != b], (size, size)).tocoo()
    return pairs.row, pairs.col
