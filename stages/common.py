"""The paths that stages share."""

from collections.abc import Iterable
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_text

DATA, METRICS = Path("data"), Path("metrics")
DOCUMENTS = DATA / "corpus/documents.parquet"
SYNTAX = DATA / "syntax.parquet"
FEATURES = DATA / "features"
HELD_OUT = ("dev", "test")


def gold_path(split: str) -> Path:
    return DATA / f"corpus/gold.{split}.parquet"


def write_plot(path: Path, columns: tuple[str, ...], rows: Iterable[Iterable[object]]) -> None:
    write_text(path, "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows)))


def stand_in_advice(error: CrosscorefError) -> CrosscorefError:
    return CrosscorefError(
        f"{error}; to do without it, pass --stand-ins, or -S stand_ins=true to DVC"
    )
