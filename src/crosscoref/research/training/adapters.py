"""Low-rank adapters (Hu et al. 2021), which are all that training changes in an encoder."""

from typing import Any

import torch
from torch import Tensor, nn

from crosscoref.reading.encoder import Encoder
from crosscoref.reading.encoders.quantized import Int8Linear


class Adapter(nn.Module):
    def __init__(self, n_in: int, n_out: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, n_in) / n_in**0.5 / 2)
        self.up = nn.Parameter(torch.zeros(n_out, rank))


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Module, weight: Tensor, adapter: Adapter) -> None:
        super().__init__()
        self.frozen, self.adapter = frozen, adapter
        self.transposed = _transposed(weight) if isinstance(frozen, Int8Linear) else None

    def forward(self, x: Tensor) -> Tensor:
        if self.transposed:
            plain = _In8Bits.apply(x, self.frozen, self.transposed)
        else:
            plain = self.frozen(x)
        return plain + x @ self.adapter.down.T @ self.adapter.up.T


class _In8Bits(torch.autograd.Function):
    """A frozen layer needs no gradient of its own, so both of its products can be in 8 bits."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: nn.Module, transposed: nn.Module) -> Tensor:
        context.transposed = transposed
        return layer(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed(gradient), None, None


@torch.no_grad()
def _transposed(weight: Tensor) -> Int8Linear:
    layer = nn.Linear(weight.shape[0], weight.shape[1], bias=False)
    layer.weight.copy_(weight.T)
    return Int8Linear(layer, torch.zeros(1, len(weight)))


def adapt(encoder: Encoder, rank: int, *, in_8_bits: bool) -> nn.ModuleDict:
    """Gives each tuned linear layer an adapter. Returns them, by the names that `Reader` merges."""
    layers = encoder.tuned.named_modules()
    weights = {name: layer.weight for name, layer in layers if isinstance(layer, nn.Linear)}
    if in_8_bits:
        encoder.use_8_bits()
    adapters = nn.ModuleDict()
    for name, weight in weights.items():
        adapter = Adapter(weight.shape[1], weight.shape[0], rank).to(weight.device)
        adapters[name.replace(".", "/")] = adapter
        adapted = _Adapted(encoder.tuned.get_submodule(name), weight, adapter)
        encoder.tuned.set_submodule(name, adapted)
    return adapters
