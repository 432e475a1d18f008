"""`crosscoref add`, `remove` and `upgrade`, and the commands of corrections"""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from crosscoref.chronology.sections import sections, story_name
from crosscoref.cli.options import AsJson, Options, with_options
from crosscoref.cli.printing import development_lines, print_json, print_lines
from crosscoref.documents.folders import FORMATS
from crosscoref.errors import CrosscorefError, counted

if TYPE_CHECKING:
    from crosscoref.collection.collection import Collection
    from crosscoref.collection.history import Correction
    from crosscoref.collection.news import Added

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
    from crosscoref.collection.incoming import NotingColumns

    if db.suffix.lower() in FORMATS or db.is_dir():
        raise CrosscorefError(f"{db}: name the collection first, such as news.db, then documents")
    if not (paths or options.known):
        raise CrosscorefError(f"{db}: name documents to add to it, or a list with --known")

    def given(name: str) -> bool:
        return getattr(context.get_parameter_source(name), "name", None) != "DEFAULT"

    if db.is_file() and db.stat().st_size:
        remembered = {k: v for k, v in Collection(db).options.items() if not given(k)}
        options = replace(options, **remembered)
    documents = options.read(paths or [], skip=[db], by=NotingColumns)
    report = Collection(db, options.model if given("model") else None).add(
        documents, **options.keywords, group_column=options.group_column, progress=True
    )
    counts = (f"{state.capitalize()}: {len(ids):,}" for state, ids in report._asdict().items())
    print("   ".join(counts))
    if report.added or report.replaced:
        print_lines(_digest(report))


def _digest(report: "Added") -> Iterator[str]:
    """The weightiest of what is new, story by story."""
    titles, new = report.story_titles, report.new_stories
    if not (report.developments or new):
        yield "Nothing new: these documents only repeat what the collection has."
    shown = {
        rows[0].story: rows for _, rows in sections(report.weightiest(_SHOWN), report.documents)
    }
    stories = [*dict.fromkeys([*shown, *new])]
    documents = {document.id: document for document in report.documents}
    for story in stories[:_SHOWN]:
        yield from ("", f"New {'story:' if story in new else 'in'} {story_name(story, titles)}")
        yield from development_lines(shown.get(story, []), documents)
    if max(n_developments := len(report.weightiest()), len(stories)) > _SHOWN:
        counts = f"{counted(len(new), 'story')} and {counted(n_developments, 'development')}"
        yield from ("", f"New in all: {counts}; see `crosscoref chronology --since`.")


def remove(
    db: File, document_ids: Annotated[list[str], Argument(help="The documents' ids.")]
) -> None:
    """Take documents out of a collection, and erase their text."""
    _existing(db).remove(document_ids)
    print(f"Removed: {len(set(document_ids)):,}")


def merge(
    db: File,
    ids: Annotated[
        list[str], Argument(help="Two ids or more: of clusters, stories or developments.")
    ],
) -> None:
    """Make one cluster, story or development of several, and keep them together."""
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


def edit(
    db: File,
    development_id: Annotated[str, Argument(help="Its id, as `chronology` prints it.")],
    hide: Annotated[bool, Option("--hide", help="Leave it out of the chronology.")] = False,
    pin: Annotated[bool, Option("--pin", help="Always show it.")] = False,
    date: Annotated[
        str | None, Option(help="When it happened, as 2024-03-01, 2024-03 or 2024.")
    ] = None,
    text: Annotated[str | None, Option(help="Your own words, in place of the quotation.")] = None,
) -> None:
    """Hide, pin, date or reword a row of the chronology, and keep it so."""
    print(f"Edited {_existing(db).edit(development_id, hide=hide, pin=pin, date=date, text=text)}")


def corrections(db: File, as_json: AsJson = False) -> None:
    """List the merges, splits, renames and edits that stand, oldest first."""
    made = _existing(db).corrections()
    if as_json:
        print_json(correction._asdict() for correction in made)
    else:
        print_lines(f"{c.number:>3}  {c.made[:10]}  {_in_words(c)}" for c in made)


def undo(db: File) -> None:
    """Take back the last merge, split, rename or edit."""
    print_lines([f"Undone: {_in_words(_existing(db).undo())}"])


def _in_words(c: "Correction") -> str:
    named = [*map(repr, c.wordings), *(f"in {id_!r}" for id_ in c.documents)]
    asked = {"--hide": c.hide, "--pin": c.pin, f"--date {c.date}": c.date, "--text": c.text}
    named += [option for option, value in asked.items() if value]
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


COMMANDS = (add, remove, merge, split, rename, edit, corrections, undo, upgrade)
