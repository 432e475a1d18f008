"""Folders that the environment names, and how the interpreter runs."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crosscoref.errors import CrosscorefError

# Places in the mirror
ELMO, CHIRPS, PUBLISHED_GROUPS = "elmo", "chirps/rules.tsv", "barhom-document-clusters.tsv"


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


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The libraries make a million objects, which the garbage collector would walk many times."""
    before = gc.get_threshold()
    gc.set_threshold(100_000, 1)
    try:
        yield
    finally:
        gc.set_threshold(*before)
