"""Choosing a scorer's bias on held-out stories, so that 0.5 is the right threshold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosscoref.clustering.linkage import average_linkage, larger_size
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.evaluation.metrics import conll_f1, count
from crosscoref.research.systems.joint import Keep, reported

BIASES = tuple(np.arange(-2, 3.01, 0.25).tolist())


class Scored(NamedTuple):
    keys: list[MentionKey]
    logits: np.ndarray  # [n_mentions, n_mentions]
    start: np.ndarray | None = None
    # Logits and thresholds of the rounds before, whose merges the last cannot undo.
    earlier: Sequence[tuple[np.ndarray, float]] = ()
    growth: float = 0  # if any, one more round adds this much of `larger_size` to the logits

    def clusters(self, bias: float) -> np.ndarray:
        labels = self.start
        for logits, threshold in self.earlier:
            labels = average_linkage(expit(logits + bias), threshold, labels)
        labels = average_linkage(expit(self.logits + bias), 0.5, labels)
        if not self.growth:
            return labels
        grown = self.logits + bias + self.growth * larger_size(labels)
        return average_linkage(expit(grown), 0.5, labels)


def held_out_f1(
    stories: Iterable[tuple[list[MentionKey], np.ndarray]],
    gold: Mapping[MentionKey, str],
    *,
    singletons: bool = True,
    keep: Keep | None = None,
) -> float:
    """CoNLL F1 of each story's mentions and their cluster numbers."""
    response = {
        key: (story, label)
        for story, (keys, labels) in enumerate(stories)
        for key, label in reported(keys, labels, keep).items()
    }
    return float(conll_f1(count(gold, response, singletons=singletons)))


def best_bias(
    stories: Sequence[Scored],
    gold: Mapping[MentionKey, str],
    *,
    singletons: bool = True,
    biases: Sequence[float] = BIASES,
    keep: Keep | None = None,
) -> tuple[float, float]:
    """The shift of the logits that gives the best CoNLL F1, and that F1."""
    scores = []
    for bias in biases:
        clustered = ((story.keys, story.clusters(bias)) for story in stories)
        scores.append(held_out_f1(clustered, gold, singletons=singletons, keep=keep))
    return smoothed_best(biases, scores)


def smoothed_best(biases: Sequence[float], scores: Sequence[float]) -> tuple[float, float]:
    # A broad peak carries over to new topics better than a lucky spike.
    smooth = np.convolve(np.pad(scores, 1, "edge"), [1, 2, 1], "valid").round(6)
    best = max(range(len(biases)), key=lambda index: (smooth[index], -abs(biases[index])))
    return biases[best], scores[best]


def of_kind(gold: Mapping[MentionKey, str], kind: str) -> dict[MentionKey, str]:
    """One kind's labels; every kind's for "all"."""
    return {key: cluster for key, cluster in gold.items() if kind in (key[3], "all")}
