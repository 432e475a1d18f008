"""Gives frozen encoders 8-bit linear layers, on CPUs that multiply such integers faster."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from crosscoref import hardware

_ROWS = 512  # multiplied at once; their products fit the CPU's cache
SAMPLE = (  # shows which dimensions of an encoder are large
    "Two people were killed on Monday, when a storm hit the coast near Lisbon, officials said. "
    "'We don't know why it happened,' the mayor, 54, told reporters. The company, which bought "
    "its rival for $1.2 billion in 2009, denies the charges and will appeal."
)


def _steps(rows: Tensor, most: int) -> Tensor:
    """The scale that brings each row within ±`most`: [n, dim] to [n, 1]."""
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return largest.clamp_(min=1e-12) / most


def _product(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """A function that multiplies rows by `weight`, [n_out, n_in], in integers.

    Its rows, [n, n_in], hold values from -127 to 127, and it overwrites them.
    """
    if not hardware.has_only_avx2():
        steps = _steps(weight, 127)
        # PyTorch has no public product of integers, so pyproject.toml bounds its version.
        integers = (weight / steps).round_().to(torch.int8).T
        return lambda rows: torch._int_mm(rows.round_().to(torch.int8), integers) * steps.T
    # AVX2 adds pairs of products in 16 bits, which weights of 7 cannot overflow.
    steps, zeros = _steps(weight, 63), torch.zeros(len(weight), dtype=torch.int64)
    packed = torch.ops.onednn.qlinear_prepack((weight / steps).round_().to(torch.int8), None)
    plain = None, 1.0, 0, torch.float32, "none", (), ""  # no bias, and floats as they are
    rest = packed, steps[:, 0], zeros, *plain

    def product(rows: Tensor) -> Tensor:
        # oneDNN compiles a kernel for each new number of rows, so that number is rounded up.
        padded = torch.zeros(len(rows) + -len(rows) % 16, rows.shape[1], dtype=torch.uint8)
        padded[: len(rows)] = rows.add_(128.5)
        return torch.ops.onednn.qlinear_pointwise(padded, 1.0, 128, *rest)[: len(rows)]

    return product


class Int8Linear(nn.Module):
    """A linear layer in 8 bits. Each row has its own scale, so its batch does not affect it.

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
        self.product = _product(layer.weight / self.shrink)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        result = rows.new_empty(len(rows), len(self.bias))
        for part, out in zip(rows.split(_ROWS), result.split(_ROWS), strict=True):
            evened = torch.addcmul(self.shift, part, self.shrink)
            steps = _steps(evened, 127)
            torch.addcmul(self.bias, self.product(evened.mul_(1 / steps)), steps, out=out)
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
