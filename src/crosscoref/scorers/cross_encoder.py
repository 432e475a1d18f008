"""After Zeng et al. (2020) and CDLM: an encoder reads two marked contexts together.

That costs an encoder pass a pair, so it only corrects the similarity scorer's uncertain pairs.
"""

from pathlib import Path

import numpy as np
import torch
import transformers
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.clustering.joint import Clusters, Task, by_average_linkage
from crosscoref.documents.types import KINDS, OTHER_KIND
from crosscoref.features.article import Found, Story, keys_of, mentions_of
from crosscoref.features.transformer import cached_revision, load_tokenizer, pretrained
from crosscoref.scorers.similarity.model import SimilarityScorer
from crosscoref.weights import load_weights, save_weights

_CONTEXT = 16  # tokens on each side of a mention
_MARKERS = ["<m>", "</m>"]
_BATCH = 64


def marked(mention: Found) -> str:
    parsed, span = mention[0].parsed, mention[1]
    before = parsed.word[max(span.first - _CONTEXT, 0) : span.first]
    after = parsed.word[span.stop : span.stop + _CONTEXT]
    inside = parsed.word[span.first : span.stop][:_CONTEXT]
    return " ".join([*before, _MARKERS[0], *inside, _MARKERS[1], *after])


def uncertain(logits: np.ndarray, margin: float) -> np.ndarray:
    """The pairs that score within `margin` of 0.5: [n_pairs, 2]."""
    return np.argwhere(np.triu(np.abs(expit(logits) - 0.5) < margin, 1))


class CrossEncoder(nn.Module):
    def __init__(self, name: str, revision: str | None = None) -> None:
        super().__init__()
        self.tokenizer = load_tokenizer(name, revision)
        self.tokenizer.add_tokens(_MARKERS, special_tokens=True)
        load = transformers.AutoModel.from_pretrained
        self.encoder = pretrained(load, name, revision=revision, dtype=torch.float32)
        self.encoder.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)
        self.encoder.get_input_embeddings().requires_grad_(False)  # most of a small model
        self.about = {"name": name, "revision": cached_revision(name, revision)}
        dim = self.encoder.config.hidden_size
        self.head = nn.Sequential(nn.Linear(3 * dim, 128), nn.ReLU(), nn.Linear(128, 1))

    def forward(self, pairs: list[tuple[str, str]]) -> Tensor:
        """A correction to each pair's logit, [n_pairs]."""
        limit = min(self.tokenizer.model_max_length, 256)
        sides = [list(side) for side in zip(*pairs, strict=True)]
        batch = self.tokenizer(
            *sides, padding=True, truncation=True, max_length=limit, return_tensors="pt"
        )
        batch = batch.to(hardware.device_of(self))
        opened, closed = (
            (batch["input_ids"] == self.tokenizer.convert_tokens_to_ids(m)).cumsum(1)
            for m in _MARKERS
        )
        with hardware.mixed_precision(hardware.device_of(self)):
            states = self.encoder(**batch).last_hidden_state.float()  # [n_pairs, n_subwords, dim]
        masks = (((opened == n) & (closed == n - 1)).float()[..., None] for n in (1, 2))
        a, b = ((states * mask).sum(1) / mask.sum(1).clamp(min=1) for mask in masks)
        return self.head(torch.cat([states[:, 0], a + b, a * b], 1))[:, 0]

    @torch.no_grad()
    def corrections(self, mentions: list[Found], pairs: np.ndarray) -> np.ndarray:
        texts = [(marked(mentions[i]), marked(mentions[j])) for i, j in pairs]
        parts = (self(texts[i : i + _BATCH]) for i in range(0, len(texts), _BATCH))
        return np.concatenate([np.zeros(0, "f4"), *map(hardware.to_numpy, parts)])


class CrossEncoderScorer:
    def __init__(
        self,
        base: SimilarityScorer,
        encoder: CrossEncoder,
        margin: float,
        weights: dict[str, float],
    ) -> None:
        self.base, self.encoder, self.margin = base, encoder, margin
        self.weights = weights  # of the correction, by kind

    def prepare(self, story: Story) -> Task:
        reading = self.base.read(story)
        corrections: dict[str, np.ndarray] = {}

        def scores(kind: str, clusters: Clusters) -> np.ndarray:
            logits = reading.logits(kind, clusters[OTHER_KIND[kind]])
            if kind not in corrections:  # read once, in the first round
                pairs, corrections[kind] = uncertain(logits, self.margin), np.zeros_like(logits)
                corrections[kind][tuple(pairs.T)] = self.encoder.corrections(
                    mentions_of(story, kind), pairs
                )
            return expit(logits + self.weights[kind] * corrections[kind])

        return Task({kind: keys_of(story, kind) for kind in KINDS}, by_average_linkage(scores))

    def save(self, folder: Path) -> None:
        self.base.save(folder / "similarity")
        config = {"encoder": self.encoder.about, "margin": self.margin, "weights": self.weights}
        save_weights(
            folder / "scorer", {"kind": "cross-encoder", **config}, self.encoder.state_dict()
        )

    @classmethod
    def load(cls, folder: Path) -> "CrossEncoderScorer":
        config, state = load_weights(folder / "scorer")
        encoder = CrossEncoder(**config["encoder"])
        encoder.load_state_dict(state)
        base = SimilarityScorer.load(folder / "similarity")
        return cls(base, encoder.to(hardware.device()).eval(), config["margin"], config["weights"])
