"""Turns a stored row into a document, and back."""

import json
from datetime import date
from sqlite3 import Row
from typing import Any

from crosscoref.collection.database import Database
from crosscoref.documents.fields import with_marks
from crosscoref.documents.types import Document, Mention


def columns(document: Document, day: date | None) -> dict[str, Any]:
    """The values for those columns of `documents` that hold what the user sent."""
    return {
        "id": document.id,
        "date": day and day.isoformat(),
        "given_group": document.group,
        "given_mentions": json.dumps(document.mentions and [*map(vars, document.mentions)]),
        "fields": json.dumps(document.extra),
        "text": document.text,
    }


def as_given(row: Row) -> Document:
    """The document as the user sent it."""
    mentions = json.loads(row["given_mentions"])
    mentions = mentions and [Mention(**mention) for mention in mentions]
    return Document(row["id"], row["text"], row["given_group"], mentions, json.loads(row["fields"]))


def as_marked(row: Row) -> Document:
    """The document as sent, with the `furniture` and `opinion` that we found."""
    return with_marks(as_given(row), json.loads(row["marks"]))


def day_of(row: Row) -> date | None:
    return date.fromisoformat(row["date"]) if row["date"] else None


def row_of(db: Database, number: int) -> Row:
    return db.run("SELECT * FROM documents WHERE number = ?", number).fetchone()


def dated(db: Database, number: int) -> tuple[Document, date | None]:
    return as_marked(row := row_of(db, number)), day_of(row)


def mark_unread(db: Database, number: int) -> None:
    """Queues a document and its copies to be placed and read again. Their mentions stay."""
    afresh = "UPDATE documents SET unread = 1, original = NULL, borrowed = 0"
    db.run(f"{afresh} WHERE number = ?1 OR original = ?1", number)
