"""Scores pairs of chains: one network for events and entities, within and across documents.

A chain is the mentions of one thing in one document. Before a document is linked, each of its
candidates is a chain of one.
"""

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref.reading.codes import N_CODES
from crosscoref.reading.comparison import BAGS, Comparison, Pairs

VIEW, N_OWN_VIEWS, N_VIEWS = 32, 4, 9
N_STANDING_FEATURES = 5
_HIDDEN, _CODE_WIDTH, _ROUGH_WIDTH = 128, 48, 64
_AT_ONCE = 1024  # pairs; their states fit the processor's cache


class PairScorer(nn.Module):
    """Scores whether two chains corefer. `across` is 0 within a document, and 1 within a story."""

    def __init__(self, n_conventions: int) -> None:
        super().__init__()
        size = N_VIEWS * VIEW
        self.queries = nn.Linear(size, 3 * _ROUGH_WIDTH)  # as the later, the earlier, or either
        self.rough_words = nn.Parameter(torch.tensor([[3.0, 3.0, 2.0]] * 2))
        self.rough_bias = nn.Parameter(torch.tensor([-4.0, -6.0]))
        # What a chain adds to a pair's hidden state, on either side of it, in those three forms.
        self.sides = nn.Linear(size, 3 * _HIDDEN)
        self.product = nn.Linear(size, _HIDDEN)
        self.codes = nn.EmbeddingBag(N_CODES, _CODE_WIDTH, mode="sum")
        self.features = nn.Linear(N_VIEWS + 3 * len(BAGS) + _CODE_WIDTH, _HIDDEN)
        self.conventions = nn.Parameter(torch.zeros(2, n_conventions, _HIDDEN))
        self.hidden = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN // 2), nn.GELU())
        self.score = nn.Linear(_HIDDEN // 2, 2)
        self.rescore = nn.Sequential(
            nn.Linear(_HIDDEN // 2 + N_STANDING_FEATURES, _HIDDEN // 2),
            nn.GELU(),
            nn.Linear(_HIDDEN // 2, 1),
        )
        nn.init.normal_(self.codes.weight, std=0.1)

    def rough(self, vectors: Tensor, comparison: Comparison, across: int) -> Tensor:
        """Cheap logits of all pairs, [n, n], from `vectors`, [n, N_VIEWS, VIEW]."""
        later, earlier, either = self.queries(vectors.flatten(1)).chunk(3, 1)
        products = either @ either.T if across else later @ earlier.T
        logits = products / _ROUGH_WIDTH**0.5 + self.rough_bias[across]
        for weight, cosines in zip(self.rough_words[across], comparison.rough_cosines, strict=True):
            logits += weight * torch.as_tensor(cosines, device=vectors.device)
        return logits

    def forward(
        self, vectors: Tensor, pairs: Pairs, codes: np.ndarray, across: int, convention: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the pairs' rough logits, [n_pairs], and their hidden states.

        codes: [n_pairs, n_features]. convention: [n_conventions], how far each corpus's idea of
        coreference is to hold.
        """
        device = vectors.device
        later, earlier, either = self.sides(vectors.flatten(1)).chunk(3, 1)
        as_left, as_right = (either, either) if across else (later, earlier)
        units = nn.functional.normalize(vectors, dim=2)
        likeness = np.hstack([np.sqrt(pairs.cosines), pairs.cosines > 0, pairs.differ], dtype="f4")
        columns = (
            torch.as_tensor(column, device=device).split(_AT_ONCE)
            for column in (pairs.left, pairs.right, codes, likeness)
        )
        batches = []
        for left, right, pair_codes, overlaps in zip(*columns, strict=True):
            product = units.index_select(0, left) * units.index_select(0, right)
            features = torch.cat([product.sum(2), overlaps, self.codes(pair_codes)], 1)
            summed = (
                as_left.index_select(0, left)
                + as_right.index_select(0, right)
                + self.product(product.flatten(1)) * VIEW / 2
                + self.features(features * 2)
                + convention @ self.conventions[across]
            )
            batches.append(self.hidden(summed))
        hidden = torch.cat(batches)  # [n_pairs, _HIDDEN / 2]
        return self.score(hidden)[:, across] * 2, hidden
