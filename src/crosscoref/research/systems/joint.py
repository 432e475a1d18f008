"""The joint loop of Barhom et al. (2019), which every scorer runs in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from crosscoref.clustering.linkage import average_linkage, renumber
from crosscoref.research.corpora.types import MentionKey

Clusters = dict[str, np.ndarray]  # kind -> each mention's cluster number, [n_mentions]
Merge = Callable[[str, Clusters, float], np.ndarray]  # kind, current clusters, threshold
Keep = Callable[[list[MentionKey], np.ndarray], np.ndarray]  # mentions, labels -> a mask


@dataclass(frozen=True)
class Task:
    """One story, ready to be clustered."""

    mentions: dict[str, list[MentionKey]]  # by kind, in the order in which kinds are merged
    merge: Merge
    start: Clusters = field(default_factory=dict)  # singletons unless given
    keep: Keep | None = None  # which mentions to report once they are clustered; all unless given
    # Of a kind and its final clusters: how surely each mention belongs to its own, [n_mentions].
    strength: Callable[[str, np.ndarray], np.ndarray] | None = None


def by_average_linkage(scores: Callable[[str, Clusters], np.ndarray]) -> Merge:
    """For a scorer of mention pairs, whose `scores` gives [n_mentions, n_mentions] in 0 to 1."""

    def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
        return average_linkage(scores(kind, clusters), threshold, clusters[kind])

    return merge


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
    if keep and keys:
        kept = keep(keys, labels)
        keys, labels = [*compress(keys, kept)], renumber(labels[kept])
    return dict(zip(keys, labels.tolist(), strict=True))
