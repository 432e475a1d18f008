"""The paths that stages share."""

from pathlib import Path

from crosscoref.errors import CrosscorefError

DATA, METRICS = Path("data"), Path("metrics")
DOCUMENTS = DATA / "corpus/documents.parquet"
SYNTAX = DATA / "syntax.parquet"
FEATURES = DATA / "features"
HELD_OUT = ("dev", "test")


def gold_path(split: str) -> Path:
    return DATA / f"corpus/gold.{split}.parquet"


def stand_in_advice(error: CrosscorefError) -> CrosscorefError:
    return CrosscorefError(f"{error}; pass --stand-ins to `crosscoref experiment` to do without it")
