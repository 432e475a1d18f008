"""The joint loop of Barhom et al. (2019), which every scorer runs in."""

from collections.abc import Sequence

import numpy as np

from crosscoref.corpus.types import MentionKey
from crosscoref.scorers.base import Clusters, Keep, Task


def schedule(start: float, stop: float, step: float = 0.1, min_rounds: int = 2) -> list[float]:
    """Thresholds from `start` down to `stop`, the last repeated up to `min_rounds`."""
    thresholds: list[float] = []
    while (threshold := round(start - len(thresholds) * step, 9)) > stop:
        thresholds.append(threshold)
    return thresholds + [stop] * max(min_rounds - len(thresholds), 1)


def resolve_jointly(task: Task, thresholds: Sequence[float]) -> Clusters:
    """In each round, merge every kind in turn, given the other's current clusters."""
    clusters = {kind: np.arange(len(keys)) for kind, keys in task.mentions.items()} | task.start
    for threshold in thresholds:
        for kind, keys in task.mentions.items():
            if len(keys) > 1:
                clusters[kind] = task.merge(kind, clusters, threshold)
    return clusters


def reported(
    keys: list[MentionKey], labels: np.ndarray, keep: Keep | None
) -> dict[MentionKey, int]:
    """The cluster number of each mention that is kept."""
    kept = keep(keys, labels) if keep and keys else [True] * len(keys)
    return {key: int(label) for key, label, k in zip(keys, labels, kept, strict=True) if k}
