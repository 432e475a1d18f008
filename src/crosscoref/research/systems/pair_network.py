"""The perceptron over [a, b, a * b] that Barhom's and Cattan's models share."""

import torch
from torch import Tensor, nn

from crosscoref.hardware import mixed_precision

_CHUNK = 512  # pairs scored at once; their products fit the CPU's cache


def drop_dimensions(vectors: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with one mask for all rows, so that a product loses a dimension only once."""
    if not training or not rate:
        return vectors
    return vectors * nn.functional.dropout(vectors.new_ones(vectors.shape[1]), rate).sqrt()


class ProductNetwork(nn.Module):
    """Its first layer is split in three, so that `a` and `b` are multiplied once a mention."""

    def __init__(self, dim: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.sides = nn.Linear(dim, 2 * hidden, bias=False)
        self.product = nn.Linear(dim, hidden)
        self.rest = nn.Sequential(
            nn.ReLU(),
            nn.Linear(hidden, hidden),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(hidden, 1),
        )
        with torch.no_grad():
            self.sides.weight /= 3**0.5  # as in one layer over all three parts

    def forward(
        self, frozen: Tensor, trained: Tensor, left: Tensor, right: Tensor, extra: Tensor | None
    ) -> Tensor:
        """Logits, [n_pairs]. A mention's vector comes in two parts, [n_mentions, dim], which
        spares the first its gradient. `extra`, [n_pairs, hidden], is added to the first layer."""
        with mixed_precision(frozen.device):
            projected = self.sides(torch.cat([frozen, trained], 1))
            as_left, as_right = projected.chunk(2, 1)
            parts = frozen.to(projected.dtype), trained.to(projected.dtype)
            weights = [
                weight.to(projected.dtype).contiguous()
                for weight in self.product.weight.split([part.shape[1] for part in parts], 1)
            ]
            logits = []
            for start in range(0, max(len(left), 1), _CHUNK):
                i, j = left[start : start + _CHUNK], right[start : start + _CHUNK]
                hidden = (
                    as_left.index_select(0, i) + as_right.index_select(0, j) + self.product.bias
                )
                for part, weight in zip(parts, weights, strict=True):
                    if part.shape[1]:
                        product = part.index_select(0, i) * part.index_select(0, j)
                        hidden = hidden + nn.functional.linear(product, weight)
                if extra is not None:
                    hidden = hidden + extra[start : start + _CHUNK]
                logits.append(self.rest(hidden)[:, 0])
        return torch.cat(logits).float()
