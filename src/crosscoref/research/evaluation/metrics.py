"""MUC, B³, CEAF-e and LEA, as in the reference scorer (Pradhan et al. 2014; Moosavi and Strube
2016). Mentions need not be the same on both sides."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

METRICS = ("muc", "b_cubed", "ceaf_e", "lea")
Clustering = Mapping[Any, Hashable]  # mention -> cluster


def without_singletons(clustering: Clustering) -> Clustering:
    sizes = Counter(clustering.values())
    return {mention: cluster for mention, cluster in clustering.items() if sizes[cluster] > 1}


def count(key: Clustering, response: Clustering, *, singletons: bool = True) -> np.ndarray:
    """Counts that can be added up: [metric, (recall, precision), (numerator, denominator)]."""
    if not singletons:
        key, response = without_singletons(key), without_singletons(response)
    key_number, key_sizes = _numbered(key)
    response_number, response_sizes = _numbered(response)
    overlaps = Counter(
        (key_number[cluster], response_number[response[mention]])
        for mention, cluster in key.items()
        if mention in response
    )
    rows, columns = np.array(list(overlaps), dtype=np.int64).reshape(-1, 2).T
    shared = np.array(list(overlaps.values()), dtype=np.float64)
    aligned = _best_alignment(
        rows, columns, 2 * shared / (key_sizes[rows] + response_sizes[columns])
    )

    def side(
        sizes: np.ndarray, cluster_size: np.ndarray, other_size: np.ndarray
    ) -> list[tuple[float, float]]:
        """`cluster_size` and `other_size` have an entry for each overlap of two clusters."""
        # In LEA a singleton has one link, to itself.
        links = np.where(
            cluster_size == 1,
            other_size == 1,
            shared * (shared - 1) / np.maximum(cluster_size - 1, 1),
        )
        return [
            ((shared - 1).sum(), (sizes - 1).sum()),
            ((shared**2 / cluster_size).sum(), sizes.sum()),
            (aligned, len(sizes)),
            (links.sum(), sizes.sum()),
        ]

    recall = side(key_sizes, key_sizes[rows], response_sizes[columns])
    precision = side(response_sizes, response_sizes[columns], key_sizes[rows])
    return np.stack([recall, precision], axis=1)


def ratios(counts: np.ndarray) -> np.ndarray:
    """[..., metric, 2, 2] counts to [..., metric, (recall, precision, f1)] in percent."""
    recall, precision = np.moveaxis(counts[..., 0] / np.maximum(counts[..., 1], 1), -1, 0)
    f1 = 2 * recall * precision / np.maximum(recall + precision, 1e-300)
    return 100 * np.stack([recall, precision, f1], axis=-1)


def conll_f1(counts: np.ndarray) -> Any:
    return ratios(counts)[..., :3, 2].mean(-1)


def score(key: Clustering, response: Clustering, *, singletons: bool = True) -> dict[str, Any]:
    counts = count(key, response, singletons=singletons)
    scores: dict[str, Any] = {
        metric: dict(zip(("recall", "precision", "f1"), row, strict=True))
        for metric, row in zip(METRICS, ratios(counts).round(4).tolist(), strict=True)
    }
    return scores | {"conll_f1": round(float(conll_f1(counts)), 4)}


def _numbered(clustering: Clustering) -> tuple[dict[Hashable, int], np.ndarray]:
    sizes = Counter(clustering.values())
    return {cluster: n for n, cluster in enumerate(sizes)}, np.array(list(sizes.values()), float)


def _best_alignment(rows: np.ndarray, columns: np.ndarray, similarity: np.ndarray) -> float:
    """The heaviest matching, found apart for each set of clusters that share mentions."""
    if not len(rows):
        return 0.0
    size = rows.max() + columns.max() + 2
    graph = sparse.coo_matrix((similarity, (rows, size - 1 - columns)), shape=(size, size))
    component = connected_components(graph, directed=False)[1][rows]
    alone = np.bincount(component)[component] == 1
    total = similarity[alone].sum()
    for number in np.unique(component[~alone]):
        inside = component == number
        i, j = (np.unique(side[inside], return_inverse=True)[1] for side in (rows, columns))
        block = np.zeros((i.max() + 1, j.max() + 1))
        block[i, j] = similarity[inside]
        total += block[linear_sum_assignment(block, maximize=True)].sum()
    return float(total)
