"""Joins the clusters of a large story's blocks by comparing a few mentions of each.

Only clusters that fall in one bucket of similar heads are compared, so the work is linear.
"""

from collections.abc import Callable

import numpy as np

from crosscoref.clustering.linkage import average_linkage, members_of, renumber
from crosscoref.linking.clusters import Joined
from crosscoref.reading.table import Table, concatenate, take
from crosscoref.research.systems.similarity.buckets import buckets

BUCKET = 900  # clusters
_ROUNDS = 3


def representatives(table: Table, labels: np.ndarray) -> Table:
    """A few rows of every cluster, with its number in the column "cluster"."""
    clusters = members_of(labels + 1)[1:]  # without the mentions that were not kept
    rows = np.concatenate([_spread(m, table["number/pronoun"][m] == 0) for m in clusters])
    return take(table | {"cluster": labels}, rows)


def _spread(rows: np.ndarray, preferred: np.ndarray | None = None) -> np.ndarray:
    """One of the rows, or up to three from a large cluster."""
    count = 1 + (len(rows) > 2) + (len(rows) > 6)
    rows = rows[preferred] if preferred is not None and preferred.any() else rows
    return rows[np.unique(np.linspace(0, len(rows) - 1, count).astype(int))]


def merge_blocks(
    blocks: list[Table],
    scores: Callable[[Table], np.ndarray],
    threshold: float,
    bucket: int = BUCKET,
) -> Joined:
    sizes = [int(block["cluster"].max()) + 1 for block in blocks]
    bases = np.cumsum([0, *sizes])
    original = np.concatenate([b["cluster"] + base for b, base in zip(blocks, bases, strict=False)])
    source = np.concatenate([np.full(len(b["cluster"]), n) for n, b in enumerate(blocks)])
    position = np.concatenate([np.arange(len(block["cluster"])) for block in blocks])
    heads = np.concatenate([block["vector/head 0"][:, :2].mean(1) for block in blocks])
    labels = np.arange(bases[-1])
    for attempt in range(_ROUNDS):
        chosen = [_spread(rows) for rows in members_of(labels[original])]
        centres = np.array([heads[rows].mean(0) for rows in chosen], dtype=np.float64)
        merged = np.arange(len(chosen))
        for clusters in buckets(centres, merged.copy(), bucket, attempt):
            rows = np.sort(np.concatenate([chosen[cluster] for cluster in clusters]))
            parts = [
                take(blocks[n], position[rows[source[rows] == n]]) for n in np.unique(source[rows])
            ]
            # Pairs within a block have been judged already, with their surroundings.
            found = scores(concatenate(parts)) * (source[rows, None] != source[rows])
            current = labels[original[rows]]
            joined = average_linkage(found, threshold, current)
            merged[current] = current[np.unique(joined, return_index=True)[1][joined]]
        labels = renumber(merged[labels])
        if len(chosen) <= bucket:
            break
    return Joined(labels, np.full(len(labels), np.nan))
