"""Defines `Resolver`, which takes documents and gives their clusters."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from crosscoref.documents.columns import Columns
from crosscoref.documents.dates import document_dates
from crosscoref.documents.readers import as_documents
from crosscoref.environment import collecting_seldom
from crosscoref.linking.entries import read_entries
from crosscoref.resolve.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run


class Resolver:
    """Finds which mentions, across documents, refer to the same event or entity.

    Make one with `Resolver.load`, and keep it: its model loads once, on first use.
    """

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, model: str | Path = "accurate") -> "Resolver":
        """Open a model: `"accurate"`, `"fast"`, or the folder of one that you trained."""
        return cls(Model(model))

    @collecting_seldom()
    def resolve(
        self,
        documents: Any,
        *,
        threshold: float | None = None,
        groups: Literal["auto", "one"] = "auto",
        link_names: bool = True,
        known: Any = None,
        workers: int | None = None,
        scheduler: str | None = None,
        work_dir: str | Path | None = None,
        progress: bool | None = None,
        text_column: str = "text",
        id_column: str | None = None,
        title_column: str | None = None,
        date_column: str = "date",
        encoding: str | None = None,
    ) -> Result:
        """Group documents into stories, cluster their mentions, and find the developments.

        Args:
            documents: Strings, dictionaries, `Document`s, spaCy `Doc`s, paths or a DataFrame.
            threshold: From 0 to 1; higher merges less. The shipped models use 0.5.
            groups: `"auto"` keeps the groups that you give, and finds the other documents'
                stories. `"one"` treats everything as one story.
            link_names: Make one cluster of a name that several stories have.
            known: Your list of names: a table's path, a DataFrame or records, with `id`, `name`
                and optionally `aliases` and `type`.
            workers: The number of processes. By default, as many as the machine and input suit.
            scheduler: The address of a Dask cluster to run on instead.
            work_dir: A folder for finished work, so that a killed call can go on where it was.
            progress: Show progress. By default, only if the work takes more than a few seconds.
            text_column: The field or column that holds the text.
            id_column: The one that holds the id, if it is not `id`.
            title_column: One that holds a title, to be put before the text.
            date_column: The one that holds the day of publication.
            encoding: That of files that are not Unicode, such as `"cp1252"`.
        """
        run = Run(self.model, threshold, groups, workers, scheduler, progress)
        columns = Columns(text_column, id_column, title=title_column, date=date_column)
        entries = [] if known is None else read_entries(known)
        given = run.accept(as_documents(documents, columns, encoding))
        with run.step("Reading dates"):
            dates = document_dates(given, date_column)

        from crosscoref.resolve.pile import resolve_pile  # after bad input has been refused

        characters = sum(len(document.text) for document in given)
        with run.connected(characters) as run, TemporaryDirectory() as temporary:
            folder = Path(work_dir or temporary)
            return Result(resolve_pile(run, given, dates, entries, folder, link_names=link_names))
