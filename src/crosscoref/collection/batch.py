"""Compares the documents of one `add` with those stored, and keeps the ones that need reading."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.rows import as_given, as_marked, columns, day_of
from crosscoref.documents.dates import date_orders, date_value, document_dates
from crosscoref.documents.fields import is_opinion
from crosscoref.documents.sources import source_of
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.reading.marking import mark_documents

_RECENT = 100  # stored documents that help to show which lines an outlet repeats


class Outcomes(NamedTuple):
    """The ids of the documents that were given to `add`."""

    added: list[str]
    replaced: list[str]
    updated: list[str]  # only fields of the user's own had changed
    unchanged: list[str]


@dataclass(frozen=True)
class Batch:
    """The added and replaced documents."""

    documents: Sequence[Document]  # with their `furniture` and `opinion`
    dates: list[date | None]
    marks: list[list[str]]  # of each, the fields that are ours and not the user's


def sort_out(
    ledger: Ledger, documents: Sequence[Document], date_column: str, outcomes: Outcomes
) -> Batch:
    """Lists each document in `outcomes`, and stores at once the fields of the updated ones."""
    db, new, days = ledger.db, Spool(), list[date | None]()
    usual = _usual_date_orders(db, date_column)
    orders = usual & date_orders(documents, date_column)
    if orders and orders != usual:
        _date_the_undated(ledger, date_column, orders)
    for document, day in zip(documents, document_dates(documents, date_column, usual), strict=True):
        stored = db.run("SELECT * FROM documents WHERE id = ?", document.id).fetchone()
        changed = set[str]()
        if stored:
            day = day or day_of(stored)
            changed = {k for k, value in columns(document, day).items() if stored[k] != value}
            changed.discard("marks")
        if not stored or changed - {"fields"}:
            (outcomes.replaced if stored else outcomes.added).append(document.id)
            new[len(new)] = document
            days.append(day)
        elif changed:
            _update_fields(ledger, stored["number"], document)
            outcomes.updated.append(document.id)
        else:
            outcomes.unchanged.append(document.id)
    if not new:
        return Batch([], [], [])
    db.set_setting("date_orders", " ".join(sorted(orders)))
    recent = f"""SELECT * FROM documents WHERE original ISNULL AND id NOT {AMONG}
        ORDER BY number DESC LIMIT {_RECENT}"""
    marked = Spool(mark_documents(new, [*map(as_given, db.run(recent, outcomes.replaced))]))
    marks = [[k for k in m.extra if k not in d.extra] for d, m in zip(new, marked, strict=True)]
    return Batch(marked, days, marks)


def _usual_date_orders(db: Database, column: str) -> frozenset[str]:
    """The orders of day, month and year that suit every stored date. None does, if some were day
    first and others month first, and then each batch must speak for itself."""
    if (stored := db.setting("date_orders")) is not None:
        return frozenset(stored.split())
    return date_orders(map(as_given, db.run("SELECT * FROM documents")), column)


def _date_the_undated(ledger: Ledger, column: str, orders: frozenset[str]) -> None:
    """Once 13/03/2024 has come, the 12/03/2024 of the day before can be read. Its document is read
    again, for what "on Monday" means in it."""
    rows = ledger.db.run("SELECT * FROM documents WHERE date ISNULL").fetchall()
    rows = [row for row in rows if date_value(json.loads(row["fields"]), column)]
    for row, day in zip(rows, document_dates(map(as_given, rows), column, orders), strict=True):
        if day:
            update = "UPDATE documents SET date = ?, unread = NOT borrowed WHERE number = ?"
            ledger.db.run(update, day.isoformat(), row["number"])
            ledger.stories.add(row["story"])


def _update_fields(ledger: Ledger, number: int, document: Document) -> None:
    """Its furniture stays, since its mentions were found around that."""
    db = ledger.db
    row = db.run("SELECT * FROM documents WHERE number = ?", number).fetchone()
    before, [after] = as_marked(row), mark_documents([document])
    marks = {k: value for k, value in json.loads(row["marks"]).items() if k != "opinion"}
    if is_opinion(after):
        marks["opinion"] = True
    update = "UPDATE documents SET fields = ?, marks = ? WHERE number = ?"
    db.run(update, json.dumps(document.extra), json.dumps(marks), number)
    if (source_of(before), is_opinion(before)) != (source_of(after), is_opinion(after)):
        ledger.stories.add(row["story"])  # its chronology reads these
