"""Trains the similarity scorer by stacking: each part learns from held-out scores of the last."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import torch
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits

from crosscoref import hardware
from crosscoref.clustering.linkage import average_linkage
from crosscoref.documents.types import ENTITY, KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.reading.table import Table
from crosscoref.research.corpora.types import OTHER_KIND, CorpusDocument, MentionKey
from crosscoref.research.features.article import Story, keys_of
from crosscoref.research.systems.joint import reported, resolve_jointly
from crosscoref.research.systems.networks import Metric, PairNetwork
from crosscoref.research.systems.pairs import Pairs
from crosscoref.research.systems.similarity.joint_features import LIKELY
from crosscoref.research.systems.similarity.model import EVERY, FirstPass, Reading, SimilarityScorer
from crosscoref.research.systems.similarity.normalizer import Normalizer
from crosscoref.research.systems.similarity.settings import SimilaritySettings
from crosscoref.research.systems.votes import Votes, word_pairs
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run, adam, descend
from crosscoref.research.training.pair_scoring import count_votes, fit_network
from crosscoref.research.training.selection import (
    Scored,
    best_bias,
    held_out_f1,
    of_kind,
    smoothed_best,
)

log = logging.getLogger(__name__)
KEPT_LINKS = 0.99  # the weighted share of true links that the rough score must let through
NEGATIVES = 1 / 3
LOOK_ALIKE_WEIGHT = 0.3
METRIC_SIZE, METRIC_EPOCHS = 64, 6
SUPPORTS = [n / 20 for n in range(15)]
DECAY = 2.0  # strong: there are many pairs, but few topics


@dataclass(eq=False)
class Example:
    """A story, or a topic of look-alike stories, and what has been computed for it so far."""

    story: Story
    fold: int | None  # None on dev
    labels: dict[str, np.ndarray]
    tables: dict[str, Table]
    weight: float = 1.0
    first: dict[str, FirstPass] = field(default_factory=dict)

    @property
    def members(self) -> slice:
        return EVERY if self.fold is None else slice(self.fold, self.fold + 1)

    def others(self, kind: str, threshold: float) -> np.ndarray:
        """The other kind's clusters by the first pass."""
        if (first := self.first.get(OTHER_KIND[kind])) is None:
            return np.arange(len(self.labels[OTHER_KIND[kind]]))
        return average_linkage(expit(first.matrix), threshold)

    def targets(self, kind: str, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """Whether each pair corefers, and a weight that stops long chains from dominating."""
        labels = self.labels[kind]
        size = np.bincount(labels)[labels].astype(np.float32) ** -0.25
        same = labels[pairs.left] == labels[pairs.right]
        return same, self.weight * size[pairs.left] * size[pairs.right]


def lenient_labels(keys: list[MentionKey], documents: Mapping[str, CorpusDocument]) -> np.ndarray:
    """Cluster numbers, [n_mentions], by the gold mention that each overlaps best.

    "checked" for "checked into" is a wrong span, but the same event. Only a mention that overlaps
    none is false.
    """
    gold = {}
    for key in keys:
        id_, start, end, kind = key
        overlaps = [
            ((min(end, m.end) - max(start, m.start), m.start - m.end), str(m.cluster))
            for m in documents[id_].mentions
            if m.kind == kind and m.start < end and start < m.end
        ]
        if overlaps:
            gold[key] = max(overlaps)[1]
    return gold_labels(keys, gold)


def train_similarity(
    train: Labelled, dev: Labelled, settings: SimilaritySettings, run: Run
) -> SimilarityScorer:
    return SimilarityTrainer(train, dev, settings, run).fit()


class SimilarityTrainer:
    def __init__(
        self, train: Labelled, dev: Labelled, settings: SimilaritySettings, run: Run
    ) -> None:
        self.settings, self.run, self.rng = settings, run, run.reseed()
        self.device, self.splits = hardware.device(), {"train": train, "dev": dev}
        self.predicted = bool(train.gold_articles)
        folds = train.folds(settings.folds)
        self.n_members = max(folds.values()) + 1

        def in_folds(stories: list[Story]) -> list[Story]:
            """A corpus of one story has its documents in several folds."""
            parts = (
                [a for a in s if folds[a.id] == n] for s in stories for n in range(settings.folds)
            )
            return [part for part in parts if part]

        stories = in_folds(train.stories())
        normalizer = Normalizer.fit(stories)
        self.scorer = SimilarityScorer(normalizer, list(settings.without), settings.growth)
        self.scorer.to(self.device)

        def examples(split: Labelled, stories: list[Story], weight: float = 1) -> list[Example]:
            return [
                Example(
                    story,
                    folds.get(story[0].id),
                    {kind: lenient_labels(keys_of(story, kind), split.documents) for kind in KINDS},
                    self.scorer.tables(story),
                    weight,
                )
                for story in stories
            ]

        # Held-out stories tune the bias. Topics and gold mentions only add training pairs.
        self.held_out = {"train": examples(train, stories), "dev": examples(dev, dev.stories())}
        topics = [topic for topic in in_folds(train.stories(by="topic")) if topic not in stories]
        self.training = self.held_out["train"] + examples(train, topics, LOOK_ALIKE_WEIGHT)
        self.training += examples(train, in_folds(train.stories(train.gold_articles)), 0.5)
        self.readings: dict[Example, Reading] = {}

    def fit(self) -> SimilarityScorer:
        linked = [
            kind
            for kind in KINDS
            if any(len(set(e.labels[kind])) < len(e.labels[kind]) for e in self.training)
        ]
        if not linked:
            raise CrosscorefError("the train split has no two coreferent mentions in one group")
        for kind in linked:
            self._fit_rough(kind)
            if "learned" not in self.settings.without:
                self._fit_metric(kind)
            self._fit_first(kind)
        for example in (*self.training, *self.held_out["dev"]):
            self.readings[example] = Reading(
                self.scorer, example.story, example.first, example.members
            )
        for kind in linked:
            self._fit_second(kind)
        self._finish()
        return self.scorer.eval()

    def logits(self, example: Example, kind: str) -> np.ndarray:
        """Held-out logits of the second pass, [n_mentions, n_mentions]."""
        return self.readings[example].logits(kind, example.others(kind, LIKELY))

    def scored(self, example: Example, kind: str, logits: np.ndarray) -> Scored:
        return Scored(keys_of(example.story, kind), logits, growth=self.settings.growth)

    def _with(self, kind: str) -> list[Example]:
        return [example for example in self.training if kind in example.tables]

    def _stories_with(self, kind: str) -> list[Example]:
        return [example for example in self.held_out["train"] if kind in example.tables]

    def _fit_rough(self, kind: str) -> None:
        def inputs(example: Example) -> tuple[Pairs, np.ndarray]:
            pairs = Pairs.every(example.tables[kind])
            return pairs, self.scorer.rough_features(pairs)

        examples = self._stories_with(kind) or self._with(kind)
        network = self._fit_network(kind, "rough", examples, inputs)
        logits, weights = [np.zeros(1)], [np.zeros(1) + 1e-9]
        for example in examples:
            pairs, features = inputs(example)
            same, weight = example.targets(kind, pairs)
            logits.append(network.logits(features[same]))
            weights.append(weight[same])
        logit, weight = np.concatenate(logits), np.concatenate(weights)
        floor = np.quantile(logit, 1 - KEPT_LINKS, weights=weight, method="inverted_cdf")
        # A small corpus may hold only easy links, so never drop a pair that has any real chance.
        network.bias -= min(float(floor), -4)

    def _fit_metric(self, kind: str) -> None:
        examples = self._stories_with(kind)
        inputs = [self.scorer.metric_input(example.tables[kind]) for example in examples]
        if not inputs:
            return
        metric = Metric(self.n_members, inputs[0].shape[1], METRIC_SIZE).to(self.device)
        optimizer = adam(metric.parameters(), 1e-3, 0.1)
        for _ in range(METRIC_EPOCHS):
            for index in self.rng.permutation(len(examples)):
                example = examples[index]
                pairs = Pairs.every(example.tables[kind])
                same, weight = example.targets(kind, pairs)
                logits = metric(inputs[index])[0][:, pairs.left, pairs.right]
                folds = np.full(len(pairs), example.fold)
                descend(optimizer, self._loss(logits, same, weight / max(weight.sum(), 1), folds))
        self.scorer.parts[f"{kind} metric"] = metric.eval()

    def _lexicons(self, kind: str) -> dict[int | None, Votes]:
        """Word votes for each fold, counted without it, and under None those of all folds."""
        stories = []
        for example in self._stories_with(kind):
            pairs = Pairs.every(example.tables[kind])
            topic = example.fold, self.splits["train"].documents[example.story[0].id].topic
            same, _ = example.targets(kind, pairs)
            stories.append((example.fold, (topic, word_pairs(pairs), same)))
        return {
            unseen: count_votes(story for fold, story in stories if fold != unseen)
            for unseen in (None, *range(self.n_members))
        }

    def _fit_first(self, kind: str) -> None:
        found = {}
        lexicons = self._lexicons(kind) if f"{kind} metric" in self.scorer.parts else {}
        for example in (*self.training, *self.held_out["dev"]):
            if kind in example.tables:
                if lexicons:
                    self.scorer.lexicons[kind] = lexicons[example.fold]
                pairs = self.scorer.candidates(kind, example.tables[kind])
                found[example] = pairs, self.scorer.first_features(kind, pairs, example.members)
        if lexicons:
            self.scorer.lexicons[kind] = lexicons[None]
        network = self._fit_network(kind, "first", self._with(kind), found.__getitem__)
        for example, (pairs, features) in found.items():
            example.first[kind] = FirstPass(
                pairs, features, network.logits(features, example.members)
            )

    def _fit_second(self, kind: str) -> None:
        # The states that any schedule passes through. Entities go first, so often see singletons.
        thresholds = [1, 1, LIKELY, LIKELY, 0.7] if kind == ENTITY else [LIKELY, LIKELY, 0.5, 0.8]

        def inputs(example: Example) -> tuple[Pairs, np.ndarray]:
            reading = self.readings[example]
            other = example.others(kind, self.rng.choice(thresholds))
            return reading.pairs(kind), reading.features(kind, other)

        network = self._fit_network(kind, "second", self._with(kind), inputs)
        scored = [
            self.scored(e, kind, self.logits(e, kind))
            for examples in self.held_out.values()
            for e in examples
            if kind in e.tables
        ]
        gold = of_kind(self.splits["train"].gold | self.splits["dev"].gold, kind)
        network.bias += best_bias(scored, gold, singletons=not self.predicted)[0]

    def _fit_network(
        self,
        kind: str,
        name: str,
        examples: list[Example],
        inputs: Callable[[Example], tuple[Pairs, np.ndarray]],
    ) -> PairNetwork:
        columns = []
        for example in examples:
            pairs, features = inputs(example)
            same, weight = example.targets(kind, pairs)
            # Second-pass negatives are the hard ones, so all are kept.
            rate = np.where(same | (name == "second"), 1, NEGATIVES) * example.weight**0.5
            keep = self.rng.random(len(pairs)) < rate
            fold = np.full(keep.sum(), example.fold)
            columns.append((features[keep], same[keep], (weight / rate)[keep], fold))
        features, same, weight, fold = (np.concatenate(part) for part in zip(*columns, strict=True))
        settings, n_members, decay = self.settings, self.n_members, DECAY
        if name == "rough":  # one logistic regression, which learns from every fold
            quick = {"hidden": 0, "epochs": 2, "learning_rate": 10 * settings.learning_rate}
            settings, n_members, decay = settings.model_copy(update=quick), 1, 0
        network = PairNetwork(n_members, features.shape[1], settings.hidden)
        self.scorer.parts[f"{kind} {name}"] = network.to(self.device)
        if not len(features):
            return network.eval()
        x = torch.from_numpy(features).to(self.device)
        weight = weight / weight.mean() / settings.batch_size

        def loss(logits: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
            return self._loss(logits, same[rows], weight[rows], fold[rows])

        for epoch, total in fit_network(network, x, loss, settings, decay, self.rng):
            if name != "rough":
                self.run.record(f"{kind} {name} pass", epoch, loss=total / n_members)
        return network.eval()

    def _loss(
        self, logits: torch.Tensor, same: np.ndarray, weight: np.ndarray, fold: np.ndarray
    ) -> torch.Tensor:
        """logits: [n_members, n_pairs]. No member learns from its own fold."""
        seen = np.arange(len(logits))[:, None] != fold if len(logits) > 1 else True
        target, weights = (
            torch.tensor(array, dtype=torch.float32, device=self.device)
            for array in (same, weight * seen)
        )
        return binary_cross_entropy_with_logits(
            logits, target.expand_as(logits), weights, reduction="sum"
        )

    def _finish(self) -> None:
        """Tunes which detected mentions are kept, and reports, in the real joint loop. The scores
        of train are cross-validated over its topics."""
        least_support = self.scorer.least_support = dict.fromkeys(
            KINDS if self.predicted else (), 0.0
        )
        found = {
            split: [
                (task, resolve_jointly(task, [0.5, 0.5]))
                for task in (self.readings[example].task() for example in examples)
            ]
            for split, examples in self.held_out.items()
        }

        def f1(kind: str, singletons: bool, *splits: str) -> float:
            solved = (story for split in splits for story in found[split])
            kept = (reported(task.mentions[kind], c[kind], task.keep) for task, c in solved)
            gold = {k: v for s in splits for k, v in of_kind(self.splits[s].gold, kind).items()}
            stories = (([*label_of], np.array([*label_of.values()])) for label_of in kept)
            return held_out_f1(stories, gold, singletons=singletons)

        def merit(kind: str, support: float) -> float:
            least_support[kind] = support
            return f1(kind, True, *found) + f1(kind, False, *found)

        for kind in least_support:
            least_support[kind] = smoothed_best(SUPPORTS, [merit(kind, s) for s in SUPPORTS])[0]
            self.run.summary[f"least_support_{kind}"] = least_support[kind]
        for split, kind in product(found, self.scorer.kinds):
            held_out = f1(kind, not self.predicted, split)
            self.run.summary[f"held_out_{split}_{kind}"] = round(held_out, 2)
        log.info("CoNLL F1 on held-out topics: %s", self.run.summary)
