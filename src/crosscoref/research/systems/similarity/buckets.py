"""Cuts many items into parts of like ones, so that comparing within parts takes linear time."""

from collections.abc import Iterator

import numpy as np


def buckets(vectors: np.ndarray, rows: np.ndarray, limit: int, seed: int) -> Iterator[np.ndarray]:
    """Halve by 2-means until no part has more than `limit` rows."""
    if len(rows) <= limit:
        yield rows
        return
    from sklearn.cluster import KMeans  # slow to import, and seldom needed

    points = vectors[rows]
    direction = np.zeros(points.shape[1])
    if (points != points[0]).any():
        a, b = KMeans(2, n_init=1, max_iter=10, random_state=seed).fit(points).cluster_centers_
        direction = a - b
    along = points @ direction
    order = np.argsort(along, kind="stable")
    # Cutting at the widest gap near the middle keeps the parts even, and like heads together.
    low, high = len(rows) // 3, max(2 * len(rows) // 3, len(rows) // 3 + 1)
    cut = low + 1 + int(np.diff(along[order])[low:high].argmax())
    for part in (order[:cut], order[cut:]):
        yield from buckets(vectors, rows[part], limit, seed)
