"""A perceptron over the product and the difference of two mentions' vectors. Copy it to start."""

import torch
from torch import Tensor, nn


class Network(nn.Module):
    def __init__(self, dim: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2 * dim, hidden), nn.ReLU(), nn.Dropout(0.2), nn.Linear(hidden, 1)
        )

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """Two of [n_pairs, dim] to logits, [n_pairs]."""
        return self.layers(torch.cat([left * right, (left - right).abs()], 1))[:, 0]
