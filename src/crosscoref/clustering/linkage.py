"""Clusters by average linkage on similarities, so a higher threshold is stricter."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

LARGE = 32  # items; ECB+ has too few larger clusters to learn from


def renumber(labels: np.ndarray) -> np.ndarray:
    """Number clusters from 0, in order of first appearance."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def members_of(labels: np.ndarray) -> list[np.ndarray]:
    """The items of each cluster, for labels numbered from 0."""
    if not len(labels):
        return []
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def larger_size(labels: np.ndarray) -> np.ndarray:
    """The log of the size of each pair's larger cluster, [n, n].

    A mean over a large cluster is diluted by its outliers, so a scorer may add some of this.
    """
    size = np.log(np.bincount(labels)[labels].clip(max=LARGE), dtype=np.float32)
    return np.maximum(size, size[:, None])


def average_linkage(
    scores: np.ndarray, threshold: float, labels: np.ndarray | None = None
) -> np.ndarray:
    """Merge the two clusters with the best mean score for as long as it exceeds `threshold`.

    scores: [n, n], at most 1; only the upper triangle is read. labels: [n], the clusters to
    start from, or singletons. Returns [n].
    """
    if len(scores) < 2:
        return np.zeros(len(scores), dtype=np.int64)
    distances = 2 - squareform(scores, checks=False).astype(np.float64)
    if labels is not None:
        # Every real distance is at least 1, so SciPy rebuilds the given clusters first.
        distances[squareform(labels[:, None] == labels, checks=False)] = 0
    cut = np.nextafter(2 - threshold, 0)
    return renumber(fcluster(linkage(distances, "average"), cut, "distance"))


def growing_linkage(
    scores: np.ndarray, threshold: float, growth: float, labels: np.ndarray | None = None
) -> np.ndarray:
    """`average_linkage`, and then a second round in which large clusters merge more readily.

    That round adds `growth` times `larger_size` to the log odds of each positive score.
    """
    labels = average_linkage(scores, threshold, labels)
    if not growth:
        return labels
    odds = scores.clip(min=0) * np.exp(growth * larger_size(labels))
    grown = np.where(scores > 0, odds / (odds + 1 - scores), scores)
    return average_linkage(grown, threshold, labels)
