"""`crosscoref add`, `remove` and `upgrade`, and the commands of corrections"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from crosscoref.chronology.developments import select
from crosscoref.cli.options import AsJson, Options, with_options
from crosscoref.cli.printing import development_lines, print_json, print_lines, story_name
from crosscoref.documents.folders import FORMATS
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, counted

if TYPE_CHECKING:
    from crosscoref.collection.collection import Added, Collection
    from crosscoref.collection.history import Correction

_SHOWN = 10  # developments, and stories, in the digest
File = Annotated[Path, Argument(metavar="COLLECTION.db", help="The collection's file.")]


def _existing(db: Path, model: str | None = None) -> "Collection":
    from crosscoref.collection.collection import Collection

    if not (db.is_file() and db.stat().st_size):
        raise CrosscorefError(f"{db}: no such collection")
    return Collection(db, model)


@with_options
def add(
    context: Context,
    db: File,
    paths: Annotated[
        list[Path] | None, Argument(help="As for resolve. With --known, there may be none.")
    ] = None,
    *,
    options: Options,
) -> None:
    """Add documents to a collection, which is made if it is missing.

    A collection keeps the --model, --threshold, --groups and --no-link-names of its first add,
    and the latest --known.
    """
    from crosscoref.collection.collection import Collection
    from crosscoref.collection.identifying import Unnumbered

    if db.suffix.lower() in FORMATS or db.is_dir():
        raise CrosscorefError(f"{db}: name the collection first, such as news.db, then documents")
    if not (paths or options.known):
        raise CrosscorefError(f"{db}: name documents to add to it, or a list with --known")

    def given(name: str) -> bool:
        return getattr(context.get_parameter_source(name), "name", None) != "DEFAULT"

    if db.is_file() and db.stat().st_size:
        remembered = {k: v for k, v in Collection(db).options.items() if not given(k)}
        options = replace(options, **remembered)
    documents = options.read(paths or [], skip=[db], by=Unnumbered)
    report = Collection(db, options.model if given("model") else None).add(
        documents, **options.keywords, group_column=options.group_column, progress=True
    )
    counts = (f"{state.capitalize()}: {len(ids):,}" for state, ids in report._asdict().items())
    print("   ".join(counts))
    if report.added or report.replaced:
        print_lines(_digest(report))


def _digest(report: "Added") -> Iterator[str]:
    found, titles, new = report.developments, report.story_titles, report.new_stories
    if not (found or new):
        yield "Nothing new: these documents only repeat what the collection has."
    sources = {id_: Document(id_, "", d.story) for d in found for id_ in d.sources}
    worthy, shown = select(found, [*sources.values()]), defaultdict(list)
    for development in select(worthy, [*sources.values()], top=_SHOWN):
        shown[development.story].append(development)
    for story in [*dict.fromkeys([*shown, *new])][:_SHOWN]:
        yield from ("", f"New {'story:' if story in new else 'in'} {story_name(story, titles)}")
        yield from development_lines(shown[story], titles)
    if max(len(worthy), len({*shown, *new})) > _SHOWN:
        counts = f"{counted(len(new), 'story')} and {counted(len(worthy), 'development')}"
        yield from ("", f"New in all: {counts}; see `crosscoref chronology --since`.")


def remove(
    db: File, document_ids: Annotated[list[str], Argument(help="The documents' ids.")]
) -> None:
    """Take documents out of a collection, and erase their text."""
    _existing(db).remove(document_ids)
    print(f"Removed: {len(set(document_ids)):,}")


def merge(
    db: File,
    ids: Annotated[list[str], Argument(help="Two ids or more, of clusters or of stories.")],
) -> None:
    """Make one cluster or story of several, and keep them together."""
    print_lines([f"Merged into {_existing(db).merge(ids)}"])


def split(
    db: File,
    cluster_id: Annotated[str, Argument(help="The cluster's id.")],
    wordings: Annotated[
        list[str] | None, Argument(help="The wordings or names that do not belong.")
    ] = None,
    documents: Annotated[
        list[str] | None, Option(metavar="ID,ID...", help="The documents in which it is another.")
    ] = None,
) -> None:
    """Move some wordings or documents to a new cluster, and keep them apart."""
    rows = csv.reader(documents or (), skipinitialspace=True)  # an id with a comma goes in quotes
    ids = [id_ for row in rows for id_ in row if id_]
    print(f"Split off as {_existing(db).split(cluster_id, wordings or (), documents=ids)}")


def rename(
    db: File,
    id: Annotated[str, Argument(help="A cluster's or a story's id.")],
    label: Annotated[str, Argument(help="Its label or title from now on.")],
) -> None:
    """Give a cluster its label, or a story its title."""
    print_lines([f"Renamed {_existing(db).rename(id, label)}"])


def corrections(db: File, as_json: AsJson = False) -> None:
    """List the merges, splits and renames that stand, oldest first."""
    made = _existing(db).corrections()
    if as_json:
        print_json(correction._asdict() for correction in made)
    else:
        print_lines(f"{c.number:>3}  {c.made[:10]}  {_told(c)}" for c in made)


def undo(db: File) -> None:
    """Take back the last merge, split or rename."""
    print_lines([f"Undone: {_told(_existing(db).undo())}"])


def _told(c: "Correction") -> str:
    named = [*map(repr, c.wordings), *(f"in {id_!r}" for id_ in c.documents)]
    outcome = f"{c.id} {c.label!r}" if c.id else "(removed)"
    return " ".join([c.action, *c.ids, *named, "->", outcome])


def upgrade(
    db: File,
    model: Annotated[
        str | None, Option(help="The new model. [default: its own, with today's weights]")
    ] = None,
) -> None:
    """Move a collection to another model, keeping its ids and corrections."""
    _existing(db, model).upgrade(progress=True)
    print("It is up to date.")


COMMANDS = (add, remove, merge, split, rename, corrections, undo, upgrade)
