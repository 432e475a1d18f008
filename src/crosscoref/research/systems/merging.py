"""The step across documents: any scorer, in the joint loop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crosscoref.clustering.linkage import members_of
from crosscoref.reading.table import Table
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Story, in_reading_order
from crosscoref.research.systems.base import Clusterer
from crosscoref.research.systems.joint import reported, resolve_jointly


@dataclass(frozen=True)
class Clustered:
    numbers: dict[MentionKey, tuple[str, int]]  # a cluster's kind ("all" for both) and number
    strength: dict[MentionKey, float]  # NaN or absent if it is alone, or the scorer cannot say
    summaries: dict[str, Table]  # by kind


def cluster(
    scorer: Clusterer, story: Story, thresholds: Sequence[float], *, summarise: bool = False
) -> Clustered:
    task, result = scorer.prepare(in_reading_order(story)), Clustered({}, {}, {})
    for kind, labels in resolve_jointly(task, thresholds).items():
        if keys := task.mentions[kind]:
            kept = reported(keys, labels, task.keep)
            result.numbers.update((key, (kind, number)) for key, number in kept.items())
            strength = task.strength(kind, labels) if task.strength else np.zeros(0)
            result.strength.update(zip(keys, strength.tolist(), strict=False))
            labels = np.array([kept.get(key, -1) for key in keys])
            if summarise and kept and task.summary and (table := task.summary(kind, labels)):
                result.summaries[kind] = table
    return result


def cohesion(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each item's mean score with the rest of its cluster, or NaN if it is alone: [n]."""
    means = np.full(len(labels), np.nan)
    for rows in (rows for rows in members_of(labels) if len(rows) > 1):
        inner = scores[np.ix_(rows, rows)]
        means[rows] = (inner.sum(1) - inner.diagonal()) / (len(rows) - 1)
    return means
