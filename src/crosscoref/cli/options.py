"""Declares the options that several commands share."""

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

AsJson = Annotated[bool, Option("--json", help="Print JSON, for other programs.")]


def _option(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


@dataclass(frozen=True)
class Options:
    """How to read and resolve articles."""

    model: Annotated[
        str, _option("MODEL", "accurate, fast, or the folder of a model that you trained.")
    ] = "accurate"
    threshold: Annotated[
        float | None,
        _option("X", "How sure a link must be, from 0 to 1. Higher merges less. [default: 0.5]"),
    ] = None
    groups: Annotated[
        str,
        _option(
            "auto|one|COLUMN",
            "auto sorts the articles into stories, one treats them all as one story, and a "
            "column's name takes each article's story from that column.",
        ),
    ] = "auto"
    link_names: Annotated[
        bool, Option(help="Whether to join people, organizations and places across stories.")
    ] = True
    known: Annotated[
        Path | None, _option("FILE", "A table of names to look for: id, name, aliases and type.")
    ] = None
    text_column: Annotated[str, _option("NAME", "The column or field with the text.")] = "text"
    id_column: Annotated[
        str | None, _option("NAME", "The column or field with the id. [default: id]")
    ] = None
    title_column: Annotated[
        str | None, _option("NAME", "A column or field with a headline to put before the text.")
    ] = None
    date_column: Annotated[
        str, _option("NAME", "The column or field with the day of publication.")
    ] = "date"
    format: Annotated[
        str | None,
        _option("FORMAT", "Read the files as text, json, csv, tsv, parquet or html."),
    ] = None
    encoding: Annotated[
        str | None, _option("NAME", "The encoding of files that are not Unicode, such as cp1252.")
    ] = None
    workers: Annotated[
        int | None, _option("N", "How many processes to use. [default: as suits the machine]")
    ] = None
    scheduler: Annotated[
        str | None, _option("ADDRESS", "Run on the Dask cluster at this address.")
    ] = None

    def read(
        self, paths: Sequence[Path], skip: Collection[Path] = (), by: type[Columns] = Columns
    ) -> Sequence[Document]:
        """Reads and checks all the documents. A folder is read without the files in `skip`."""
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
            raise CrosscorefError(f"{paths[0]}: found no documents in it")
        return documents

    @property
    def group_column(self) -> str | None:
        return None if self.groups in ("auto", "one") else self.groups

    @property
    def keywords(self) -> dict[str, Any]:
        """The options that `Resolver.resolve` still needs, once `read` has used the others."""
        names = ("threshold", "link_names", "known", "date_column", "workers", "scheduler")
        groups = "one" if self.groups == "one" else "auto"
        return {name: getattr(self, name) for name in names} | {"groups": groups}


def with_options(
    command: Callable[..., None], without: Collection[str] = ()
) -> Callable[..., None]:
    """Shows Typer the fields of `Options` in place of the command's parameter `options`."""
    fields = inspect.signature(Options).parameters
    shared = {name: field for name, field in fields.items() if name not in without}

    @wraps(command)
    def run(**values: Any) -> None:
        options = Options(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    parameters = {**inspect.signature(command).parameters, **shared}
    del parameters["options"]
    vars(run)["__signature__"] = inspect.Signature(list(parameters.values()))
    run.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return run
