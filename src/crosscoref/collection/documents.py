"""Takes documents out, and mends what depended on them: their copies, and their clusters' ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Row
from typing import NamedTuple

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.rows import as_marked, day_of, with_spans
from crosscoref.documents.fields import news_text
from crosscoref.documents.search import words
from crosscoref.documents.types import Document
from crosscoref.linking.borrowing import borrow
from crosscoref.stories.copies import is_copy


class Vacancy(NamedTuple):
    """What a document that was taken out leaves behind."""

    strand: int
    promoted: list[int]  # its copies that have become originals


def take_out(ledger: Ledger, id_: str) -> Vacancy:
    """Each of its copies becomes an original, unless it is a copy of one that just has."""
    db, promoted = ledger.db, list[Row]()
    gone = db.run("SELECT * FROM documents WHERE id = ?", id_).fetchone()
    ledger.parts.update(db.column("SELECT part FROM spans WHERE document = ?", gone["number"]))
    ledger.stories.add(gone["story"])
    copies = "SELECT * FROM documents WHERE original = ? ORDER BY borrowed DESC, number"
    for copy in db.run(copies, gone["number"]).fetchall():
        if copy["borrowed"]:
            _drop_borrowed_words(db, copy)
        if original := next((row["number"] for row in promoted if _is_copy(copy, row)), None):
            db.run("UPDATE documents SET original = ? WHERE number = ?", original, copy["number"])
        else:
            promoted.append(copy)
            unread = copy["borrowed"] and (gone["unread"] or copy["text"] != gone["text"])
            promote = (
                "UPDATE documents SET original = NULL, borrowed = 0, unread = ? WHERE number = ?"
            )
            db.run(promote, unread, copy["number"])
    db.run("DELETE FROM documents WHERE number = ?", gone["number"])
    return Vacancy(gone["strand"], [row["number"] for row in promoted])


def reinstate(db: Database, id_: str, promoted: list[int]) -> None:
    """Makes a replaced document the original again of those that copy its new text too."""
    new = db.run("SELECT * FROM documents WHERE id = ?", id_).fetchone()
    for copy in db.run(f"SELECT * FROM documents WHERE number {AMONG}", promoted).fetchall():
        if not new["original"] and _is_copy(copy, new):
            number, detected = (
                copy["number"],
                copy["given_mentions"] == new["given_mentions"] == "null",
            )
            if detected and copy["story"] == new["story"] and not copy["encoded"]:
                db.run("UPDATE documents SET borrowed = 1, unread = 0 WHERE number = ?", number)
            elif db.one("SELECT 1 FROM documents WHERE original = ? AND borrowed", number):
                continue  # others take their mentions from it
            with_its_copies = "UPDATE documents SET original = ? WHERE ? IN (number, original)"
            db.run(with_its_copies, new["number"], number)


def _is_copy(copy: Row, original: Row) -> bool:
    text, original_text = news_text(as_marked(copy)), news_text(as_marked(original))
    return is_copy(text, day_of(copy), original_text, day_of(original))


def _drop_borrowed_words(db: Database, copy: Row) -> None:
    """A borrowed wording or name can reach beyond its mention, into words that the copy lacks."""
    present = set(words(copy["text"]))
    for span in db.run("SELECT * FROM spans WHERE document = ?", copy["number"]).fetchall():
        wording, name = span["wording"], span["name"]
        wording = wording if present.issuperset(words(wording)) else " ".join(span["text"].split())
        name = name if present.issuperset(words(name)) else ""
        update = "UPDATE spans SET wording = ?, name = ? WHERE document = ? AND number = ?"
        db.run(update, wording, name, span["document"], span["number"])


def drop_spans(ledger: Ledger, numbers: list[int]) -> dict[tuple[int, int, int, str], int]:
    """Deletes these documents' mentions. Returns each one's part, by document, offsets and kind."""
    spans = f"FROM spans WHERE document {AMONG}"
    rows = ledger.db.run(f"SELECT document, start, end, kind, part {spans}", numbers).fetchall()
    ledger.db.run(f"DELETE {spans}", numbers)
    ledger.parts.update(row["part"] for row in rows)
    return {row[:4]: row["part"] for row in rows}


def lend(ledger: Ledger, original: int, copy: int) -> None:
    """Gives a copy its original's mentions."""
    db = ledger.db
    drop_spans(ledger, [copy])
    document = borrow(with_spans(db, copy), with_spans(db, original))
    for mention in document.mentions or ():
        start, end = mention.start, mention.end
        row = {name: value for name, value in mention.extra.items() if name != "cluster"}
        row.update(document=copy, start=start, end=end, text=document.text[start:end])
        db.insert("spans", [row])


def inherit(ledger: Ledger, replaced: Iterable[Document]) -> None:
    """Passes the id of a cluster that only replaced texts had to the cluster where most of its
    mentions now are. A name counts twice."""
    db, votes = ledger.db, defaultdict[int, Counter[int]](Counter)
    for old in replaced:
        new = with_spans(db, db.one("SELECT number FROM documents WHERE id = ?", old.id))
        now = {(m.start, m.end, m.kind): m.extra["cluster"] for m in new.mentions or ()}
        for m in borrow(new, old).mentions or ():
            if heir := now.get((m.start, m.end, m.kind)):
                votes[ledger.present(m.extra["cluster"])][heir] += 1 + bool(m.extra["name"])
    for cluster, heirs in sorted(votes.items()):
        if not ledger.oldest_parts(cluster):
            ledger.unite(cluster, heirs.most_common(1)[0][0])
