"""Which stored document, if any, an incoming one is."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from crosscoref.collection.documents import columns
from crosscoref.collection.hashes import digest
from crosscoref.collection.store import AMONG, Database, storable
from crosscoref.documents.readers import Columns, as_documents
from crosscoref.documents.records import plain
from crosscoref.documents.types import Document
from crosscoref.stories.copies import related

log = logging.getLogger(__name__)
# A place in a list, a table or a pipe is no id: tomorrow's first row would replace today's.
_PLACE = re.compile(r"stdin|/dev/stdin|/(dev|proc/self)/fd/\d+|.*:\d+", re.S)
_NOTE = "crosscoref_note"  # a field that lasts only from `Unnumbered` to `Incoming`


class Unnumbered(Columns):
    """Notes what only the reader knows: that an id is not the user's, or a text only a title."""

    def document(self, item: Any, place: str, default_id: str) -> Document:
        listed, unnamed = place == f"document {default_id}", f"(no id) {default_id}"
        document, note = super().document(item, place, unnamed), dict[str, Any]()
        if isinstance(item, Document):
            note = item.extra.get(_NOTE, {})  # the command line has read it before
        elif isinstance(item, Mapping):
            note["blank"] = not (plain(item.get(self.text)) or "").strip()
        page = isinstance(item, Document) and item.id == default_id and not listed
        if page or (document.id == unnamed and "file" not in note):
            note["file"] = None if listed or _PLACE.fullmatch(default_id) else place
            document = replace(document, id=default_id if note["file"] else unnamed)
        return replace(document, extra=document.extra | {_NOTE: note})


class Incoming:
    """The documents of one `add`, under the ids that they have in the collection."""

    def __init__(self, db: Database, items: Any, names: Unnumbered) -> None:
        self.db, self.items, self.names = db, items, names
        self.origins: dict[str, str | None] = {}  # by id
        self.emptied: list[str] = []  # known ids that came without a text, and are left out

    def __iter__(self) -> Iterator[Document]:
        for d in as_documents(self.items, self.names):
            note, origin = d.extra.pop(_NOTE), None
            id_, text, group = storable(d.id), storable(d.text), d.group and storable(d.group)
            if note.get("file"):
                origin = storable(Path(note["file"]).resolve().as_posix())
                id_ = self._of_file(id_, text, Path(note["file"]).as_posix(), origin)
            elif "file" in note:
                id_ = self._of_row(d, origin := digest(d.text, d.group))
            elif id_ in self.origins:
                id_ = self._free(id_)  # a file or a row of this call has just been given it
            self.origins[id_] = origin
            stored = self.db.one("SELECT text FROM documents WHERE id = ?", id_) or text
            if stored != text and stored.strip() and (note.get("blank") or not text.strip()):
                self.emptied.append(id_)
            else:
                yield replace(d, id=id_, text=text, group=group)

    def _of_file(self, id_: str, text: str, path: str, origin: str) -> str:
        """The same file is the same document, by whatever path it is named."""
        tails = [id_, *(origin[at.end() :] for at in re.finditer("/", origin))]
        alike = f"""SELECT id, text, origin FROM documents WHERE origin = ? OR id {AMONG}
            ORDER BY origin IS ? DESC, id = ? DESC"""
        for known, stored, source in self.db.run(alike, origin, tails, origin, id_).fetchall():
            moved = stored == text and not (source and Path(source).exists())
            version = known == id_ and (not text.strip() or related(stored, text))
            if known not in self.origins and (source == origin or moved or version):
                return known
        return self._free(id_, path, "/".join(origin.split("/")[-2:]))

    def _of_row(self, document: Document, origin: str) -> str:
        """It is known by its text, its group and its date, whatever its other fields say."""

        def dated(fields: dict[str, Any]) -> list[Any]:
            return [v for k, v in fields.items() if k.lower() == (self.names.date or "").lower()]

        alike = "SELECT id, fields FROM documents WHERE origin = ? ORDER BY fields = ? DESC, number"
        for known, fields in self.db.run(alike, origin, json.dumps(document.extra)).fetchall():
            if known not in self.origins and dated(json.loads(fields)) == dated(document.extra):
                return known
        return self._free(digest(document.text, document.group, document.extra))

    def _free(self, *ids: str) -> str:
        tried = (storable(id_) + f"-{n}" * (n > 1) for n in count(1) for id_ in ids)
        return next(i for i in tried if not (i in self.origins or self.db.has_document(i)))


def reconcile(db: Database, document: Document, day: date | None) -> str:
    """Whether it is "added", "replaced" or "unchanged"; or else its own fields alone differ, and
    are now "updated"."""
    old = db.run("SELECT * FROM documents WHERE id = ?", document.id).fetchone()
    if old is None:
        return "added"
    new = columns(document, day)
    differing = {name for name, value in new.items() if old[name] != value}
    # How 03/04/2021 is read depends on the other documents of its batch.
    differing -= {"date"} if day is None and "fields" not in differing else set()
    if differing == {"fields"}:
        db.run("UPDATE documents SET fields = ? WHERE id = ?", new["fields"], document.id)
        return "updated"
    return "replaced" if differing else "unchanged"
