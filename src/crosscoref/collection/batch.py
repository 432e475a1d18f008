"""Compares the documents of one `add` with those stored, and stores those that differ."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Row
from typing import Any, NamedTuple

from crosscoref.collection import mentions, quotes
from crosscoref.collection.database import Database
from crosscoref.collection.documents import as_given, as_marked, columns, day_of, mark_unread
from crosscoref.collection.ledger import Ledger
from crosscoref.documents.dates import date_orders, date_value, document_dates
from crosscoref.documents.fields import is_opinion
from crosscoref.documents.sources import source_of
from crosscoref.documents.types import Document
from crosscoref.linking.borrowing import borrow
from crosscoref.reading.opinion import declares_opinion


class Outcomes(NamedTuple):
    added: list[str]
    replaced: list[str]
    updated: list[str]
    unchanged: list[str]


def store_batch(
    ledger: Ledger,
    documents: Sequence[Document],
    origins: Mapping[str, str | None],
    date_column: str,
    outcomes: Outcomes,
) -> None:
    """Stores new and changed documents as `unread`, and lists each id in `outcomes`."""
    db = ledger.db
    usual = _usual_date_orders(db, date_column)
    orders = usual & date_orders(documents, date_column)
    if orders and orders != usual:
        _date_the_undated(db, date_column, orders)
    for document, day in zip(documents, document_dates(documents, date_column, usual), strict=True):
        stored = db.document(document.id)
        sent = columns(document, day or (stored and day_of(stored)))
        if not stored:
            db.add("documents", **sent, origin=origins[document.id])
            outcomes.added.append(document.id)
        elif any(stored[name] != value for name, value in sent.items() if name != "fields"):
            _replace(ledger, stored, document, sent | {"origin": origins[document.id]})
            outcomes.replaced.append(document.id)
        elif stored["fields"] != sent["fields"]:
            _update_fields(ledger, stored, document)
            outcomes.updated.append(document.id)
        else:
            outcomes.unchanged.append(document.id)
    if outcomes.added or outcomes.replaced:
        db.set_setting("date_orders", " ".join(sorted(orders)))


def _replace(ledger: Ledger, stored: Row, document: Document, row: dict[str, Any]) -> None:
    """Replaces a text. It keeps its story, and the clusters and developments whose words remain."""
    db = ledger.db
    kept = borrow(document, as_marked(stored), mentions.in_document(db, stored["number"]))
    quoted = db.run("SELECT * FROM quotes WHERE document = ?", stored["number"]).fetchall()
    ledger.take_out(stored)
    if stored["given_group"] == document.group:
        row |= {"story": stored["story"], "strand": stored["strand"]}
    number = db.add("documents", **row)
    ledger.save(mention._replace(document=number) for mention in kept)
    quotes.carry_over(db, quoted, document.id, stored["text"], document.text)


def _update_fields(ledger: Ledger, stored: Row, document: Document) -> None:
    """Updates the user's fields. The furniture stays, since the mentions were found around it."""
    marks = {name: mark for name, mark in json.loads(stored["marks"]).items() if name != "opinion"}
    if declares_opinion(document):
        marks["opinion"] = True
    update = "UPDATE documents SET fields = ?, marks = ? WHERE id = ?"
    ledger.db.run(update, json.dumps(document.extra), json.dumps(marks), document.id)
    before, after = as_marked(stored), as_marked(ledger.db.document(document.id))
    if (source_of(before), is_opinion(before)) != (source_of(after), is_opinion(after)):
        ledger.stories.add(stored["story"])  # its chronology reads these


def _usual_date_orders(db: Database, column: str) -> frozenset[str]:
    """The orders of day, month and year that suit every stored date. None does, if some were day
    first and others month first, and then each batch must speak for itself."""
    if (stored := db.setting("date_orders")) is not None:
        return frozenset(stored.split())
    return date_orders(map(as_given, db.run("SELECT * FROM documents")), column)


def _date_the_undated(db: Database, column: str, orders: frozenset[str]) -> None:
    """Dates stored documents whose day was ambiguous, and queues them to be read again.

    Once 13/03/2024 has come, the 12/03/2024 of the day before can be read, and so can its article's
    "on Monday".
    """
    rows = db.run("SELECT * FROM documents WHERE date ISNULL").fetchall()
    rows = [row for row in rows if date_value(json.loads(row["fields"]), column)]
    for row, day in zip(rows, document_dates(map(as_given, rows), column, orders), strict=True):
        if day:
            db.run("UPDATE documents SET date = ? WHERE id = ?", day.isoformat(), row["id"])
            mark_unread(db, row["number"])
