"""Folders that the environment names."""

import os
from pathlib import Path

from crosscoref.errors import CrosscorefError


def mirror() -> Path | None:
    """The folder of already downloaded inputs, if there is one."""
    name = os.environ.get("CROSSCOREF_MIRROR")
    if name and not Path(name).is_dir():
        raise CrosscorefError(f"CROSSCOREF_MIRROR: {name} is not a folder")
    return Path(name) if name else None


def mirrored(name: str) -> Path | None:
    folder = mirror()
    return folder / name if folder and (folder / name).exists() else None


def cache() -> Path:
    """Where downloads that are not pipeline outputs are kept."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crosscoref"
    return Path(os.environ.get("CROSSCOREF_CACHE") or default)
