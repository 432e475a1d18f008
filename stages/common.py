"""The paths that stages share."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_text
from crosscoref.research.experiments import repository

DATA, METRICS = Path("data"), Path("metrics")
DOCUMENTS = DATA / "corpus/documents.parquet"
SYNTAX = DATA / "syntax.parquet"
LEXICON = DATA / "lexicon"
FEATURES = DATA / "features"
HELD_OUT = ("dev", "test", "others")  # each of the others is a split under its own name


def gold_path(split: str) -> Path:
    return DATA / f"corpus/gold.{split}.parquet"


@contextmanager
def checkpoint_folder(stage: str) -> Iterator[Path]:
    """Named after all that the stage depends on, and outside what DVC deletes before a run.
    It goes once the work is done."""
    name = repository.digest_files(repository.dependencies()[stage])
    folder = repository.origin() / ".checkpoints" / name
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def write_plot(path: Path, columns: tuple[str, ...], rows: Iterable[Iterable[object]]) -> None:
    write_text(path, "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows)))


def stand_in_advice(error: CrosscorefError) -> CrosscorefError:
    return CrosscorefError(
        f"{error}; to do without it, pass --stand-ins, or -S stand_ins=true to DVC"
    )
