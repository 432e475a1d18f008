"""Saves and loads weights as safetensors, with versioned JSON beside them."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import atomic, read_json, write_json

FORMAT = 3  # the newest that can be read; a config is written as 1 unless it names another
State = dict[str, torch.Tensor]


def save_weights(stem: Path, config: dict[str, Any], state: State, *, half: bool = False) -> None:
    """Write `<stem>.json` and `<stem>.safetensors`."""
    tensors = {
        name: (value.half() if half and value.is_floating_point() else value).cpu().contiguous()
        for name, value in state.items()
    }
    save_tensors(stem.with_suffix(".safetensors"), tensors)
    write_json(stem.with_suffix(".json"), {"format": 1, **config})


def save_tensors(path: Path, tensors: State, metadata: dict[str, str] | None = None) -> None:
    with atomic(path) as scratch:
        try:
            save_file(tensors, scratch, metadata)
        except SafetensorError as error:  # which is what a full disk raises, too
            raise CrosscorefError(f"{path}: could not be written: {first_line(error)}") from None
        scratch.chmod(0o644)


def read_config(path: Path) -> dict[str, Any]:
    config = read_json(path)
    version = config.pop("format", None) if isinstance(config, dict) else None
    if not isinstance(version, int):
        raise CrosscorefError(f"{path}: damaged: it has no format version")
    if version > FORMAT:
        raise CrosscorefError(f"{path}: format {version} needs a newer crosscoref; upgrade it")
    return config


def load_weights(stem: Path) -> tuple[dict[str, Any], State]:
    config = read_config(stem.with_suffix(".json"))
    path = stem.with_suffix(".safetensors")
    try:
        return config, load_file(path)
    except (OSError, SafetensorError) as error:
        raise CrosscorefError(f"{path}: damaged or missing: {first_line(error)}") from None
