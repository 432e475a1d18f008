"""Our scorer. Three sieves narrow the pairs: a rough score, a first pass over similarities, and a
second pass that also sees the first's scores and the other kind's clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.clustering.linkage import larger_size, members_of
from crosscoref.documents.types import ENTITY, EVENT, KINDS
from crosscoref.files import read_json
from crosscoref.linking.clusters import Joined
from crosscoref.reading.table import Table
from crosscoref.research.corpora.types import OTHER_KIND, MentionKey
from crosscoref.research.features.article import Story, keys_of, mentions_of, role_links
from crosscoref.research.systems.joint import Clusters, Task, by_average_linkage
from crosscoref.research.systems.networks import Metric, PairNetwork
from crosscoref.research.systems.pairs import Pairs, stack
from crosscoref.research.systems.similarity.describe import describe
from crosscoref.research.systems.similarity.features import FIRST, ROUGH
from crosscoref.research.systems.similarity.joint_features import (
    SECOND,
    Side,
    Surroundings,
    same_clusters,
)
from crosscoref.research.systems.similarity.normalizer import Normalizer
from crosscoref.research.systems.similarity.representatives import merge_blocks
from crosscoref.research.systems.votes import Votes
from crosscoref.weights import load_weights, save_weights

EVERY = slice(None)  # all members; training scores each topic with the one that never saw it
HOPELESS = -4.0  # first-pass logits below this skip the second pass
# How many of the best rough scores get the first pass. Entities form longer chains.
PAIRS_A_MENTION, MIN_PAIRS = {EVENT: 40, ENTITY: 600}, 40_000
PRUNED = -9.0  # the logit of a pair that the rough score drops
Names = dict[str, list[str]]  # of each pass's features, as "family/name"
KNOWN: Names = {"rough": [*ROUGH], "first": [*FIRST], "second": [*SECOND]}


@dataclass(frozen=True, eq=False)
class FirstPass:
    pairs: Pairs  # those that the rough score kept
    features: np.ndarray  # [n_pairs, n_features]
    logits: np.ndarray  # [n_pairs]

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.pairs.matrix(self.logits, PRUNED)


class SimilarityScorer(nn.Module):
    def __init__(
        self, normalizer: Normalizer, without: list[str], growth: float, features: Names = KNOWN
    ) -> None:
        super().__init__()
        self.normalizer, self.without, self.growth = normalizer, without, growth
        self.least_support: dict[str, float] = {}  # by kind, of a detected mention that is kept
        self.features = {
            part: [name for name in names if name.partition("/")[0] not in without]
            for part, names in features.items()
        }
        # Named "<kind> rough", "<kind> metric", "<kind> first" and "<kind> second".
        self.parts: Any = nn.ModuleDict()
        self.lexicons: Any = nn.ModuleDict()  # by kind

    @property
    def kinds(self) -> list[str]:
        """The kinds that the training corpus had links for. Any other stays in singletons."""
        return [kind for kind in KINDS if f"{kind} rough" in self.parts]

    def tables(self, story: Story) -> dict[str, Table]:
        present = (kind for kind in KINDS if keys_of(story, kind))
        return {kind: self.normalizer(describe(story, kind)) for kind in present}

    def rough_features(self, pairs: Pairs) -> np.ndarray:
        return stack(column for name in self.features["rough"] for column in ROUGH[name](pairs))

    def candidates(self, kind: str, table: Table) -> Pairs:
        pairs = Pairs.every(table)
        rough = self.parts[f"{kind} rough"].logits(self.rough_features(pairs))
        rough[pairs.same("lemma")[0]] += -PRUNED
        budget = max(PAIRS_A_MENTION[kind] * pairs.n_mentions, MIN_PAIRS)
        if len(rough) > budget:
            rough[np.argpartition(rough, -budget)[:-budget]] = 0
        return pairs.where(rough > 0)

    def metric_input(self, table: Table) -> Tensor:
        """[n_mentions, dim], with unit variance."""
        views = [table[name][:, -2:].mean(1) for name in table if name.startswith("vector/head")]
        views += [
            table[name][:, len(table[name][0]) // 2] for name in table if "vector/span" in name
        ]
        joined = torch.from_numpy(np.hstack([view * view.shape[1] ** 0.5 for view in views]))
        return joined.float().to(self.normalizer.idf.device)

    @torch.no_grad()
    def first_features(self, kind: str, pairs: Pairs, members: slice = EVERY) -> np.ndarray:
        features = stack(column for name in self.features["first"] for column in FIRST[name](pairs))
        if f"{kind} metric" not in self.parts:
            return features
        learned = self.parts[f"{kind} metric"](self.metric_input(pairs.table), members)
        logits, prior = (hardware.to_numpy(part.mean(0)) for part in learned)
        a, b = prior[pairs.left], prior[pairs.right]
        columns = [pairs.of(logits), np.minimum(a, b), np.maximum(a, b)]
        if kind in self.lexicons:
            columns += self.lexicons[kind].features(pairs)
        return np.hstack([features, stack(columns)])

    def first_pass(self, kind: str, table: Table) -> FirstPass:
        pairs = self.candidates(kind, table)
        features = self.first_features(kind, pairs)
        return FirstPass(pairs, features, self.parts[f"{kind} first"].logits(features))

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        """Joins blocks' clusters by the first pass alone, as the mentions' surroundings are
        gone."""
        bias = float(self.parts[f"{kind} second"].bias) + self.growth
        return merge_blocks(
            blocks, lambda table: expit(self.first_pass(kind, table).matrix + bias), threshold
        )

    def read(self, story: Story, tables: dict[str, Table] | None = None) -> "Reading":
        tables = tables or self.tables(story)
        first = {kind: self.first_pass(kind, tables[kind]) for kind in self.kinds if kind in tables}
        return Reading(self, story, first, EVERY)

    def prepare(self, story: Story) -> Task:
        return self.read(story).task()

    def save(self, folder: Path) -> None:
        config = {
            "format": 2,
            "kind": "similarity",
            "features": self.features,
            "without": self.without,
            "growth": self.growth,
            "least_support": self.least_support,
            "lexicons": {kind: len(lexicon.keys) for kind, lexicon in self.lexicons.items()},
            "vectors": self.normalizer.shapes,
            "parts": {name: part.sizes for name, part in self.parts.items()},
        }
        save_weights(folder / "scorer", config, self.state_dict(), half=True)

    @classmethod
    def load(cls, folder: Path) -> "SimilarityScorer":
        config, state = load_weights(folder / "scorer")
        features = config.get("features") or read_json(Path(__file__).with_name("format-1.json"))
        growth = config.get("growth", 0)
        scorer = cls(Normalizer(config["vectors"]), config["without"], growth, features)
        scorer.least_support = config.get("least_support", {})
        scorer.lexicons.update({kind: Votes(n) for kind, n in config.get("lexicons", {}).items()})
        for name, sizes in config["parts"].items():
            scorer.parts[name] = (Metric if name.endswith("metric") else PairNetwork)(*sizes)
        scorer.load_state_dict(state)
        return scorer.to(hardware.device()).eval()


class Reading:
    """One story after the first pass, ready to be scored given any clusters."""

    def __init__(
        self, scorer: SimilarityScorer, story: Story, first: dict[str, FirstPass], members: slice
    ) -> None:
        self.scorer, self.story, self.first, self.members = scorer, story, first, members
        self.joint = "joint" not in scorer.without
        self.hopeful = {kind: found.logits > HOPELESS for kind, found in first.items()}
        side_by_kind, links = _sides(story, first), role_links(story)
        self._surroundings, self._fixed = {}, {}
        for kind, found in first.items():
            keep, kind_links = self.hopeful[kind], links[:, [0, 2, 1]] if kind == ENTITY else links
            around = Surroundings(
                found.pairs.where(keep),
                side_by_kind[kind],
                side_by_kind[OTHER_KIND[kind]],
                kind_links,
            )
            self._surroundings[kind] = around
            fixed = stack(c for name in scorer.features["second"] for c in SECOND[name](around))
            self._fixed[kind] = np.hstack([found.logits[keep, None], found.features[keep], fixed])

    def pairs(self, kind: str) -> Pairs:
        return self._surroundings[kind].pairs

    def features(self, kind: str, other: np.ndarray) -> np.ndarray:
        """[n_hopeful_pairs, n_features], given the other kind's clusters."""
        if not self.joint:
            return self._fixed[kind]
        changing = stack(same_clusters(self._surroundings[kind], other))
        return np.hstack([self._fixed[kind], changing])

    def logits(self, kind: str, other: np.ndarray) -> np.ndarray:
        """[n_mentions, n_mentions]"""
        if kind not in self.first:
            return np.full((len(keys_of(self.story, kind)),) * 2, -np.inf, dtype=np.float32)
        first, network = self.first[kind], self.scorer.parts[f"{kind} second"]
        logits = first.logits.copy()
        logits[self.hopeful[kind]] = network.logits(self.features(kind, other), self.members)
        return first.pairs.matrix(logits, PRUNED)

    def task(self, corrected: Callable[[str, np.ndarray], np.ndarray] | None = None) -> Task:
        """`corrected` may change a kind's logits before they are used."""
        last: dict[str, np.ndarray] = {}

        def scores(kind: str, clusters: Clusters) -> np.ndarray:
            logits = self.logits(kind, clusters[OTHER_KIND[kind]])
            logits = corrected(kind, logits) if corrected else logits
            last[kind] = expit(logits + self.scorer.growth * larger_size(clusters[kind]))
            return last[kind]

        def keep(keys: list[MentionKey], labels: np.ndarray) -> np.ndarray:
            kind = keys[0][3]
            confidence = np.array([span.score for _, span in mentions_of(self.story, kind)])
            supports = support(confidence, last.get(kind, np.ones((1, 1))), labels)
            return (confidence == 1) | (
                supports >= self.scorer.least_support[kind]
            )  # given ones score 1

        return Task(
            {kind: keys_of(self.story, kind) for kind in KINDS},
            by_average_linkage(scores),
            keep=keep if self.scorer.least_support else None,
            strength=lambda kind, labels: cohesion(last.get(kind, np.ones((1, 1))), labels),
        )


def cohesion(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each item's mean score with the rest of its cluster, or NaN if it is alone: [n]."""
    means = np.full(len(labels), np.nan)
    for rows in (rows for rows in members_of(labels) if len(rows) > 1):
        inner = scores[np.ix_(rows, rows)]
        means[rows] = (inner.sum(1) - inner.diagonal()) / (len(rows) - 1)
    return means


def support(sure: np.ndarray, links: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean of the detector's score and the best link in the mention's cluster, if it has one.

    A link counts as far as its other end is sure. sure: [n]; links: [n, n]. Returns [n].
    """
    mates = (labels[:, None] == labels) & ~np.eye(len(labels), dtype=bool)
    return np.where(mates.any(1), (sure + (mates * links * sure).max(1)) / 2, sure)


def _sides(story: Story, first: dict[str, FirstPass]) -> dict[str, Side]:
    numbers: dict[tuple[int, int], int] = {}
    places: dict[str, list[tuple[int, int]]] = {kind: [] for kind in KINDS}
    for document, article in enumerate(story):
        for span in article.spans:
            sentence = (document, int(article.parsed.sentence[span.head]))
            places[span.kind].append((numbers.setdefault(sentence, len(numbers)), document))
    side_by_kind = {}
    for kind, found in places.items():
        scores = expit(first[kind].matrix) if kind in first else np.zeros((len(found),) * 2, "f4")
        np.fill_diagonal(scores, 1)
        sentences, documents = np.array(found, dtype=np.int64).reshape(-1, 2).T
        side_by_kind[kind] = Side(scores, sentences, documents, len(numbers))
    return side_by_kind
