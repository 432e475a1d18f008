"""Finds the folders and the memory that this process may use."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from crosscoref.errors import CrosscorefError

# Names of inputs within the mirror
ELMO, CHIRPS, PUBLISHED_GROUPS = "elmo", "chirps/rules.tsv", "barhom-document-clusters.tsv"
# A control group's memory limit, in versions 2 and 1: the controller, its folder and the file.
_MEMORY_LIMITS = ("", "", "memory.max"), ("memory", "memory", "memory.limit_in_bytes")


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


def free_memory(root: Path = Path("/")) -> int:
    """Bytes that new processes may use, within the limit of a container or a batch job."""
    held = psutil.Process().memory_info().rss
    within_limits = [limit - held for limit in _memory_limits(root)]
    return min([psutil.virtual_memory().available, *within_limits])


def _memory_limits(root: Path) -> Iterator[int]:
    """The limits of this process's control group and of each above it. Only Linux has any."""
    listing = root / "proc/self/cgroup"
    lines = listing.read_text().splitlines() if listing.exists() else []
    groups = dict(line.split(":", 2)[1:] for line in lines)
    for controller, folder, file in _MEMORY_LIMITS:
        group = Path(groups.get(controller, "").lstrip("/"))
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # it is absent, or says "max"
                yield int((root / "sys/fs/cgroup" / folder / level / file).read_text())


@contextmanager
def reporting_full_memory() -> Iterator[None]:
    """Turns the `RuntimeError` by which PyTorch reports full memory into a plain message."""
    try:
        yield
    except RuntimeError as error:
        if "out of memory" in str(error):
            advice = "free some, use fewer workers, or set CROSSCOREF_DEVICE=cpu"
            raise CrosscorefError(f"the GPU is out of memory; {advice}") from error
        if "DefaultCPUAllocator" in str(error):
            advice = "free some, or use fewer workers"
            raise CrosscorefError(f"this machine is out of memory; {advice}") from error
        raise


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Runs the garbage collector less often. It would walk the libraries' objects many times."""
    before = gc.get_threshold()
    gc.set_threshold(100_000, 1)
    try:
        yield
    finally:
        gc.set_threshold(*before)
