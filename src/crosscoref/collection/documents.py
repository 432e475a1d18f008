"""Documents as they come and go: what leaves with one, and what passes on."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from sqlite3 import Row
from typing import Any

from crosscoref.collection.ledger import Ledger
from crosscoref.collection.reading import SPANS
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.search import words
from crosscoref.documents.types import Document, Mention
from crosscoref.inference.borrowing import borrow
from crosscoref.stories.copies import is_copy


def columns(document: Document, day: date | None) -> dict[str, Any]:
    return {
        "id": document.id,
        "date": day and day.isoformat(),
        "given_group": document.group,
        "given_mentions": json.dumps(document.mentions and [*map(vars, document.mentions)]),
        "fields": json.dumps(document.extra),
        "text": document.text,
    }


def day_of(row: Row) -> date | None:
    return date.fromisoformat(row["date"]) if row["date"] else None


def take_out(ledger: Ledger, id_: str) -> tuple[int, list[int]]:
    """Returns its strand, and the copies that become originals: any that copies no earlier one."""
    db, heirs = ledger.db, list[Row]()
    gone = db.run("SELECT * FROM documents WHERE id = ?", id_).fetchone()
    ledger.parts.update(db.column("SELECT part FROM spans WHERE document = ?", gone["number"]))
    ledger.stories.add(gone["story"])
    copies = "SELECT * FROM documents WHERE original = ? ORDER BY borrowed DESC, number"
    for copy in db.run(copies, gone["number"]).fetchall():
        if copy["borrowed"]:
            _keep_to_own_words(db, copy)
        if heir := next((heir["number"] for heir in heirs if _copies(copy, heir)), None):
            db.run("UPDATE documents SET original = ? WHERE number = ?", heir, copy["number"])
        else:
            heirs.append(copy)
            unread = copy["borrowed"] and (gone["unread"] or copy["text"] != gone["text"])
            promote = (
                "UPDATE documents SET original = NULL, borrowed = 0, unread = ? WHERE number = ?"
            )
            db.run(promote, unread, copy["number"])
    db.run("DELETE FROM documents WHERE number = ?", gone["number"])
    return gone["strand"], [heir["number"] for heir in heirs]


def reinstate(db: Database, id_: str, heirs: list[int]) -> None:
    """A replaced document is again the original of those that are copies of its new text too."""
    new = db.run("SELECT * FROM documents WHERE id = ?", id_).fetchone()
    for heir in db.run(f"SELECT * FROM documents WHERE number {AMONG}", heirs).fetchall():
        if not new["original"] and _copies(heir, new):
            plain = heir["given_mentions"] == new["given_mentions"] == "null"
            if plain and heir["story"] == new["story"] and not heir["encoded"]:
                db.run("UPDATE documents SET borrowed = 1, unread = 0 WHERE number = ?", heir[0])
            elif db.one("SELECT 1 FROM documents WHERE original = ? AND borrowed", heir[0]):
                continue
            family = "UPDATE documents SET original = ? WHERE ? IN (number, original)"
            db.run(family, new["number"], heir["number"])


def _copies(copy: Row, original: Row) -> bool:
    return is_copy(copy["text"], day_of(copy), original["text"], day_of(original))


def _keep_to_own_words(db: Database, copy: Row) -> None:
    """A borrowed wording or name can reach beyond its mention, into words that the copy lacks."""
    own = set(words(copy["text"]))
    for s in db.run("SELECT * FROM spans WHERE document = ?", copy["number"]).fetchall():
        wording = (
            s["wording"] if own.issuperset(words(s["wording"])) else " ".join(s["text"].split())
        )
        name = s["name"] if own.issuperset(words(s["name"])) else ""
        update = "UPDATE spans SET wording = ?, name = ? WHERE document = ? AND number = ?"
        db.run(update, wording, name, s["document"], s["number"])


def with_spans(db: Database, number: int) -> Document:
    """Each mention's `extra` is its row."""
    spans = db.run(f"{SPANS} WHERE document = ? ORDER BY s.number", number)
    mentions = [Mention(s["start"], s["end"], s["kind"], extra=dict(s)) for s in spans]
    id_, text = db.run("SELECT id, text FROM documents WHERE number = ?", number).fetchone()
    return Document(id_, text, mentions=mentions)


def drop_spans(ledger: Ledger, numbers: list[int]) -> dict[tuple[int, int, int, str], int]:
    """Returns the part that each was in, by its document, offsets and kind."""
    own = f"FROM spans WHERE document {AMONG}"
    rows = ledger.db.run(f"SELECT document, start, end, kind, part {own}", numbers).fetchall()
    ledger.db.run(f"DELETE {own}", numbers)
    ledger.parts.update(row["part"] for row in rows)
    return {row[:4]: row["part"] for row in rows}


def lend(ledger: Ledger, original: int, copy: int) -> None:
    db = ledger.db
    drop_spans(ledger, [copy])
    document = borrow(with_spans(db, copy), with_spans(db, original))
    rows = (
        m.extra
        | {"document": copy, "start": m.start, "end": m.end, "text": document.text[m.start : m.end]}
        for m in document.mentions or ()
    )
    db.insert("spans", ({k: v for k, v in row.items() if k != "cluster"} for row in rows))


def inherit(ledger: Ledger, replaced: Iterable[Document]) -> None:
    """A cluster that only replaced texts had goes on where most of its mentions now are. A name
    counts twice."""
    db, votes = ledger.db, defaultdict[int, Counter[int]](Counter)
    for old in replaced:
        new = with_spans(db, db.one("SELECT number FROM documents WHERE id = ?", old.id))
        now = {(m.start, m.end, m.kind): m.extra["cluster"] for m in new.mentions or ()}
        for m in borrow(new, old).mentions or ():
            if heir := now.get((m.start, m.end, m.kind)):
                votes[ledger.present(m.extra["cluster"])][heir] += 1 + bool(m.extra["name"])
    for cluster, heirs in sorted(votes.items()):
        if not ledger.speaking(cluster):
            ledger.unite(cluster, heirs.most_common(1)[0][0])
