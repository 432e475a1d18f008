"""Joins the clusters of several readings or blocks, in time that is linear in their number."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from crosscoref.clustering.linkage import growing_linkage, members_of, renumber
from crosscoref.reading.table import Table, concatenate, take

AT_ONCE = 1800  # chains
_STANDING_IN = 3  # chains that stand for a cluster, if there are too many to compare
_FAINT = 0.25  # of the threshold; growth lifts no score from under that share of it to over it


class Joined(NamedTuple):
    """The outcome of joining. Each array is [n_clusters], with the blocks laid end to end."""

    labels: np.ndarray
    strength: np.ndarray  # how surely it belongs with those that it joined, or NaN


def join_chains(
    blocks: list[Table],
    scores: Callable[[Table], np.ndarray],
    threshold: float,
    growth: float = 0,
    limit: int = AT_ONCE,
    generalise: Callable[[Table, list[np.ndarray]], Table] = lambda table, clusters: table,
    heads: str = "bag/head",
) -> Joined:
    """Merges the blocks' clusters by average linkage. Chains of one `cluster` stay together.

    Beyond `limit` chains, a few stand for each cluster, and `generalise` may tell those few what
    the rest know. Clusters are then compared in parts, with those of one head word together.
    Last, the largest are compared with each other, whatever their words.
    """
    bases = np.cumsum([0, *(int(block["cluster"].max()) + 1 for block in blocks)])
    table = concatenate(blocks)
    given = np.concatenate([b["cluster"] + base for b, base in zip(blocks, bases, strict=False)])
    labels, strength = np.arange(bases[-1]), np.full(bases[-1], np.nan)

    def join(known: Table, parts: list[np.ndarray]) -> np.ndarray:
        merged = np.arange(labels.max() + 1)
        for rows in parts:
            current = labels[given[rows]]
            joined, sureness = _join_part(scores(take(known, rows)), current, threshold, growth)
            merged[current] = joined
            np.fmax.at(strength, given[rows], sureness)
        return renumber(merged[labels])

    if len(given) <= limit:
        return Joined(join(table, [np.arange(len(given))]), strength)
    clusters = members_of(labels[given])
    parts = _parts(_by_commonest_term(table[heads], clusters), limit)
    labels = join(generalise(table, clusters), parts)
    if len(parts) > 1:
        clusters = members_of(labels[given])
        by_size = sorted(clusters, key=len, reverse=True)
        labels = join(generalise(table, clusters), _parts([by_size], limit)[:1])
    return Joined(labels, strength)


def _by_commonest_term(
    bag: sparse.csr_matrix, clusters: list[np.ndarray]
) -> list[list[np.ndarray]]:
    """Groups the clusters, each given as its rows, by the term that most of its rows have."""
    terms, groups = np.split(bag.indices, bag.indptr[1:-1]), defaultdict(list)
    for rows in clusters:
        uses = Counter(term for row in rows for term in terms[row].tolist())
        groups[max(uses, key=uses.__getitem__, default=None)].append(rows)
    return [*groups.values()]


def _parts(groups: list[list[np.ndarray]], limit: int) -> list[np.ndarray]:
    """The rows that stand for the clusters, in parts of at most `limit`. A group of clusters is
    cut only if it is larger than that."""
    parts: list[list[int]] = [[]]
    for group in groups:
        standing_in = [rows[:: -(-len(rows) // _STANDING_IN)].tolist() for rows in group]
        if parts[-1] and len(parts[-1]) + sum(map(len, standing_in)) > limit:
            parts.append([])
        for rows in standing_in:
            if len(parts[-1]) + len(rows) > limit:
                parts.append([])
            parts[-1] += rows
    return [*map(np.array, parts)]


def _join_part(
    scores: np.ndarray, labels: np.ndarray, threshold: float, growth: float
) -> tuple[np.ndarray, np.ndarray]:
    """Merges the clusters in `labels`, [n], by `scores`, [n, n].

    Returns each row's new label, which is one of the old ones, and its mean score with the rows
    that it newly joined, or NaN: each [n].
    """
    joined, sureness = labels.copy(), np.full(len(labels), np.nan)
    left, right = np.nonzero(scores > threshold * _FAINT)
    # Most clusters have no partner, and leaving them out makes the linkage far quicker.
    rows = np.flatnonzero(np.isin(labels, labels[left[labels[left] != labels[right]]]))
    if len(rows):
        scores, before = scores[np.ix_(rows, rows)], labels[rows]
        after = growing_linkage(scores, threshold, growth, before)
        joined[rows] = before[np.unique(after, return_index=True)[1][after]]
        new = (after[:, None] == after) & (before[:, None] != before)
        means = (scores * new).sum(1) / np.maximum(new.sum(1), 1)
        sureness[rows] = np.where(new.any(1), means, np.nan)
    return joined, sureness
