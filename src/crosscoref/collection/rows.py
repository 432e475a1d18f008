"""Turns stored rows into the documents and mentions that `resolve`'s steps take, and back."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from sqlite3 import Row
from typing import Any

from crosscoref.collection.database import Database
from crosscoref.documents.types import Document, Mention
from crosscoref.reading.found import Found

# The fields of `Found` that are columns of `spans`.
FOUND = [name for name in Found._fields if name not in ("cluster", "roles", "more")]
SPANS = "SELECT s.*, p.cluster FROM spans s JOIN parts p ON p.number = s.part"


def columns(document: Document, day: date | None, marks: Sequence[str] = ()) -> dict[str, Any]:
    """Of `documents`. `marks` names the fields that are ours, and not the user's."""
    return {
        "id": document.id,
        "date": day and day.isoformat(),
        "given_group": document.group,
        "given_mentions": json.dumps(document.mentions and [*map(vars, document.mentions)]),
        "fields": json.dumps({k: value for k, value in document.extra.items() if k not in marks}),
        "marks": json.dumps({name: document.extra[name] for name in marks}),
        "text": document.text,
    }


def as_given(row: Row) -> Document:
    """The document as the user sent it."""
    mentions = json.loads(row["given_mentions"])
    mentions = mentions and [Mention(**mention) for mention in mentions]
    return Document(row["id"], row["text"], row["given_group"], mentions, json.loads(row["fields"]))


def as_marked(row: Row) -> Document:
    """The same, with its `furniture` and `opinion`."""
    document = as_given(row)
    marks = {k: value for k, value in json.loads(row["marks"]).items() if k not in document.extra}
    return replace(document, extra=document.extra | marks)


def day_of(row: Row) -> date | None:
    return date.fromisoformat(row["date"]) if row["date"] else None


def document_row(db: Database, number: int) -> Row:
    return db.run("SELECT * FROM documents WHERE number = ?", number).fetchone()


def with_spans(db: Database, number: int) -> Document:
    """A document with its stored mentions. Each mention's `extra` is its row."""
    spans = db.run(f"{SPANS} WHERE document = ? ORDER BY s.number", number)
    mentions = [Mention(s["start"], s["end"], s["kind"], extra=dict(s)) for s in spans]
    return replace(as_marked(document_row(db, number)), mentions=mentions)


def as_found(
    span: Row, cluster: int, roles: Sequence[int] = (), more: Sequence[tuple[str, int]] = ()
) -> Found:
    return Found(**{name: span[name] for name in FOUND}, cluster=cluster, roles=roles, more=more)


def cluster_number(db: Database, id_: str) -> int | None:
    """By its present id, or a former one."""
    if not re.fullmatch(r"[ev][0-9]{1,18}", id_ := id_.strip()):
        return None
    present = "SELECT number FROM clusters WHERE number = ? AND id = ? AND label NOTNULL"
    former = "SELECT cluster FROM former_ids WHERE id = ?"
    return db.one(present, int(id_[1:]), id_) or db.one(former, id_)
