"""Streams the user's documents from files, folders, standard input or Python objects."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crosscoref.documents.records import MAX_CHARACTERS, check_size, from_record, to_record
from crosscoref.documents.rows import json_rows, parquet_rows, table_rows
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError
from crosscoref.files import open_text

log = logging.getLogger(__name__)
FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
}
Placed = Iterator[tuple[str, Document]]  # with where each came from, for messages


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # None: "id", if there is such a column
    group: str | None = None  # None: "group", likewise
    title: str | None = None  # its value and a blank line go before the text
    date: str | None = None  # only named so that a table's header may differ in case

    def document(self, record: Any, place: str, default_id: str) -> Document:
        for name in (self.id, self.group, self.title):
            if name and isinstance(record, Mapping) and name not in record:
                raise CrosscorefError(f"{place}: no {name!r} column or field")
        names = {"text": self.text, "id": self.id or "id", "group": self.group or "group"}
        return from_record(record, place, default_id, title=self.title, **names)


def read_documents(
    paths: Sequence[Path],
    columns: Columns | None = None,
    format: str | None = None,
    skip: Collection[Path] = (),
) -> Iterator[Document]:
    """`-` is standard input. Folders are searched at any depth, leaving out the files in `skip`."""
    columns = columns or Columns()
    if format not in (None, *FORMATS.values()):
        choices = ", ".join(dict.fromkeys(FORMATS.values()))
        raise CrosscorefError(f"unknown format {format!r}; choose from {choices}")

    def placed() -> Placed:
        for path in paths:
            if str(path) == "-":
                yield from _standard_input(columns, format)
                continue
            for file in _files(path, {p.resolve() for p in skip}) if path.is_dir() else [path]:
                inside = path.is_dir() and len(paths) == 1
                id_ = (file.relative_to(path) if inside else file).as_posix()
                kind = format or FORMATS.get(file.suffix.lower(), "text")
                if file.is_fifo() or file.is_char_device():
                    with file.open("rb") as pipe:
                        yield from _stream(pipe, id_, columns, format)
                else:
                    yield from _file(file, str(file), id_, kind, columns)

    return _unique(placed())


def as_documents(items: Any, columns: Columns | None = None) -> Iterator[Document]:
    """From strings, spaCy Docs, dictionaries or Documents; one of them or many, or a DataFrame."""
    if isinstance(items, str | Mapping | Document) or _is_doc(items):
        items = [items]
    elif hasattr(items, "columns") and hasattr(items, "to_dict"):
        items = items.to_dict("records")

    def placed() -> Placed:
        for number, item in enumerate(items):
            place = f"document {number}"
            if isinstance(item, Document):
                yield place, from_record(to_record(item), place, str(number))
            else:
                record = item.text if _is_doc(item) else item
                yield place, (columns or Columns()).document(record, place, str(number))

    return _unique(placed())


def _is_doc(item: Any) -> bool:
    return hasattr(item, "vocab") and hasattr(item, "text")


def _unique(placed: Iterable[tuple[str, Document]]) -> Iterator[Document]:
    seen: dict[str, str] = {}
    for place, document in placed:
        if document.id in seen:
            raise CrosscorefError(f"{place}: the id {document.id!r} is also at {seen[document.id]}")
        seen[document.id] = place
        yield document


def _files(folder: Path, skip: set[Path]) -> list[Path]:
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.resolve() not in skip
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    known = [path for path in found if path.suffix.lower() in FORMATS]
    if not known:
        raise CrosscorefError(f"{folder}: holds no file that ends in {', '.join(FORMATS)}")
    if others := [path for path in found if path.suffix.lower() not in FORMATS]:
        log.warning(
            "%s: skipped %d files of other types, such as %s", folder, len(others), others[0].name
        )
    return known


def _file(path: Path, name: str, id_: str, format: str, columns: Columns) -> Placed:
    if format == "text":
        with open_text(path, name) as file:
            text = file.read(MAX_CHARACTERS + 1)
        check_size(len(text), name)
        yield name, Document(id_, text)
        return
    if format == "json":
        rows = json_rows(path, name)
    elif format == "parquet":
        rows = parquet_rows(path, name)
    else:
        rows = table_rows(path, name, (columns.text, columns.id or "id", columns.group or "group"))
    for number, (place, record) in enumerate(rows, 1):
        yield place, columns.document(record, place, f"{id_}:{number}")


def _standard_input(columns: Columns, format: str | None) -> Placed:
    return _stream(sys.stdin.buffer, "stdin", columns, format)


def _stream(source: Any, name: str, columns: Columns, format: str | None) -> Placed:
    """Copied to a file first, since finding the encoding takes a pass of its own."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        with path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        yield from _file(path, name, name, format or _json_or_text(path, name), columns)


def _json_or_text(path: Path, name: str) -> str:
    with open_text(path, name) as file:
        head = "".join(file.read(1000).split())
    return "json" if head.startswith(('{"', '[{"', '["')) else "text"
