"""Regresses the share of correct links in a merge on its features, as Lee et al. (2012) do."""

import numpy as np
from sklearn.linear_model import Ridge

from crosscoref.documents.types import KINDS
from crosscoref.research.features.article import keys_of
from crosscoref.research.systems.joint import resolve_jointly
from crosscoref.research.systems.lemma.model import LemmaScorer
from crosscoref.research.systems.linear.model import N_FEATURES, LinearScorer, Merger
from crosscoref.research.systems.linear.settings import LinearSettings
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.selection import held_out_f1, of_kind

SHIFTS = (0, -0.1, 0.1, -0.05, 0.05, 0.15, 0.2)
EASY_NEGATIVES = 0.3  # the share of wholly wrong merges kept


def train_linear(
    train: Labelled, dev: Labelled, settings: LinearSettings, run: Run
) -> LinearScorer:
    """Each epoch adds the merges that are open after the last epoch's model has run."""
    rng, gold = run.reseed(), train.gold
    scorer = LinearScorer({kind: np.zeros(N_FEATURES) for kind in KINDS})
    examples: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {kind: [] for kind in KINDS}
    for epoch in range(settings.epochs):
        for story in train.stories():
            reached = resolve_jointly((scorer if epoch else LemmaScorer()).prepare(story), [0.5])
            for kind in (kind for kind in KINDS if len(reached[kind]) > 1):
                truth = gold_labels(keys_of(story, kind), gold)
                # From singletons too, or it would never see the merges that it already makes.
                for start in (reached[kind], np.arange(len(truth)))[: 1 if epoch else 2]:
                    merger = Merger(story, kind, reached | {kind: start})
                    quality = _quality(merger.labels, truth)
                    keep = np.triu((quality > 0) | (rng.random(quality.shape) < EASY_NEGATIVES), 1)
                    examples[kind].append((merger.features()[keep], quality[keep]))
        for kind in (kind for kind in KINDS if examples[kind]):
            x, y = (np.concatenate(part) for part in zip(*examples[kind], strict=True))
            ridge = Ridge(settings.ridge, fit_intercept=False).fit(x, y)
            scorer.weights[kind] = weights = ridge.coef_.astype(float)
            run.record(f"linear {kind}", epoch + 1, loss=float(np.mean((x @ weights - y) ** 2)))
    _tune_constant(scorer, dev)
    return scorer


def _quality(labels: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The share of correct links between each two clusters: [n_clusters, n_clusters]."""
    shares = np.zeros((labels.max() + 1, truth.max() + 1))
    np.add.at(shares, (labels, truth), 1 / np.bincount(labels)[labels])
    return shares @ shares.T


def _tune_constant(scorer: LinearScorer, dev: Labelled) -> None:
    stories, scores = dev.stories(), {}
    for shift in SHIFTS:
        found = [resolve_jointly(scorer.prepare(story), [0.5 - shift] * 2) for story in stories]
        for kind in KINDS:
            clustered = ((keys_of(s, kind), c[kind]) for s, c in zip(stories, found, strict=True))
            scores[kind, shift] = held_out_f1(clustered, of_kind(dev.gold, kind))
    for kind in KINDS:
        scorer.weights[kind][-1] += SHIFTS[np.argmax([scores[kind, shift] for shift in SHIFTS])]
