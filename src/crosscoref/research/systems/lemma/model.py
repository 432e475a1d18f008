"""The baseline: mentions corefer if their heads have the same lemma."""

from pathlib import Path

import numpy as np

from crosscoref.documents.types import KINDS
from crosscoref.files import write_json
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Story, keys_of, mentions_of
from crosscoref.research.settings import Settings
from crosscoref.research.systems.joint import Clusters, Task


class LemmaScorer:
    @classmethod
    def fit(
        cls, train: list[Story], dev: list[Story], gold: dict[MentionKey, str], settings: Settings
    ) -> "LemmaScorer":
        return cls()

    def prepare(self, story: Story) -> Task:
        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            lemmas = [span.lemma for _, span in mentions_of(story, kind)]
            return np.unique(lemmas, return_inverse=True)[1] if threshold < 1 else clusters[kind]

        return Task({kind: keys_of(story, kind) for kind in KINDS}, merge)

    def save(self, folder: Path) -> None:
        write_json(folder / "scorer.json", {"format": 1, "kind": "lemma"})

    @classmethod
    def load(cls, folder: Path) -> "LemmaScorer":
        return cls()
