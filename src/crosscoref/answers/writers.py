"""Writes resolved documents as JSON Lines, a table, CoNLL or GraphML."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crosscoref.answers.conll import conll_file
from crosscoref.answers.graph import graphml_lines
from crosscoref.answers.rows import rows
from crosscoref.documents.outputs import CONLL, DOCUMENTS, GRAPH, TABLE, replacing
from crosscoref.documents.records import to_line
from crosscoref.documents.tabulate import columns_of
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def write_documents(documents: Iterable[Document], path: Path, table: str | None = None) -> None:
    """Writes the format of the path's ending. By default, a table holds the mentions."""
    ending = checked_ending(path, table)
    # Excel needs the byte order mark to read UTF-8.
    encoding = "utf-8-sig" if ending in _DELIMITERS else "utf-8"
    with replacing(path, kind_of(ending, table)) as scratch:
        if ending == ".parquet":
            _write_parquet(documents, table or "mentions", scratch)
            return
        with scratch.open("w", encoding=encoding, errors="replace", newline="") as file:
            file.writelines(text_lines(documents, ending, table))


def checked_ending(path: Path, table: str | None) -> str:
    """The path's ending, if it suits the table."""
    columns_of(table or "mentions")  # which refuses an unknown one
    endings = [".jsonl", ".ndjson", *_DELIMITERS, ".parquet"]
    endings += [".conll"] if table in (None, "mentions") else []
    endings += [".graphml"] if table in (None, "edges") else []
    if path.suffix.lower() not in endings:
        raise CrosscorefError(f"{path}: the output's name must end in {', '.join(endings)}")
    return path.suffix.lower()


def kind_of(ending: str, table: str | None) -> str:
    """The kind of output that a file of this ending is."""
    if ending in (".jsonl", ".ndjson") and not table:
        return DOCUMENTS
    return {".conll": CONLL, ".graphml": GRAPH}.get(ending, TABLE)


def text_lines(documents: Iterable[Document], ending: str, table: str | None) -> Iterable[str]:
    if ending in _DELIMITERS:
        return _csv_lines(documents, table or "mentions", _DELIMITERS[ending])
    if ending == ".conll":
        return conll_file(documents)
    if ending == ".graphml":
        return graphml_lines(documents)
    if table:
        return (json.dumps(row) + "\n" for row in rows(table, documents))
    return map(to_line, documents)


def inert(value: Any) -> Any:
    """Puts an apostrophe before a cell that a spreadsheet would run as a formula."""
    risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
    return f"'{value}" if risky else value


def _csv_lines(documents: Iterable[Document], table: str, delimiter: str) -> Iterator[str]:
    header = list(columns_of(table))
    for cells in chain([header], (list(row.values()) for row in rows(table, documents))):
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter).writerow(map(inert, cells))
        yield line.getvalue()


def _write_parquet(documents: Iterable[Document], table: str, path: Path) -> None:
    import pyarrow as pa

    from crosscoref.tables import write_batches

    types = {bool: pa.bool_(), int: pa.int32(), float: pa.float64(), str: pa.string()}
    schema = pa.schema({name: types[kind] for name, kind in columns_of(table).items()})
    records = rows(table, documents)
    chunks = iter(lambda: list(islice(records, 50_000)), [])
    write_batches(path, schema, (pa.RecordBatch.from_pylist(chunk, schema) for chunk in chunks))
