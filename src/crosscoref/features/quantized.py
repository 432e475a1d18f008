"""8-bit linear layers for frozen encoders, on CPUs that multiply such integers natively."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_ROWS = 256  # multiplied at once; their products fit the CPU's cache


def _to_int8(rows: Tensor) -> tuple[Tensor, Tensor]:
    """[n, dim] to integers, [n, dim], and each row's step, [n, 1]. Overwrites `rows`."""
    step = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    step = step.clamp_(min=1e-12) / 127
    return rows.mul_(1 / step).round_().to(torch.int8), step


class Int8Linear(nn.Module):
    """Each subword has its own scale, so that its result does not depend on its batch.

    A few input dimensions of a transformer are far larger than the rest. Centring and shrinking
    them, and folding that into the weights, keeps them from using up the 8 bits.
    """

    def __init__(self, layer: nn.Linear, typical: Tensor) -> None:
        """typical: inputs that the layer has seen, [n, n_in]."""
        super().__init__()
        centre = typical.median(0).values
        spread = (typical - centre).square().mean(0).sqrt()
        self.shrink = (spread / spread.mean().clamp(min=1e-6)).clamp(min=1).rsqrt()
        self.shift, self.bias = -centre * self.shrink, layer(centre)
        integers, step = _to_int8(layer.weight / self.shrink)
        self.integers, self.step = integers.T, step.T

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        result = rows.new_empty(len(rows), len(self.bias))
        for part, out in zip(rows.split(_ROWS), result.split(_ROWS), strict=True):
            integers, step = _to_int8(torch.addcmul(self.shift, part, self.shrink))
            out.copy_(torch._int_mm(integers, self.integers)).mul_(step)
            torch.addcmul(self.bias, out, self.step, out=out)
        return result.view(*x.shape[:-1], -1)


@torch.inference_mode()
def quantize(layers: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace each linear layer that `run_sample` reaches."""
    seen: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen[layer] = inputs[0].flatten(0, -2)

    linear = [layer for layer in layers.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(note) for layer in linear]
    run_sample()
    for hook in hooks:
        hook.remove()
    for parent in list(layers.modules()):
        for name, layer in parent.named_children():
            if layer in seen and isinstance(layer, nn.Linear):
                setattr(parent, name, Int8Linear(layer, seen.pop(layer)))
