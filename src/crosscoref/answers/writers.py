"""Writes resolved documents as JSON Lines, a table, CoNLL or GraphML."""

import csv
import io
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crosscoref.answers.graph import graphml_lines
from crosscoref.answers.rows import rows
from crosscoref.documents.conll import conll_lines
from crosscoref.documents.records import to_line
from crosscoref.documents.tabulate import Table, table_named
from crosscoref.documents.tokens import word_tokens
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic

Lines = Callable[[Iterable[Document]], Iterable[str]]
Writer = Callable[[Iterable[Document], Path], None]


def csv_lines(documents: Iterable[Document], table: Table, delimiter: str = ",") -> Iterator[str]:
    def inert(value: Any) -> Any:
        """Spreadsheets run a cell that starts like a formula."""
        risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky else value

    for cells in chain([[*table.columns]], ([*row.values()] for row in rows(table, documents))):
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter).writerow(map(inert, cells))
        yield line.getvalue()


def _write_parquet(documents: Iterable[Document], table: Table, path: Path) -> None:
    import pyarrow as pa

    from crosscoref.tables import write_batches

    types = {int: pa.int32(), float: pa.float64(), str: pa.string()}
    schema = pa.schema({name: types[kind] for name, kind in table.columns.items()})
    records = rows(table, documents)
    chunks = iter(lambda: list(islice(records, 50_000)), [])
    write_batches(path, schema, (pa.RecordBatch.from_pylist(chunk, schema) for chunk in chunks))


def _conll(documents: Iterable[Document]) -> Iterator[str]:
    """One meta-document, in which events and entities share the numbering of clusters."""
    numbers: dict[str | None, int] = {}
    yield "#begin document (crosscoref); part 000\n"
    for document in documents:
        text, mentions = document.text, document.mentions or []
        tokens = word_tokens(text, mentions)
        starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
        spans = {
            (bisect_right(ends, m.start), bisect_left(starts, m.end) - 1): numbers.setdefault(
                m.cluster, len(numbers)
            )
            for m in mentions
        }
        breaks = [
            found.end() for found in re.finditer(r"[.!?][\"”’)]*\s+(?=[A-Z\"“])|\n\s*\n", text)
        ]
        words = ((bisect_right(breaks, start), text[start:end]) for start, end in tokens)
        yield from conll_lines(document.id, words, spans)
    yield "#end document\n"


def _text_writer(lines: Lines, encoding: str = "utf-8") -> Writer:
    def write(documents: Iterable[Document], path: Path) -> None:
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            file.writelines(lines(documents))

    return write


def writer_for(path: Path, table: str | None = None) -> Writer:
    """Without `table`, JSON Lines holds the documents, and a table their mentions."""
    chosen = table_named(table or "mentions")

    def json_lines(documents: Iterable[Document]) -> Iterable[str]:
        if table:
            return (json.dumps(row) + "\n" for row in rows(chosen, documents))
        return map(to_line, documents)

    writers: dict[str, Writer] = {
        ".jsonl": _text_writer(json_lines),
        ".ndjson": _text_writer(json_lines),
        # Excel needs the byte order mark to read UTF-8.
        ".csv": _text_writer(lambda documents: csv_lines(documents, chosen), "utf-8-sig"),
        ".tsv": _text_writer(lambda documents: csv_lines(documents, chosen, "\t"), "utf-8-sig"),
        ".parquet": lambda documents, path: _write_parquet(documents, chosen, path),
    }
    if table in (None, "mentions"):
        writers[".conll"] = _text_writer(_conll)
    if table in (None, "edges"):
        writers[".graphml"] = _text_writer(graphml_lines)
    if path.suffix.lower() not in writers:
        raise CrosscorefError(f"{path}: the output's name must end in {', '.join(writers)}")
    return writers[path.suffix.lower()]


def write_documents(documents: Iterable[Document], path: Path, table: str | None = None) -> None:
    write = writer_for(path, table)
    with atomic(path) as scratch:
        write(documents, scratch)
