"""Opens files, folders and pipes, and streams the records or articles in them."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from crosscoref.documents.columns import Columns
from crosscoref.documents.delimited import table_values
from crosscoref.documents.folders import FORMATS, list_folder
from crosscoref.documents.formats import replies
from crosscoref.documents.formats.article import OtherType, Unreadable, unlinked
from crosscoref.documents.formats.content import LONGEST_FILE, Content, content_of, extracted_text
from crosscoref.documents.records import MAX_CHARACTERS
from crosscoref.documents.rows import Rows, json_values, parquet_rows
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, and_more, counted
from crosscoref.files import blaming, open_text

log = logging.getLogger(__name__)
Items = Iterator[tuple[str, str, Any]]  # the place, for messages; the default id; the record


@dataclass(frozen=True)
class PathReader:
    columns: Columns
    format: str | None = None
    skip: Collection[Path] = ()
    encoding: str | None = None

    def read(self, path: Path, alone: bool) -> Items:
        """Yields a path's records. Ids leave out the name of a folder that is the only input."""
        if str(path) == "-":
            yield from self._stream(sys.stdin.buffer, "stdin")
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb") as pipe:
                yield from self._stream(pipe, path.as_posix())
        elif path.is_dir():
            yield from self._folder(path, alone)
        else:
            yield from self._file(path, str(path), path.as_posix())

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
            try:
                yield from self._file(file, str(file), id_)
            except OtherType as error:
                log.warning("skipped %s", error)
        endings = ", ".join(sorted({file.suffix.lower() for file in files}))
        log.info("%s: read %s (%s)", folder, counted(len(files), "file"), endings)
        for note in notes:
            level = logging.INFO if note.startswith("hidden") else logging.WARNING
            log.log(level, "%s: skipped %s", folder, note)

    def _stream(self, source: IO[bytes], name: str) -> Items:
        """Reads a pipe through a temporary file, since finding its encoding takes an extra pass."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input")
            with blaming(folder), path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            yield from self._file(path, name, name)

    def _file(self, path: Path, name: str, id_: str) -> Items:
        """Reads one file, which messages call `name`. Its default ids begin with `id_`."""
        format = self.format or FORMATS.get(path.suffix.lower(), "auto")
        try:
            if format == "parquet":
                yield from _numbered(parquet_rows(path, name, self.columns.names), id_)
            elif os.access(path, os.R_OK) and (text := extracted_text(path)) is not None:
                content = unlinked(text) if self.format == "text" else content_of(text)
                yield from self._items(content, name, id_)
            else:
                with open_text(path, name, self.encoding) as file:
                    yield from self._text_file(file, format, name, id_)
        except Unreadable as error:
            raise type(error)(f"{name}: {error}") from None

    def _text_file(self, file: IO[str], format: str, name: str, id_: str) -> Items:
        columns = self.columns
        if format in ("csv", "tsv"):
            names = [*columns.names, columns.id or "id", columns.group or "group"]
            yield from _numbered(table_values(file, name, names, tabs=format == "tsv"), id_)
        elif self.format == "text":
            yield from self._items(file.read(MAX_CHARACTERS + 1), name, id_)
        elif format == "json" or _starts_like_json(file, or_strings=format == "auto"):
            yield from _numbered(self._unwrapped(json_values(file, name)), id_)
        else:
            text = file.read(LONGEST_FILE + 1)
            content = content_of(
                text, is_page=format == "html", is_one_article=self.format == "html"
            )
            yield from self._items(content, name, id_)

    def _items(self, content: Content, name: str, id_: str) -> Items:
        if isinstance(content, list):
            places = (f"{name}: article {number}" for number in range(1, len(content) + 1))
            yield from _numbered(zip(places, content, strict=True), id_)
            return
        if isinstance(content, str):
            document = Document(id_, content)
        else:
            document = replace(content.document(self.columns.date or "date"), id=id_)
        # As a Document, the text keeps any markup. As a string, an empty one gets its warning.
        yield name, id_, document if document.text.strip() else document.text

    def _unwrapped(self, values: Rows) -> Rows:
        """Replaces each reply of a news API by its articles. Other records stay as they are."""
        columns = self.columns
        names_given = columns.text != "text" or columns.id or columns.group
        for place, value in values:
            if isinstance(value, dict) and columns.text in value:
                yield place, value
                continue
            inner = replies.wrapped_list(value, columns.text)
            is_reply = inner is not None
            for number, record in enumerate([value] if inner is None else inner, 1):
                record_place = f"{place}: article {number}" if is_reply else place
                if names_given or not replies.is_article(record, in_reply=is_reply):
                    yield record_place, record
                elif not replies.is_withdrawn(record):
                    yield record_place, replies.article(record)


def _numbered(rows: Iterable[tuple[str, Any]], id_: str) -> Items:
    return ((place, f"{id_}:{number}", record) for number, (place, record) in enumerate(rows, 1))


def _starts_like_json(file: IO[str], *, or_strings: bool) -> bool:
    """Whether it opens with an object or an array of objects, or else of strings."""
    head = "".join(file.read(1000).split())
    file.seek(0)
    return head.startswith(('{"', '[{"')) or (or_strings and head.startswith('["'))
