"""The device to compute on, and the precision that is fastest there."""

import os

import numpy as np
import torch

from crosscoref.errors import CrosscorefError


def device() -> torch.device:
    name = os.environ.get("CROSSCOREF_DEVICE")
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    choices = [kind for kind, available in present.items() if available]
    if name and name.partition(":")[0] not in choices:
        raise CrosscorefError(f"CROSSCOREF_DEVICE: no {name!r} here; choose from {choices}")
    return torch.device(name or choices[0])


def precision(on: torch.device) -> torch.dtype:
    """16-bit floats where the hardware multiplies them natively; emulation would be slower."""
    name = os.environ.get("CROSSCOREF_PRECISION", "auto")
    if name not in ("auto", "float32"):
        raise CrosscorefError(f"CROSSCOREF_PRECISION: choose auto or float32, not {name!r}")
    if name == "auto" and on.type == "cuda" and torch.cuda.is_bf16_supported(False):
        return torch.bfloat16
    if name == "auto" and on.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32


def prefers_int8(on: torch.device) -> bool:
    """For frozen encoders, on CPUs with 8-bit products but no 16-bit ones."""
    wanted = os.environ.get("CROSSCOREF_PRECISION") != "float32" and on.type == "cpu"
    return wanted and precision(on) == torch.float32 and torch.cpu._is_vnni_supported()


def mixed_precision(on: torch.device) -> torch.autocast:
    enabled = precision(on) != torch.float32
    return torch.autocast(on.type if enabled else "cpu", torch.bfloat16, enabled=enabled)


def device_of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters()).device


def to_numpy(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().float().cpu().numpy()
