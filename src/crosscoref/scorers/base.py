"""What the joint loop needs from a scorer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from crosscoref.article import Story
from crosscoref.clustering.linkage import average_linkage
from crosscoref.corpus.types import MentionKey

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


class Scorer(Protocol):
    def prepare(self, story: Story) -> Task: ...

    def save(self, folder: Path) -> None: ...


def by_average_linkage(scores: Callable[[str, Clusters], np.ndarray]) -> Merge:
    """For a scorer of mention pairs, whose `scores` gives [n_mentions, n_mentions] in 0 to 1."""

    def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
        return average_linkage(scores(kind, clusters), threshold, clusters[kind])

    return merge
