"""After Zeng et al. (2020) and CDLM: an encoder reads two marked contexts together.

That costs an encoder pass a pair, so it only corrects the similarity scorer's uncertain pairs.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosscoref import hardware
from crosscoref.research.features.article import Story, mentions_of
from crosscoref.research.systems.cross_encoder.pair_encoder import PairEncoder
from crosscoref.research.systems.joint import Task
from crosscoref.research.systems.similarity.model import SimilarityScorer
from crosscoref.weights import load_weights, save_weights


class Blend(NamedTuple):
    """How one kind's logits follow the encoder."""

    weight: float
    fade: float = 0  # the share of the similarity logit that the encoder replaces
    centre: float = 0  # where that logit has even odds, which is its tuned bias
    shift: float = 0

    def __call__(self, logits: np.ndarray, pairs: np.ndarray, read: np.ndarray) -> np.ndarray:
        """logits: [n, n]; pairs: [n_pairs, 2], in the upper triangle; read: [n_pairs]."""
        blended, chosen = logits + self.shift, tuple(pairs.T)
        blended[chosen] += self.weight * (read - self.fade * (logits[chosen] - self.centre))
        return blended


def uncertain(logits: np.ndarray, margin: float) -> np.ndarray:
    """The pairs that score within `margin` of 0.5: [n_pairs, 2]."""
    return np.argwhere(np.triu(np.abs(expit(logits) - 0.5) < margin, 1))


class CrossEncoderScorer:
    def __init__(
        self, base: SimilarityScorer, encoder: PairEncoder, margin: float, blends: dict[str, Blend]
    ) -> None:
        self.base, self.encoder, self.margin, self.blends = base, encoder, margin, blends

    def prepare(self, story: Story) -> Task:
        corrections: dict[str, tuple[np.ndarray, np.ndarray]] = {}

        def corrected(kind: str, logits: np.ndarray) -> np.ndarray:
            if kind not in corrections:  # once, in the first round
                pairs = uncertain(logits, self.margin)
                corrections[kind] = pairs, self.encoder.read(mentions_of(story, kind), pairs)
            return self.blends[kind](logits, *corrections[kind])

        return self.base.read(story).task(corrected)

    def save(self, folder: Path) -> None:
        self.base.save(folder / "similarity")
        config = {"encoder": self.encoder.about, "margin": self.margin, "blends": self.blends}
        config |= {"format": 2, "kind": "cross-encoder"}
        save_weights(folder / "scorer", config, self.encoder.learned())

    @classmethod
    def load(cls, folder: Path) -> "CrossEncoderScorer":
        config, state = load_weights(folder / "scorer")
        encoder = PairEncoder(**config["encoder"])
        encoder.restore(state)
        blends = config.get("blends") or {kind: [w] for kind, w in config["weights"].items()}
        return cls(
            SimilarityScorer.load(folder / "similarity"),
            encoder.to(hardware.device()).eval(),
            config["margin"],
            {kind: Blend(*values) for kind, values in blends.items()},
        )
