"""What every stage script starts from: its parameters, its paths and its error handling."""

import ctypes
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from crosscoref.errors import CrosscorefError

DATA, METRICS = Path("data"), Path("metrics")
DOCUMENTS = DATA / "corpus/documents.parquet"
SYNTAX = DATA / "syntax.parquet"
FEATURES = DATA / "features"
HELD_OUT = ("dev", "test")


def gold_path(split: str) -> Path:
    return DATA / f"corpus/gold.{split}.parquet"


def stage(main: Callable[[Any], None], name: str | None = None) -> None:
    """Call `main` with the parameters that `plan` gave the stage `name`."""
    _reuse_freed_memory()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("crosscoref").setLevel(logging.INFO)
    text = (DATA / f"plan/{name}.json").read_text(encoding="utf-8") if name else "{}"
    try:
        main(json.loads(text, object_hook=lambda values: SimpleNamespace(**values)))
    except CrosscorefError as error:
        sys.exit(f"error: {error}")


def _reuse_freed_memory() -> None:
    """glibc hands big blocks back to the kernel, and faulting them in again can double a step."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, 2**28)
        mallopt(mmap_threshold, 2**25)


def stand_in_advice(error: CrosscorefError) -> CrosscorefError:
    return CrosscorefError(f"{error}; pass --stand-ins to `crosscoref experiment` to do without it")
