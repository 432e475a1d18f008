"""Streams the user's documents from files, folders, standard input or Python objects."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from crosscoref.documents.folders import FORMATS, list_folder
from crosscoref.documents.pages import LONGEST_PAGE, page_record
from crosscoref.documents.records import FORMAT_FIELD, MAX_CHARACTERS, from_record, to_record
from crosscoref.documents.rows import frame_rows, json_values, parquet_rows, table_values
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, and_more, counted
from crosscoref.files import blaming, open_text

log = logging.getLogger(__name__)
Items = Iterator[tuple[str, str, Any]]  # the place, for messages; the default id; the record


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # None: "id", if there is such a column
    group: str | None = None  # None: "group", likewise
    title: str | None = None  # its value and a blank line go before the text
    date: str | None = None  # None: "date". It passes through like any other

    @property
    def names(self) -> list[str]:
        """What a table's header may spell in any case, the text's first."""
        return [*filter(None, (self.text, self.id, self.group, self.title))]

    def document(self, item: Any, place: str, default_id: str) -> Document:
        if isinstance(item, Document):
            return from_record(to_record(item), place, default_id)
        for name in (self.id, self.group, self.title):
            if name and isinstance(item, Mapping) and name not in item:
                raise CrosscorefError(f"{place}: no {name!r} column or field")
        names = {"text": self.text, "id": self.id or "id", "group": self.group or "group"}
        return from_record(item, place, default_id, title=self.title, **names)


def read_documents(
    paths: Sequence[Path],
    columns: Columns | None = None,
    format: str | None = None,
    skip: Collection[Path] = (),
    encoding: str | None = None,
) -> Iterator[Document]:
    """`-` is standard input. Folders are searched at any depth, leaving out the files in `skip`."""
    if format not in (None, *FORMATS.values()):
        choices = ", ".join(dict.fromkeys(FORMATS.values()))
        raise CrosscorefError(f"unknown format {format!r}; choose from {choices}")
    reader = _Reader(columns or Columns(), format, skip, encoding)
    items = (item for path in paths for item in reader.read(path, alone=len(paths) == 1))
    return _documents(items, reader.columns)


def as_documents(items: Any, columns: Columns | None = None) -> Iterator[Document]:
    """From strings, spaCy Docs, dictionaries, Documents or Paths, one or many; or a DataFrame."""
    reader = _Reader(columns or Columns())
    if isinstance(items, str | Mapping | Document | os.PathLike) or _is_doc(items):
        items = [items]
    elif hasattr(items, "columns") and hasattr(items, "index"):
        items = frame_rows(items, reader.columns.names)

    def placed() -> Items:
        warned = False
        for number, item in enumerate(items):
            if isinstance(item, os.PathLike):
                yield from reader.read(Path(item), alone=isinstance(items, list) and not items[1:])
                continue
            # A string is never opened: it may be a stranger's text that spells a private path.
            if not warned and (warned := _looks_like_a_path(item)):
                log.warning("%r is taken as a text; to read files, pass a pathlib.Path", item)
            yield f"document {number}", str(number), item.text if _is_doc(item) else item

    return _documents(placed(), reader.columns)


def _is_doc(item: Any) -> bool:
    return hasattr(item, "vocab") and hasattr(item, "text")


def _looks_like_a_path(item: Any) -> bool:
    if not isinstance(item, str) or len(item) > 200:
        return False
    return item.lower().endswith(("/", *FORMATS)) or os.path.exists(item)  # noqa: PTH110 (never raises)


def _documents(items: Iterable[tuple[str, str, Any]], columns: Columns) -> Iterator[Document]:
    seen: dict[str, str] = {}
    empty: list[str] = []
    fields: list[str] | None = None  # the other fields of an empty record
    for place, default_id, item in items:
        document = columns.document(item, place, default_id)
        if document.id in seen:
            raise CrosscorefError(f"{place}: the id {document.id!r} is also at {seen[document.id]}")
        seen[document.id] = place
        is_record = isinstance(item, Mapping)
        checked_before = isinstance(item, Document) or (is_record and FORMAT_FIELD in item)
        if not (document.text.strip() or checked_before):
            empty.append(place)
            fields = [repr(key) for key in item if key != columns.text] if is_record else fields
        yield document
    if fields is not None and len(empty) == len(seen):
        raise CrosscorefError(
            f"{empty[0]}: {columns.text!r} is empty in every record; "
            f"other fields: {', '.join(fields[:12]) or 'none'}; see --text-column"
        )
    if empty:
        log.warning("%d of %d documents have no text, such as %s", len(empty), len(seen), empty[0])


@dataclass(frozen=True)
class _Reader:
    columns: Columns
    format: str | None = None
    skip: Collection[Path] = ()
    encoding: str | None = None

    def read(self, path: Path, alone: bool) -> Items:
        """Ids are relative to a folder that is read `alone`."""
        if str(path) == "-":
            yield from self._stream(sys.stdin.buffer, "stdin")
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb") as pipe:
                yield from self._stream(pipe, path.as_posix())
        elif path.is_dir():
            yield from self._folder(path, alone)
        else:
            yield from self._file(path, str(path), path.as_posix())
            if not self.format and path.suffix and path.suffix.lower() not in FORMATS:
                log.warning("%s: read as plain text, with any markup; see --format", path)

    def _folder(self, folder: Path, alone: bool) -> Items:
        files, skipped = list_folder(folder, self.skip)
        notes = [
            f"{reason}: {paths[0].relative_to(folder)}{and_more(len(paths) - 1)}"
            for reason, paths in skipped.items()
        ]
        if not files:
            cause = f"holds no documents in files that end in {', '.join(FORMATS)}"
            raise CrosscorefError("; skipped ".join([f"{folder}: {cause}", *notes]))
        for file in files:
            id_ = (file.relative_to(folder) if alone else file).as_posix()
            yield from self._file(file, str(file), id_)
        endings = ", ".join(sorted({file.suffix.lower() for file in files}))
        log.info("%s: read %s (%s)", folder, counted(len(files), "file"), endings)
        for note in notes:
            level = logging.INFO if note.startswith("hidden") else logging.WARNING
            log.log(level, "%s: skipped %s", folder, note)

    def _stream(self, source: IO[bytes], name: str) -> Items:
        """Copied to a file first, since finding the encoding takes a pass of its own."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input")
            with blaming(folder), path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            yield from self._file(path, name, name, default=None)

    def _file(self, path: Path, name: str, id_: str, default: str | None = "text") -> Items:
        columns, format = self.columns, self.format or FORMATS.get(path.suffix.lower(), default)
        if format == "parquet":
            yield from _numbered(parquet_rows(path, name, columns.names), id_)
            return
        with open_text(path, name, self.encoding) as file:
            format = format or _json_or_text(file)
            if format == "text":
                yield name, id_, file.read(MAX_CHARACTERS + 1)
            elif format == "html":
                page = page_record(file.read(LONGEST_PAGE + 1), name)
                text = page.pop("text")
                # The date goes where the other documents keep theirs, too.
                page |= {columns.date or "date": page["date"]} if "date" in page else {}
                yield name, id_, Document(id_, text, extra=page) if text else text
            elif format == "json":
                yield from _numbered(json_values(file, name), id_)
            else:
                names = [*columns.names, columns.id or "id", columns.group or "group"]
                yield from _numbered(table_values(file, name, names, tabs=format == "tsv"), id_)


def _numbered(rows: Iterable[tuple[str, Any]], id_: str) -> Items:
    return ((place, f"{id_}:{number}", record) for number, (place, record) in enumerate(rows, 1))


def _json_or_text(file: IO[str]) -> str:
    head = "".join(file.read(1000).split())
    file.seek(0)
    return "json" if head.startswith(('{"', '[{"', '["')) else "text"
