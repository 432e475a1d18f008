"""After Lee et al. (2012): a linear score of how good it is to merge two clusters.

Its features belong to clusters, not mentions, so they are computed again after every merge.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch

from crosscoref.clustering.linkage import renumber
from crosscoref.documents.types import ENTITY, KINDS, ROLES
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.corpora.types import OTHER_KIND
from crosscoref.research.features.article import Article, Story, keys_of, mentions_of, role_links
from crosscoref.research.systems.joint import Clusters, Task
from crosscoref.weights import load_weights, save_weights

BAGS: dict[str, Callable[[Article, Span], Iterable[object]]] = {
    "head lemma": lambda a, s: [s.lemma],
    "words": lambda a, s: a.parsed.lemma[s.first : s.stop],
    "modifiers": lambda a, s: (a.parsed.lemma[t] for t in a.parsed.children[s.head]),
    "sentence": lambda a, s: {
        a.parsed.lemma[t]
        for t in range(*a.parsed.sentences[a.parsed.sentence[s.head]])
        if a.parsed.pos[t] in ("NOUN", "PROPN", "VERB", "NUM")
    },
    "document": lambda a, s: [a.id],
    "tag": lambda a, s: [a.parsed.tag[s.head]],
    "entity type": lambda a, s: filter(None, [a.parsed.entity[s.head]]),
    "pronoun": lambda a, s: [True] * (a.parsed.pos[s.head] == "PRON"),
}
N_FEATURES = len(BAGS) + len(ROLES) + 3  # and word vectors, their square, and a constant


class Merger:
    """Clusters of one kind, as the dot products of their mentions' summed feature vectors."""

    def __init__(self, story: Story, kind: str, clusters: Clusters) -> None:
        mentions, links = mentions_of(story, kind), role_links(story)
        links = links[:, [0, 2, 1]] if kind == ENTITY else links
        rows = [
            _counts([list(bag(article, span)) for article, span in mentions])
            for bag in BAGS.values()
        ]
        for role in range(len(ROLES)):
            fillers: list[list[object]] = [[] for _ in mentions]
            for _, mention, other in links[links[:, 0] == role]:
                fillers[mention].append(clusters[OTHER_KIND[kind]][other])
            rows.append(_counts(fillers))
        # Word vectors stand in for Lee et al.'s WordNet and thesaurus features.
        heads = np.array(
            [
                article.word_vector([span.head]) if article.words else [0.0]
                for article, span in mentions
            ]
        )
        rows.append(heads / np.linalg.norm(heads, axis=1, keepdims=True).clip(min=1e-6))
        self.labels = renumber(clusters[kind])
        members = np.eye(self.labels.max() + 1)[self.labels].T
        sums = [members @ matrix for matrix in rows]
        self.dots = np.array([total @ total.T for total in sums], "f4")  # [n_views, n, n]
        self.alive = np.ones(len(members), dtype=bool)

    def features(self, rows: slice = slice(None)) -> np.ndarray:
        """Cosines of some clusters with all: [n_rows, n_clusters, N_FEATURES]."""
        norms = np.sqrt(np.einsum("vii->vi", self.dots)).clip(min=1e-6)
        cosines = self.dots[:, rows] / norms[:, rows, None] / norms[:, None]
        return np.stack([*cosines, cosines[-1] ** 2, np.ones_like(cosines[0])], -1)

    def merge(self, a: int, b: int) -> None:
        self.dots[:, a] += self.dots[:, b]
        self.dots[:, :, a] += self.dots[:, :, b]
        self.labels[self.labels == b], self.alive[b] = a, False

    def merge_above(self, weights: np.ndarray, threshold: float) -> np.ndarray:
        """Merges the best pair until none exceeds the threshold (Algorithm 1 of the thesis). Scores
        above 1 count as 1."""
        scores = self.features() @ weights
        np.fill_diagonal(scores, -np.inf)
        while min(scores.max(), 1) > threshold:
            a, b = divmod(int(scores.argmax()), len(scores))
            self.merge(a, b)
            scores[a] = scores[:, a] = np.where(
                self.alive, self.features(slice(a, a + 1))[0] @ weights, -np.inf
            )
            scores[b] = scores[:, b] = scores[a, a] = -np.inf
        return renumber(self.labels)


def _counts(bags: list[list[object]]) -> np.ndarray:
    columns = {item: n for n, item in enumerate(dict.fromkeys(i for bag in bags for i in bag))}
    counts = np.zeros((len(bags), len(columns)))
    for row, bag in enumerate(bags):
        counts[row, [columns[item] for item in bag]] = 1
    return counts


class LinearScorer:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights  # by kind, [N_FEATURES]

    def prepare(self, story: Story) -> Task:
        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            return Merger(story, kind, clusters).merge_above(self.weights[kind], threshold)

        return Task({kind: keys_of(story, kind) for kind in KINDS}, merge)

    def save(self, folder: Path) -> None:
        state = {kind: torch.tensor(weights) for kind, weights in self.weights.items()}
        save_weights(folder / "scorer", {"kind": "linear"}, state)

    @classmethod
    def load(cls, folder: Path) -> "LinearScorer":
        return cls({kind: w.numpy() for kind, w in load_weights(folder / "scorer")[1].items()})
