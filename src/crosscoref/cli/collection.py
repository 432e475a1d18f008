"""`crosscoref add`, `remove`, `merge`, `split` and `upgrade`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from crosscoref.cli.options import Options, Paths, with_options
from crosscoref.errors import CrosscorefError

if TYPE_CHECKING:
    from crosscoref.collection.collection import Collection

File = Annotated[Path, Argument(metavar="COLLECTION.db", help="The collection's file.")]


def _existing(db: Path, model: str | None = None) -> "Collection":
    from crosscoref.collection.collection import Collection

    if not (db.is_file() and db.stat().st_size):
        raise CrosscorefError(f"{db}: no such collection")
    return Collection(db, model)


@with_options
def add(context: Context, db: File, paths: Paths, options: Options) -> None:
    """Add documents to a collection, which is made if it is missing.

    A collection keeps its model, so only the first add needs --model.
    """
    from crosscoref.collection.collection import Collection
    from crosscoref.collection.documents import Unnumbered
    from crosscoref.documents.folders import FORMATS

    if db.suffix.lower() in FORMATS or db.is_dir():
        raise CrosscorefError(f"{db}: name the collection first, such as news.db, then documents")
    source = context.get_parameter_source("model")
    model = None if source and source.name == "DEFAULT" else options.model
    documents = options.read(paths, skip=[db], by=Unnumbered)
    report = Collection(db, model).add(documents, **options.keywords, progress=True)
    counts = (f"{state.capitalize()}: {len(ids):,}" for state, ids in report._asdict().items())
    print("   ".join(counts))


def remove(
    db: File, document_ids: Annotated[list[str], Argument(help="The documents' ids.")]
) -> None:
    """Take documents out of a collection, and erase their text."""
    _existing(db).remove(document_ids)
    print(f"Removed: {len(set(document_ids)):,}")


def merge(db: File, cluster_ids: Annotated[list[str], Argument(help="Two ids or more.")]) -> None:
    """Make one cluster of several, and keep their names together."""
    print(f"Merged into {_existing(db).merge(cluster_ids)}")


def split(
    db: File,
    cluster_id: Annotated[str, Argument(help="The cluster's id.")],
    wordings: Annotated[list[str], Argument(help="The wordings or names that do not belong.")],
) -> None:
    """Move some wordings to a new cluster, and keep them apart."""
    print(f"Split off as {_existing(db).split(cluster_id, wordings)}")


def upgrade(
    db: File,
    model: Annotated[
        str | None, Option(help="The new model. [default: its own, with today's weights]")
    ] = None,
) -> None:
    """Move a collection to another model, keeping its ids and corrections."""
    _existing(db, model).upgrade(progress=True)
    print("It is up to date.")


COMMANDS = (add, remove, merge, split, upgrade)
