"""Joins the clusters of several readings or blocks, in time that is linear in their number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crosscoref.clustering.buckets import buckets
from crosscoref.clustering.linkage import growing_linkage, members_of, renumber
from crosscoref.reading.table import Table, concatenate, take

AT_ONCE = 2400  # chains
_STANDING_IN = 3  # chains that stand for a cluster, if there are too many to compare
_ROUNDS = 4


class Joined(NamedTuple):
    """Over the clusters of all blocks, laid end to end: each [n_clusters]."""

    labels: np.ndarray
    strength: np.ndarray  # how surely it belongs with those that it joined, or NaN


def join_chains(
    blocks: list[Table],
    scores: Callable[[Table], np.ndarray],
    threshold: float,
    growth: float = 0,
    limit: int = AT_ONCE,
    generalise: Callable[[Table, list[np.ndarray]], Table] = lambda table, clusters: table,
) -> Joined:
    """Each block's chains have a `cluster`, and those of one cluster stay together.

    Beyond `limit` chains, a few stand for each cluster, and only like clusters are compared.
    `generalise` may then tell those few what the rest of their cluster knows.
    """
    bases = np.cumsum([0, *(int(block["cluster"].max()) + 1 for block in blocks)])
    table = concatenate(blocks)
    given = np.concatenate([b["cluster"] + base for b, base in zip(blocks, bases, strict=False)])
    labels, strength = np.arange(bases[-1]), np.full(bases[-1], np.nan)
    for attempt in range(_ROUNDS):
        clusters = members_of(labels[given])
        chosen, known = clusters, table
        if len(given) > limit:
            chosen = [rows[:: -(-len(rows) // _STANDING_IN)] for rows in clusters]
            known = generalise(table, clusters)
        merged, parts = np.arange(len(clusters)), [np.arange(len(clusters))]
        if sum(map(len, chosen)) > limit:
            centres = [table["vector/chain"][rows].mean(0, dtype="f4").ravel() for rows in chosen]
            parts = [*buckets(np.array(centres), parts[0], limit // _STANDING_IN, attempt)]
        for part in parts:
            rows = np.concatenate([chosen[cluster] for cluster in part])
            current, found = labels[given[rows]], scores(take(known, rows))
            joined = growing_linkage(found, threshold, growth, current)
            merged[current] = current[np.unique(joined, return_index=True)[1][joined]]
            new = (joined[:, None] == joined) & (current[:, None] != current)
            means = (found * new).sum(1) / np.maximum(new.sum(1), 1)
            np.fmax.at(strength, given[rows[new.any(1)]], means[new.any(1)])
        labels = renumber(merged[labels])
        if len(parts) == 1:
            break
    return Joined(labels, strength)
