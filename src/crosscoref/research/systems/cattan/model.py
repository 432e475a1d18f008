"""The end-to-end model of Cattan et al. (2021). It has no joint features."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.documents.types import ENTITY, Mention
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Article, Story
from crosscoref.research.systems.detector.span_scorer import Spans, SpanScorer, story_spans
from crosscoref.research.systems.joint import Task, by_average_linkage
from crosscoref.research.systems.pair_network import ProductNetwork, drop_dimensions
from crosscoref.weights import load_weights, save_weights


class CattanModel(nn.Module):
    """The span and pair scorers for one kind: events, entities, or "all"."""

    bias: Tensor

    def __init__(self, dim: int, hidden: int, *, predicted: bool) -> None:
        super().__init__()
        self.predicted = predicted
        self.spans = SpanScorer(dim, hidden)
        self.pairs = ProductNetwork(self.spans.size, hidden, 0.3)
        self.register_buffer("bias", torch.zeros(()))  # tuned on dev

    def forward(self, spans: Spans, pairs: np.ndarray) -> Tensor:
        """Logits for `pairs`, [n_pairs, 2]: the pair's score, plus each predicted mention's."""
        used, numbers = np.unique(pairs, return_inverse=True)
        # With gold mentions, the paper leaves the attention and width weights untrained.
        with torch.set_grad_enabled(self.predicted and torch.is_grad_enabled()):
            vectors = drop_dimensions(self.spans.vectors(spans.take(used)), 0.3, self.training)
        left, right = torch.tensor(numbers.reshape(-1, 2), device=vectors.device).T
        logits = self.pairs(vectors, vectors[:, :0], left, right, None)
        if self.predicted:
            mention = self.spans.score_vectors(vectors)
            logits = logits + mention[left] + mention[right]
        return logits

    @torch.no_grad()
    def logits(self, spans: Spans) -> np.ndarray:
        """[n_spans, n_spans], filled above the diagonal."""
        logits = np.zeros((len(spans.keys),) * 2, dtype=np.float32)
        if len(logits) > 1:
            pairs = np.triu_indices(len(logits), 1)
            logits[pairs] = hardware.to_numpy(self(spans, np.stack(pairs, 1)) + self.bias)
        return logits


class CattanScorer(nn.Module):
    def __init__(self, dim: int, hidden: int, kinds: list[str], predicted: bool) -> None:
        super().__init__()
        self.config = {"dim": dim, "hidden": hidden, "kinds": kinds, "predicted": predicted}
        self.predicted = predicted
        self.kinds: Any = nn.ModuleDict(
            {k: CattanModel(dim, hidden, predicted=predicted) for k in kinds}
        )

    def mentions(self, story: Story, kind: str) -> Spans:
        spans = story_spans(story, kind, given=not self.predicted)
        return self.kinds[kind].spans.prune(spans, kind) if self.predicted else spans

    def candidates(self, article: Article) -> list[Mention]:
        keys = (key for kind in self.kinds for key in self.mentions([article], kind).keys)
        return [
            Mention(start, end, ENTITY if kind == "all" else kind) for _, start, end, kind in keys
        ]

    def prepare(self, story: Story) -> Task:
        found = {kind: self.mentions(story, kind) for kind in self.kinds}
        scores = {kind: expit(self.kinds[kind].logits(spans)) for kind, spans in found.items()}
        return Task(
            {kind: spans.keys for kind, spans in found.items()},
            by_average_linkage(lambda kind, clusters: scores[kind]),
            keep=outermost if self.predicted else None,
        )

    def save(self, folder: Path) -> None:
        save_weights(folder / "scorer", {"kind": "cattan", "model": self.config}, self.state_dict())

    @classmethod
    def load(cls, folder: Path) -> "CattanScorer":
        config, state = load_weights(folder / "scorer")
        scorer = cls(**config["model"])
        scorer.load_state_dict(state)
        return scorer.to(hardware.device()).eval()


def outermost(keys: list[MentionKey], labels: np.ndarray) -> np.ndarray:
    """Which spans lie inside no other of their own cluster, [n_spans]."""
    document = np.unique([key[0] for key in keys], return_inverse=True)[1]
    start, end = np.array([key[1:3] for key in keys]).reshape(-1, 2).T
    together = (labels[:, None] == labels) & (document[:, None] == document)
    return (together & (start[:, None] >= start) & (end[:, None] <= end)).sum(1) == 1
