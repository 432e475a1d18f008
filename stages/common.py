"""The paths and small helpers that stages share."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_json, write_text
from crosscoref.research.experiments import repository

DATA, METRICS = Path("data"), Path("metrics")
DOCUMENTS = DATA / "corpus/documents.parquet"
SYNTAX = DATA / "syntax.parquet"
LEXICON = DATA / "lexicon"
FEATURES = DATA / "features"
READER_STATES = DATA / "reader/states.parquet"
TRAINED_READER, TUNED_READER = DATA / "reader/trained", DATA / "reader/tuned"
HELD_OUT = ("dev", "test", "others")  # each of the others is a split under its own name


def gold_path(split: str) -> Path:
    return DATA / f"corpus/gold.{split}.parquet"


@contextmanager
def checkpoint_folder(stage: str) -> Iterator[Path]:
    """A folder from which a killed stage can resume. It is deleted once the work is done.

    DVC does not know of it, so leaves it alone. Its name is a digest of the stage's inputs.
    """
    name = repository.digest_files(repository.dependencies()[stage])
    folder = repository.origin() / ".checkpoints" / name
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def write_plot(path: Path, columns: tuple[str, ...], rows: Iterable[Iterable[object]]) -> None:
    write_text(path, "".join(",".join(map(str, row)) + "\n" for row in (columns, *rows)))


def write_curves(stage: str, curves: Mapping[tuple[str, str], list[tuple[int, float]]]) -> None:
    """By model and figure. The stage `publish` makes plots of them."""
    listed = [{"model": m, "figure": f, "points": points} for (m, f), points in curves.items()]
    write_json(DATA / f"curves/{stage}.json", listed)


def stand_in_advice(error: CrosscorefError) -> CrosscorefError:
    return CrosscorefError(
        f"{error}; to do without it, pass --stand-ins, or -S stand_ins=true to DVC"
    )
