"""From articles straight to their developments, without finding mentions."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from crosscoref.chronology.developments import new_ids, with_developments
from crosscoref.chronology.types import Finding
from crosscoref.documents.dates import document_dates
from crosscoref.documents.fields import in_story
from crosscoref.documents.readers import Columns, as_documents
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.environment import collecting_seldom
from crosscoref.errors import counted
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
    from crosscoref.resolve.pile import sort_pile
    from crosscoref.stories.texts import story_text
    from crosscoref.stories.titles import story_title

    with run.counting(mark_documents(given), "Finding furniture", len(given)) as each:
        marked = Spool(replace(document, mentions=None) for document in each)
    output, ids = Spool(), new_ids()
    # A chronology takes about a tenth of the work of resolving.
    with run.connected(sum(len(document.text) for document in marked) // 10) as run:
        with run.step("Finding copies and stories"):
            pile = sort_pile(run.model, marked, dates, one=groups == "one", each=run.map)

        def stories() -> Iterator[dict[int, Document]]:
            for story, members in pile.stories.items():
                originals = [index for index in members if pile.original[index] == index]
                title = story_title(story_text(marked[index]) for index in originals or members)
                placed = {}
                for index in (i for own in members for i in (own, *pile.borrowers.get(own, ()))):
                    original, day = pile.original[index], dates[index]
                    copied = None if original == index else marked[original].id
                    document = replace(marked[index], mentions=[])
                    placed[index] = in_story(
                        document, story, title, copied, str(day) if day else None
                    )
                yield placed

        sizes = f"{counted(len(marked), 'document')} in {counted(len(pile.stories), 'story')}"
        with run.bar(f"Reading {sizes}", len(marked)) as bar:
            for story, findings in run.map(_with_findings, stories()):
                findings = [Finding(replace(own, id=next(ids)), quotes) for own, quotes in findings]
                stored = with_developments(story.values(), findings)
                for index, document in zip(story, stored, strict=True):
                    output[index] = document
                bar.update(len(story))
    return Result(output)


def _with_findings(story: dict[int, Document]) -> tuple[dict[int, Document], list[Finding]]:
    from crosscoref.chronology.finding import find_developments
    from crosscoref.chronology.ranker import shipped_ranker

    return story, find_developments([*story.values()], shipped_ranker(), new_ids())
