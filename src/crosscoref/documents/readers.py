"""Streams the user's documents from files, folders, standard input or Python objects."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from crosscoref.documents.columns import Columns
from crosscoref.documents.earlier import OneRun
from crosscoref.documents.folders import FORMATS
from crosscoref.documents.formats.article import Article, digest
from crosscoref.documents.paths import Items, PathReader
from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.rows import frame_rows
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, counted, listed

log = logging.getLogger(__name__)
_AS_STORED = Columns(keep_results=True)


def read_documents(
    paths: Sequence[Path],
    columns: Columns | None = None,
    format: str | None = None,
    skip: Collection[Path] = (),
    encoding: str | None = None,
) -> Iterator[Document]:
    """Streams the documents in files and folders.

    `-` is standard input. Folders are searched at any depth, leaving out the files in `skip`.
    With `columns`, our own outputs are read to be resolved anew. Without, they keep their results.
    """
    if format not in (None, *FORMATS.values()):
        choices = ", ".join(dict.fromkeys(FORMATS.values()))
        raise CrosscorefError(f"unknown format {format!r}; choose from {choices}")
    reader = PathReader(columns or _AS_STORED, format, skip, encoding)
    items = (item for path in paths for item in reader.read(path, alone=len(paths) == 1))
    return _documents(items, reader.columns)


def as_documents(
    items: Any, columns: Columns | None = None, encoding: str | None = None
) -> Iterator[Document]:
    """From strings, spaCy Docs, dictionaries, Documents or Paths, one or many; or a DataFrame."""
    reader = PathReader(columns or _AS_STORED, encoding=encoding)
    if isinstance(items, str | Mapping | Document | os.PathLike) or _is_spacy_doc(items):
        items = [items]
    elif hasattr(items, "columns") and hasattr(items, "index"):
        items = frame_rows(items, reader.columns.names)
    elif not (isinstance(items, Iterable) or hasattr(items, "__getitem__")):
        raise CrosscorefError(f"documents must be texts, records or paths, not {items!r}")
    is_one_item = isinstance(items, list) and len(items) == 1

    def with_places() -> Items:
        warned = False
        for number, item in enumerate(items):
            if isinstance(item, os.PathLike):
                yield from reader.read(Path(item), alone=is_one_item)
                continue
            # A string is never opened: it may be a stranger's text that spells a private path.
            if not warned and _looks_like_a_path(item):
                log.warning("%r is taken as a text; to read files, pass a pathlib.Path", item)
                warned = True
            yield f"document {number}", str(number), item.text if _is_spacy_doc(item) else item

    return _documents(with_places(), reader.columns)


def _is_spacy_doc(item: Any) -> bool:
    return hasattr(item, "vocab") and hasattr(item, "text")


def _looks_like_a_path(item: Any) -> bool:
    if not isinstance(item, str) or len(item) > 200:
        return False
    return item.lower().endswith(("/", *FORMATS)) or os.path.exists(item)  # noqa: PTH110 (never raises)


def _documents(items: Items, columns: Columns) -> Iterator[Document]:
    """Makes Documents of the items, and refuses repeated ids or texts that are all empty."""
    place_of: dict[str, str] = {}
    empty_places: list[str] = []
    empty_record: Mapping[str, Any] | None = None
    one_run = OneRun()
    for place, default_id, item in _without_repeats(items, columns.date or "date"):
        document = columns.document(item, place, default_id)
        if columns.keep_results:
            one_run.check(document, place)
        if document.id in place_of:
            raise CrosscorefError(
                f"{place}: the id {document.id!r} is also at {place_of[document.id]}; "
                "make the ids unique, or name another column with --id-column"
            )
        place_of[document.id] = place
        is_record = isinstance(item, Mapping)
        checked_before = isinstance(item, Document) or (is_record and FORMAT_FIELD in item)
        if not (document.text.strip() or checked_before):
            empty_places.append(place)
            empty_record = item if is_record else empty_record
        yield document
    if empty_record is not None and len(empty_places) == len(place_of):
        others = listed(name for name in empty_record if name != columns.text)
        raise CrosscorefError(
            f"{empty_places[0]}: {columns.text!r} is empty in every record; "
            f"other fields: {others}; name the right one with --text-column"
        )
    if empty_places:
        message = "%d of %d documents have no text, such as %s"
        log.warning(message, len(empty_places), len(place_of), empty_places[0])


def _without_repeats(items: Items, date_column: str) -> Items:
    """Turns Articles into Documents, and leaves out those that an earlier file had.

    Exports and feeds overlap from day to day. Two texts with one id are both kept.
    """
    first_file: dict[tuple[str, str], str] = {}  # by an article's id and the hash of its text
    ids: set[str] = set()
    n_repeats = 0
    for place, default_id, item in items:
        if isinstance(item, Article):
            item = item.document(date_column)
            file, text_hash = default_id.rpartition(":")[0], digest(item.text)
            if first_file.setdefault((item.id, text_hash), file) != file:
                n_repeats += 1
                continue
            suffixed = f"{item.id}-{text_hash[:6]}"
            choices = chain([item.id, suffixed], (f"{suffixed}-{n}" for n in count(2)))
            item = replace(item, id=next(id_ for id_ in choices if id_ not in ids))
            ids.add(item.id)
        yield place, default_id, item
    if n_repeats:
        log.info("Skipped %s that an earlier file had too", counted(n_repeats, "article"))
