"""Keeps training times out of the stages' outputs, where they would change dvc.lock on every run.

A time is filed under the digest of the weights that it produced, and the stage's report holds only
that digest. So the time is found again when DVC restores the stage from its cache.
"""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from crosscoref.files import read_json, write_json
from crosscoref.research.experiments.repository import digest_files, origin


def record_time(weights: Path, started: float) -> dict[str, str]:
    """Note the time since `started`, a `time.monotonic()`. Returns what the report must hold."""
    seconds, digest = round(time.monotonic() - started), digest_files([weights])
    write_json(_file(digest), seconds)
    return {"weights": digest}


def training_seconds(reports: Iterable[Mapping[str, Any]]) -> int | None:
    """The total of these stages, or None if one of them was trained in another clone."""
    files = [_file(report["weights"]) for report in reports if "weights" in report]
    return sum(map(read_json, files)) if all(map(Path.exists, files)) else None


def _file(digest: str) -> Path:
    return origin() / ".dvc/tmp/training-seconds" / digest
