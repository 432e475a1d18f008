"""Writes resolved documents as JSON Lines, a table of mentions, or CoNLL."""

import csv
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from crosscoref.documents.conll import conll_lines
from crosscoref.documents.records import to_line
from crosscoref.documents.tokens import word_tokens
from crosscoref.documents.types import ROLES, Document
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic

COLUMNS = (
    "document",
    "group",
    "start",
    "end",
    "text",
    "kind",
    "cluster",
    "cluster_label",
    "score",
    *ROLES,
)
Writer = Callable[[Iterable[Document], Path], None]


def mention_rows(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    for d in documents:
        for m in d.mentions or ():
            roles = m.extra.get("roles") or {}
            values: list[Any] = [
                d.id,
                d.group,
                m.start,
                m.end,
                d.text[m.start : m.end],
                m.kind,
                m.cluster,
            ]
            values += [m.extra.get("cluster_label"), m.score, *map(roles.get, ROLES)]
            yield dict(zip(COLUMNS, map(_encodable, values), strict=True))


def _encodable(value: Any) -> Any:
    """JSON can hold half a surrogate pair, and other formats cannot."""
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) else value


def _write_lines(lines: Iterable[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(lines)


def _write_json_lines(documents: Iterable[Document], path: Path) -> None:
    _write_lines(map(to_line, documents), path)


def _write_csv(documents: Iterable[Document], path: Path) -> None:
    def inert(value: Any) -> Any:
        """Spreadsheets run a cell that starts like a formula."""
        risky = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if risky else value

    # Excel needs the byte order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(COLUMNS)
        writer.writerows(map(inert, row.values()) for row in mention_rows(documents))


def _write_parquet(documents: Iterable[Document], path: Path) -> None:
    import pyarrow as pa

    from crosscoref.tables import write_batches

    numbers = {"start": pa.int32(), "end": pa.int32(), "score": pa.float64()}
    schema = pa.schema({name: numbers.get(name, pa.string()) for name in COLUMNS})
    rows = mention_rows(documents)
    chunks = iter(lambda: list(islice(rows, 50_000)), [])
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


WRITERS: dict[str, Writer] = {
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".csv": _write_csv,
    ".tsv": _write_csv,
    ".parquet": _write_parquet,
    ".conll": lambda documents, path: _write_lines(_conll(documents), path),
}


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise CrosscorefError(f"{path}: the output's name must end in {', '.join(WRITERS)}")
    return WRITERS[path.suffix.lower()]


def write_documents(documents: Iterable[Document], path: Path) -> None:
    write = writer_for(path)
    with atomic(path) as scratch:
        write(documents, scratch)
