"""Decides which stored document, if any, an incoming one is.

An id or a file name only suggests it: feeds number their items from 1 each day, and folders reuse
names. The text decides. Each document's `origin` says what it came as, so that it is known when
it comes again: a file's path, `id:` and the user's id, or a hash of a row that had none.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from sqlite3 import Row
from typing import Any

from crosscoref.collection.database import AMONG, Database, storable
from crosscoref.collection.documents import as_given, as_marked
from crosscoref.collection.hashes import digest
from crosscoref.collection.revisions import is_revision
from crosscoref.documents.datelines import dateline
from crosscoref.documents.dates import date_value
from crosscoref.documents.days import day_of
from crosscoref.documents.fields import news_text
from crosscoref.documents.readers import Columns
from crosscoref.documents.records import plain
from crosscoref.documents.types import Document

# A place in a list, a table or a pipe is no id: tomorrow's first row would replace today's.
_PLACE = re.compile(r"stdin|/dev/stdin|/(dev|proc/self)/fd/\d+|.*:\d+", re.S)
_NOTE = "crosscoref_note"  # a field that lasts only from `NotingColumns` to `Incoming`
_OF_ONE_TEXT = ("furniture", "input_text")  # fields that a revision outdates
_REVISABLE = 30  # of the documents that came under one id, the latest so many can be revised


class NotingColumns(Columns):
    """Notes what only the reader knows: that an id is not the user's, or a text only a title."""

    def document(self, item: Any, place: str, default_id: str) -> Document:
        listed, unnamed = place == f"document {default_id}", f"(no id) {default_id}"
        document, note = super().document(item, place, unnamed), dict[str, Any]()
        if isinstance(item, Document):
            note = item.extra.get(_NOTE, {})  # the command line has read it before
        elif isinstance(item, Mapping):
            note["blank"] = not (plain(item.get(self.text)) or "").strip()
        whole_file = isinstance(item, Document) and item.id == default_id and not listed
        if whole_file or (document.id == unnamed and "file" not in note):
            note["file"] = None if listed or _PLACE.fullmatch(default_id) else place
            document = replace(document, id=default_id if note["file"] else unnamed)
        return replace(document, extra=document.extra | {_NOTE: note})


class Incoming:
    """The documents of one `add`, under the ids that they have in the collection, and with any
    stored fields that they came without."""

    def __init__(self, db: Database, documents: Iterable[Document], date_column: str) -> None:
        """`documents` were read by `NotingColumns`."""
        self.db, self.documents, self.date_column = db, documents, date_column
        self.origins: dict[str, str | None] = {}  # by id, of each document so far
        self.emptied: list[str] = []  # stored ids that came without a text, and are left out
        self.renamed: list[str] = []  # new ids, of documents whose own is another article's

    def __iter__(self) -> Iterator[Document]:
        for given in self.documents:
            note = given.extra.pop(_NOTE)
            text, group = storable(given.text), given.group and storable(given.group)
            document = replace(given, id=storable(given.id), text=text, group=group)
            blank = note.get("blank") or not text.strip()
            if note.get("file"):
                origin = storable(Path(note["file"]).resolve().as_posix())
                stored = self._version_among(self._files_like(document, origin), document, blank)
                names = [
                    document.id,
                    Path(note["file"]).as_posix(),
                    "/".join(origin.split("/")[-2:]),
                ]
            elif "file" in note:
                origin = digest(given.extra.get("input_text", given.text), given.group)
                stored = self._same_row(document, origin)
                names = [digest(given.text, given.group, given.extra)]
            else:
                origin = f"id:{document.id}"
                stored = self._version_among(self._sent_as(document, origin), document, blank)
                origin = stored["origin"] if stored else origin
                names = [document.id]
            id_ = stored["id"] if stored else self._free_id(names)
            self.origins[id_] = origin
            if stored and blank and stored["text"].strip() and stored["text"] != text:
                self.emptied.append(id_)
                continue
            if not stored and "file" not in note and id_ != document.id:
                self.renamed.append(id_)
                document.extra.setdefault("input_id", document.id)
            document = replace(document, id=id_)
            yield _completed(document, as_given(stored)) if stored else document

    def _sent_as(self, document: Document, origin: str) -> list[Row]:
        """The stored documents of this id or origin that could be it, the latest first."""
        numbers = "SELECT number FROM documents WHERE id = ?1 OR origin = ?2"
        rows = f"""SELECT * FROM documents WHERE number IN ({numbers}) AND (id = ?1 OR text = ?3
            OR number IN ({numbers} ORDER BY number DESC LIMIT {_REVISABLE})) ORDER BY -number"""
        return self.db.run(rows, document.id, origin, document.text).fetchall()

    def _files_like(self, document: Document, path: str) -> list[Row]:
        """The stored documents of this path or id, and any that moved here unchanged."""
        endings = [path[slash.end() :] for slash in re.finditer("/", path)]
        same_text = f"SELECT * FROM documents WHERE id {AMONG} AND text = ?"
        moved = [
            row
            for row in self.db.run(same_text, endings, document.text)
            if not (row["origin"] and Path(row["origin"]).exists())
        ]
        return sorted(self._sent_as(document, path) + moved, key=lambda row: row["origin"] != path)

    def _version_among(self, rows: list[Row], document: Document, blank: bool) -> Row | None:
        rows = [row for row in rows if row["id"] not in self.origins]
        texts = document.text, document.extra.get("input_text")  # the second has its markup
        same = next((row for row in rows if row["text"] in texts), None)
        return same or next((row for row in rows if blank or self._revises(document, row)), None)

    def _revises(self, document: Document, row: Row) -> bool:
        stored = as_marked(row)
        days = [self._day(document), self._day(stored)]
        news = news_text(stored).strip() or stored.text
        return is_revision(document.text, news, another_day=all(days) and days[0] != days[1])

    def _day(self, document: Document) -> object:
        """A document's day, or its raw date if that is ambiguous: enough to tell two days apart."""
        value = date_value(document.extra, self.date_column)
        return day_of(value) or value or dateline(document.text)

    def _same_row(self, document: Document, origin: str) -> Row | None:
        """The stored document that a row without an id repeats: same text, group and date."""
        day = self._day(document)
        alike = "SELECT * FROM documents WHERE origin = ? ORDER BY fields = ? DESC, number"
        for row in self.db.run(alike, origin, json.dumps(document.extra)).fetchall():
            if row["id"] not in self.origins and day in (None, self._day(as_given(row))):
                return row
        return None

    def _free_id(self, names: list[str]) -> str:
        """The first of these that no document has; failing that, with -2, -3 and so on."""
        tried = (storable(name) + f"-{n}" * (n > 1) for n in count(1) for name in names)
        return next(id_ for id_ in tried if not (id_ in self.origins or self.db.document(id_)))


def _completed(document: Document, stored: Document) -> Document:
    """With the stored value of each field that it lacks or leaves empty."""
    kept, mentions = dict(stored.extra), document.mentions
    if document.text != stored.text:
        kept = {k: value for k, value in kept.items() if k not in _OF_ONE_TEXT}
    elif mentions is None:
        mentions = stored.mentions
    empty = {name for name in kept if document.extra.get(name) in (None, "")}
    sent = {name: value for name, value in document.extra.items() if name not in empty}
    group = document.group or stored.group
    return replace(document, group=group, mentions=mentions, extra=kept | sent)
