"""The options that several commands share."""

import inspect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from tqdm import tqdm
from typer import Option

from crosscoref.documents.columns import Columns
from crosscoref.documents.readers import read_documents
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@dataclass(frozen=True)
class Options:
    model: Annotated[
        str, Option(help="The shipped model accurate or fast, or an exported model's folder.")
    ] = "accurate"
    threshold: Annotated[
        float | None, Option(help="From 0 to 1; higher merges less. [default: 0.5]")
    ] = None
    groups: Annotated[
        str, Option(help="auto finds stories; one makes a single story; or name a column.")
    ] = "auto"
    link_names: Annotated[
        bool, Option(help="Join people, organizations and places across stories.")
    ] = True
    known: Annotated[
        Path | None, Option(metavar="FILE", help="Your list of names: id, name, aliases, type.")
    ] = None
    text_column: Annotated[str, Option(help="The column or field of the text.")] = "text"
    id_column: Annotated[
        str | None, Option(help="The column or field of the id. [default: id]")
    ] = None
    title_column: Annotated[
        str | None, Option(help="The column or field of a title, to put before the text.")
    ] = None
    date_column: Annotated[str, Option(help="The column or field of the date.")] = "date"
    format: Annotated[
        str | None,
        Option(help="text, json, csv, tsv, parquet or html. [default: by ending and content]"),
    ] = None
    encoding: Annotated[
        str | None, Option(help="Of files that are not Unicode, such as cp1252.")
    ] = None
    workers: Annotated[
        int | None, Option(help="Processes to use; by default, as many as suit the machine.")
    ] = None
    scheduler: Annotated[str | None, Option(help="Run on the Dask cluster at this address.")] = None

    def read(
        self, paths: Sequence[Path], skip: Collection[Path] = (), by: type[Columns] = Columns
    ) -> Sequence[Document]:
        """All the documents, checked, and kept on disk. Folders' files in `skip` are left out."""
        columns = by(
            self.text_column, self.id_column, self.group_column, self.title_column, self.date_column
        )
        skip = [*skip, *filter(None, [self.known])]
        found = read_documents(paths, columns, self.format, skip, self.encoding)
        with tqdm(
            found, "Reading", unit=" documents", delay=2, mininterval=1, leave=False
        ) as shown:
            documents = Spool(shown)
        if paths and not documents:
            raise CrosscorefError(f"{paths[0]}: found no documents")
        return documents

    @property
    def group_column(self) -> str | None:
        return None if self.groups in ("auto", "one") else self.groups

    @property
    def keywords(self) -> dict[str, Any]:
        """For `Resolver.resolve`, on what `read` returns."""
        names = ("threshold", "link_names", "known", "date_column", "workers", "scheduler")
        groups = "one" if self.groups == "one" else "auto"
        return {name: getattr(self, name) for name in names} | {"groups": groups}


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each field of `Options` in place of the command's `options` parameter."""
    own, shared = inspect.signature(command).parameters, inspect.signature(Options).parameters

    @wraps(command)
    def run(**values: Any) -> None:
        options = Options(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    parameters = [p for name, p in {**own, **shared}.items() if name != "options"]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
