"""Chooses the device to compute on, and the precision that is fastest there."""

import logging
import os
import re
from functools import cache

import numpy as np
import torch

from crosscoref.errors import CrosscorefError

log = logging.getLogger(__name__)
PRECISIONS = ["auto", "float32", "bfloat16", "int8"]


def device() -> torch.device:
    if os.environ.get("CROSSCOREF_PRECISION") == "float32":
        # TF32 rounds to ten bits, and cuDNN uses it unless told not to.
        torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    name = os.environ.get("CROSSCOREF_DEVICE")
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    choices = [kind for kind, available in present.items() if available]
    if not name:
        # MPS must be asked for, since nothing here has been tested on it.
        return torch.device("cuda" if present["cuda"] and _can_run(torch.device("cuda")) else "cpu")
    choices += [f"cuda:{n}" for n in range(torch.cuda.device_count())]
    if name not in choices and name.removesuffix(":0") not in choices:
        raise CrosscorefError(f"CROSSCOREF_DEVICE: no {name!r} here; choose from {choices}")
    if name.startswith("cuda") and not _can_run(torch.device(name)):
        raise CrosscorefError(f"CROSSCOREF_DEVICE: {name} is too old for this PyTorch")
    return torch.device(name)


@cache
def _can_run(card: torch.device) -> bool:
    """Whether this build of PyTorch has kernels for so old a card."""
    architectures = " ".join(torch.cuda.get_arch_list()) if torch.version.cuda else ""
    built = [divmod(int(n), 10) for n in re.findall(r"\d+", architectures)]
    if built and torch.cuda.get_device_capability(card) < min(built):
        log.warning("the GPU is too old for PyTorch %s, so it is not used", torch.__version__)
        return False
    return True


def precision(on: torch.device) -> torch.dtype:
    """16-bit floats where the hardware multiplies them natively; emulation would be slower."""
    name = os.environ.get("CROSSCOREF_PRECISION", "auto")
    if name not in PRECISIONS:
        raise CrosscorefError(f"CROSSCOREF_PRECISION: choose from {PRECISIONS}, not {name!r}")
    if name == "bfloat16":
        return torch.bfloat16
    if name == "auto" and on.type == "cuda" and torch.cuda.get_device_capability(on) >= (8, 0):
        return torch.bfloat16
    if name == "auto" and on.type == "cpu" and has_bfloat16():
        return torch.bfloat16
    return torch.float32


def prefers_int8(on: torch.device) -> bool:
    """For frozen encoders, on CPUs with quick 8-bit products but no 16-bit ones."""
    name = os.environ.get("CROSSCOREF_PRECISION", "auto")
    if precision(on) != torch.float32 or on.type != "cpu" or name == "float32":
        return False
    if name == "int8" and not has_int8():
        log.warning("CROSSCOREF_PRECISION: int8 is very slow on this processor; using float32")
    return has_int8()


def has_bfloat16() -> bool:
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


def has_int8() -> bool:
    """Whether this processor has quick 8-bit products. Without them, they are 20 times slower."""
    has_vnni = torch.cpu.get_capabilities().get("avx512_vnni", False)
    return torch.backends.mkldnn.is_available() and (has_vnni or has_only_avx2())


def has_only_avx2() -> bool:
    """Then 8-bit products run twice as fast as floats, but only through oneDNN."""
    onednn = torch.backends.mkldnn.is_available()
    return onednn and torch.backends.cpu.get_cpu_capability() == "AVX2"


def mixed_precision(on: torch.device) -> torch.autocast:
    enabled = precision(on) != torch.float32
    return torch.autocast(on.type if enabled else "cpu", torch.bfloat16, enabled=enabled)


def device_of(module: torch.nn.Module) -> torch.device:
    return next(module.parameters()).device


def to_numpy(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().float().cpu().numpy()
