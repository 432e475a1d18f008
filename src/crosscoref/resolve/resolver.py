"""The front door: documents in, clusters out."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from crosscoref.documents.columns import Columns
from crosscoref.documents.dates import document_dates
from crosscoref.documents.readers import as_documents
from crosscoref.documents.spool import Spool
from crosscoref.environment import collecting_seldom
from crosscoref.errors import counted
from crosscoref.linking.entries import read_entries
from crosscoref.resolve.model import Model
from crosscoref.resolve.result import Result
from crosscoref.resolve.run import Run


class Resolver:
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, model: str | Path = "accurate") -> "Resolver":
        """ "accurate", "fast", or the folder of an exported model."""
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
        """Cluster the events and entities of strings, spaCy Docs, dictionaries or Documents.

        threshold: from 0 to 1; higher merges less. The shipped models use 0.5.
        groups: "auto" keeps given groups and finds the other documents' stories; "one" treats
            everything as one story.
        link_names: make one cluster of a person, organization or place named in several stories.
        known: your list of names, as a table's path, a DataFrame or records, with `id`, `name`
            and optionally `aliases` and `type`.
        workers: the number of processes; by default, as many as the machine and input suit.
        scheduler: the address of a Dask cluster to run on instead.
        work_dir: keeps finished work, so that a killed call can be made again and go on.
        progress: show a progress bar; by default, if the work takes more than a few seconds.
        text_column, id_column, title_column, date_column: the fields or columns to read.
        encoding: of files that are not Unicode, such as cp1252.
        """
        run = Run(self.model, threshold, groups, workers, scheduler, progress)
        columns = Columns(text_column, id_column, title=title_column, date=date_column)
        entries = [] if known is None else read_entries(known)
        spool = run.accept(as_documents(documents, columns, encoding))
        with run.step("Reading dates"):
            dates = document_dates(spool, date_column)

        # Imported only now, so that bad input is refused before PyTorch loads.
        from crosscoref.linking.aliases import names_pass
        from crosscoref.linking.known import Known
        from crosscoref.reading.marking import mark_documents
        from crosscoref.reading.passages import blocks_of
        from crosscoref.resolve.assembly import assemble
        from crosscoref.resolve.journal import Journal
        from crosscoref.resolve.pile import sort_pile

        model, output = self.model, Spool()
        with run.counting(mark_documents(spool), "Finding furniture", len(spool)) as marked:
            spool = Spool(marked)
            lengths = [len(document.text) for document in spool]
        with run.connected(sum(lengths)) as run, TemporaryDirectory() as temporary:
            with run.step("Finding copies and stories"):
                pile = sort_pile(model, spool, dates, one=groups == "one", each=run.map)
            stories = pile.stories.values()
            journal = Journal(Path(work_dir or temporary))
            keys = run.work_through(
                (blocks_of((spool[i], dates[i]) for i in members) for members in stories),
                journal,
                f"Resolving {counted(len(spool), 'document')} in {counted(len(stories), 'story')}",
                sum(lengths[index] for members in stories for index in members),
            )
            assembled = assemble(
                spool,
                dates,
                pile,
                lambda story: journal.get(keys[story])[0].mentions,
                model,
                Known(entries, model.lexicon),
                run.map,
                link_names=link_names and names_pass(threshold),
            )
            with run.counting(assembled, "Finding developments", len(spool)) as finished:
                for index, document in finished:
                    output[index] = document
        return Result(output)
