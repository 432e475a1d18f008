"""Goes from articles straight to their developments, without finding mentions."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from crosscoref.documents.dates import document_dates
from crosscoref.documents.readers import Columns, as_documents
from crosscoref.documents.spool import Spool
from crosscoref.environment import collecting_seldom
from crosscoref.reading.found import Reading
from crosscoref.resolve.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run


@collecting_seldom()
def chronicle(
    documents: Any,
    *,
    model: str | Path = "accurate",
    groups: Literal["auto", "one"] = "auto",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
    text_column: str = "text",
    id_column: str | None = None,
    title_column: str | None = None,
    date_column: str = "date",
) -> Result:
    """The stories and developments that `Resolver.resolve` would find, in much less time.

    The result has no events or entities. `model` finds the stories, and the other arguments are
    those of `Resolver.resolve`.
    """
    run = Run(Model(model), None, groups, workers, scheduler, progress)
    columns = Columns(text_column, id_column, title=title_column, date=date_column)
    given = run.accept(replace(d, mentions=[]) for d in as_documents(documents, columns))
    with run.step("Reading dates"):
        dates = document_dates(given, date_column)

    # Imported only now, so that bad input is refused before the libraries load.
    from crosscoref.reading.marking import mark_documents
    from crosscoref.resolve.grouping import group
    from crosscoref.resolve.pile import Clusters, write_stories

    with run.counting(mark_documents(given), "Finding furniture", len(given)) as each:
        marked = Spool(replace(document, mentions=None) for document in each)
    # A chronology takes about a tenth of the work of resolving.
    with run.connected(sum(len(document.text) for document in marked) // 10) as run:
        with run.step("Finding copies and stories"):
            pile = group(marked, dates, run.model, one=groups == "one", each=run.map)

        no_clusters = Clusters(Reading([]), {}, {})
        stories = ((pile.story(name, marked, dates), no_clusters) for name in pile.stories)
        return Result(write_stories(run, stories, len(marked)))
