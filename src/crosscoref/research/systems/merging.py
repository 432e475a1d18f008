"""Clusters a story's mentions across documents, by running any scorer in the joint loop."""

from collections.abc import Sequence

from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Story, in_reading_order
from crosscoref.research.systems.base import Clusterer
from crosscoref.research.systems.joint import reported, resolve_jointly


def cluster(
    scorer: Clusterer, story: Story, thresholds: Sequence[float]
) -> dict[MentionKey, tuple[str, int]]:
    """Each reported mention's cluster, as its kind ("all" for both) and its number."""
    task = scorer.prepare(in_reading_order(story))
    return {
        key: (kind, number)
        for kind, labels in resolve_jointly(task, thresholds).items()
        for key, number in reported(task.mentions[kind], labels, task.keep).items()
    }
