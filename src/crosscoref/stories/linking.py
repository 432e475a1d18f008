"""Clusters documents in linear time, by comparing only clusters whose mean vectors are near."""

from collections.abc import Callable, Iterable, Iterator
from operator import call
from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from crosscoref.clustering.linkage import members_of, renumber

_TERMS_A_ROW, _ROWS_A_TERM, _NEIGHBOURS = 48, 100, 12
_ROUNDS = 6
# Takes n clusters, as their `membership` and their mean vectors, [n, n_terms]. Returns a function,
# which a worker can call, that gives them labels, [n].
Merge = Callable[[sparse.csr_matrix, sparse.csr_matrix], Callable[[], np.ndarray]]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # `map`, here or on workers


def link(
    vectors: sparse.csr_matrix,
    merge: Merge,
    block: int,
    start: np.ndarray | None = None,
    each: Map = map,
) -> np.ndarray:
    """Story numbers, [n_documents], for `vectors`, [n_documents, n_terms].

    At most `block` clusters are merged at once. Documents with one number in `start` stay together.
    """
    labels = np.arange(vectors.shape[0]) if start is None else renumber(start)
    for _ in range(_ROUNDS):
        members = membership(labels)
        means = normalize(members, 1) @ vectors
        merged = np.arange(means.shape[0])
        blocks = _neighbourhoods(means, block) if len(merged) > block else [merged.copy()]
        several = [rows for rows in blocks if len(rows) > 1]
        work = (merge(members[rows], means[rows]) for rows in several)
        for rows, found in zip(several, each(call, work), strict=True):
            _, first_with_label = np.unique(found, return_index=True)
            merged[rows] = rows[first_with_label[found]]
        labels = renumber(merged[labels])
        if len(blocks) == 1 or labels.max() + 1 == len(merged):
            break
    return labels


def membership(labels: np.ndarray) -> sparse.csr_matrix:
    """1 where a cluster has a document: [n_clusters, n_documents]."""
    return sparse.csr_matrix((np.ones(len(labels), "f4"), (labels, np.arange(len(labels)))))


def normalize(rows: sparse.csr_matrix, order: int = 2) -> sparse.csr_matrix:
    """Each row with a norm of 1, or empty. scikit-learn's takes a second to import."""
    rows = rows.tocsr(copy=True)
    row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    norms = np.bincount(row, np.abs(rows.data) ** order) ** (1 / order)
    rows.data = (rows.data / norms[row].clip(min=1e-30)).astype(rows.dtype)
    return rows


def _strongest(matrix: sparse.csr_matrix, k: int) -> sparse.csr_matrix:
    """Keep the k largest entries of each row, in place."""
    for row in np.flatnonzero(np.diff(matrix.indptr) > k):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argpartition(-values, k)[k:]] = 0
    matrix.eliminate_zeros()
    return matrix


def _neighbourhoods(vectors: sparse.csr_matrix, limit: int) -> list[np.ndarray]:
    """Sets of at most `limit` rows, joined along their strongest nearest-neighbour links."""
    n = vectors.shape[0]
    queries = vectors.copy()
    queries.data[np.bincount(queries.indices)[queries.indices] < 2] = 0  # terms of one row
    # Few terms a row and few rows a term make the search linear.
    queries = _strongest(queries, _TERMS_A_ROW)
    index = _strongest(queries.T.tocsr(), _ROWS_A_TERM)
    parts = [_strongest(queries[i : i + 1000] @ index, _NEIGHBOURS) for i in range(0, n, 1000)]
    links = sparse.vstack(parts).tocoo()
    sets = DisjointSet(range(n))
    order = np.argsort(-links.data, kind="stable")
    for a, b in zip(links.row[order].tolist(), links.col[order].tolist(), strict=True):
        if sets.subset_size(a) + sets.subset_size(b) <= limit:
            sets.merge(a, b)
    return members_of(renumber(np.array([sets[row] for row in range(n)])))
