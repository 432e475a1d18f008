"""The similarity scorer's trained parts. Each holds one member for every fold of the topics."""

import itertools

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize

from crosscoref.hardware import device_of, to_numpy

_ROWS = 1024  # scored at once; their activations fit the CPU's cache
_SURE = 2.5  # the size of the first member's logit from which the others are skipped


class Stacked(nn.Module):
    """Independent linear layers, run as one batched product."""

    def __init__(self, n_members: int, n_in: int, n_out: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(n_members, n_in, n_out) / (2 * n_in) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(n_members, 1, n_out))

    def forward(self, x: Tensor, members: slice = slice(None)) -> Tensor:
        """[n_members or 1, n, n_in] to [n_members, n, n_out]"""
        weight = self.weight[members]
        return torch.baddbmm(self.bias[members], x.expand(len(weight), -1, -1), weight)


class PairNetwork(nn.Module):
    """A perceptron over standardised pair features; with no hidden layer, logistic regression."""

    mean: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self, n_members: int, n_features: int, hidden: int) -> None:
        super().__init__()
        self.sizes = [n_members, n_features, hidden]
        widths = [n_features, hidden, max(hidden // 2, 1), 1] if hidden else [n_features, 1]
        self.layers = nn.ModuleList(Stacked(n_members, a, b) for a, b in itertools.pairwise(widths))
        self.register_buffer("mean", torch.zeros(n_features))
        self.register_buffer("scale", torch.ones(n_features))
        self.register_buffer("bias", torch.zeros(()))  # tuned on held-out topics

    def forward(self, features: Tensor, members: slice = slice(None)) -> Tensor:
        """[n_pairs, n_features] to logits, [n_members, n_pairs]"""
        x = dropout(
            (features - self.mean) / self.scale, 0.1, self.training and len(self.layers) > 1
        )
        x = self.layers[0](x[None], members)
        for layer in self.layers[1:]:
            x = layer(x.relu_(), members)
        return x[..., 0] + self.bias

    @torch.inference_mode()
    def logits(self, features: np.ndarray, members: slice = slice(None)) -> np.ndarray:
        """The members' mean, [n_pairs]. Where the first is sure, the others are not asked."""
        rows = torch.from_numpy(features).to(device_of(self))
        size = _ROWS if len(self.layers) > 1 else 64 * _ROWS
        first, stop, _ = members.indices(self.sizes[0])
        logits = torch.cat([self(part, slice(first, first + 1))[0] for part in rows.split(size)])
        if stop - first > 1:
            for unsure in (logits.abs() < _SURE).nonzero()[:, 0].split(size):
                others = self(rows[unsure], slice(first + 1, stop)).sum(0)
                logits[unsure] = (logits[unsure] + others) / (stop - first)
        return to_numpy(logits)


class Metric(nn.Module):
    """A learned comparison of two mentions' raw vectors.

    It knows what similarities cannot, such as that reporting verbs seldom corefer, but it also
    memorises topics. So the pair networks only ever see its held-out scores.
    """

    def __init__(self, n_members: int, dim: int, size: int) -> None:
        super().__init__()
        self.sizes = [n_members, dim, size]
        self.project = Stacked(n_members, dim, size + 1)
        self.sharpness = nn.Parameter(torch.ones(n_members, 1, 1))

    def forward(self, vectors: Tensor, members: slice = slice(None)) -> tuple[Tensor, Tensor]:
        """[n, dim] to logits [n_members, n, n], and each mention's own part, [n_members, n]."""
        projected = self.project(dropout(vectors, 0.3, self.training)[None], members)
        point, prior = normalize(projected[..., 1:], dim=2), projected[..., 0] / 4
        cosine = 8 * self.sharpness[members] * (point @ point.mT - 0.5)
        return cosine + prior[:, :, None] + prior[:, None], prior
