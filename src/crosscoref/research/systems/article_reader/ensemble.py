"""An ensemble: the weighted mean of the article reader's logits and the similarity scorer's."""

from typing import NamedTuple, Protocol

import numpy as np

from crosscoref.research.features.article import Story
from crosscoref.research.systems.article_reader.model import ArticleReaderScorer
from crosscoref.research.systems.joint import Task
from crosscoref.research.systems.similarity.model import Reading


class Partner(Protocol):
    """The similarity scorer, with or without its story reader."""

    def read(self, story: Story) -> Reading: ...


class Mix(NamedTuple):
    """How one kind's logits are combined."""

    weight: float = 0  # of the article reader
    bias: float = 0

    def __call__(self, partner: np.ndarray, reader: np.ndarray) -> np.ndarray:
        return (1 - self.weight) * partner + self.weight * reader + self.bias


def reader_logits(reader: ArticleReaderScorer, story: Story) -> dict[str, np.ndarray]:
    """The reader's pair logits by kind, each [n_mentions, n_mentions]. Chains are linked at 0.5,
    since the user's thresholds apply only to the mixed scores."""
    found = reader.chains(reader.read(story), 0.5)
    return {kind: reader.logits(chains) for kind, chains in found.items()}


class Ensemble:
    def __init__(
        self, partner: Partner, reader: ArticleReaderScorer, mixes: dict[str, Mix]
    ) -> None:
        self.partner, self.reader, self.mixes = partner, reader, mixes

    def prepare(self, story: Story) -> Task:
        from_reader = reader_logits(self.reader, story)

        def mixed(kind: str, logits: np.ndarray) -> np.ndarray:
            return self.mixes.get(kind, Mix())(logits, from_reader[kind])

        return self.partner.read(story).task(mixed)
