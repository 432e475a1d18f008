"""Documents as they come and go: which are new, what leaves with one, and what passes on."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from crosscoref.collection.ledger import Ledger
from crosscoref.collection.reading import SPANS
from crosscoref.collection.store import Database, storable
from crosscoref.documents.readers import Columns, as_documents
from crosscoref.documents.types import Document, Mention
from crosscoref.inference.borrowing import borrow

# A place in a list, a table or a pipe is no id: tomorrow's first row would replace today's.
_PLACE = re.compile(r"stdin|/dev/stdin|/(dev|proc/self)/fd/\d+|.*:\d+", re.S)
_NO_ID = "(no id) "


class Unnumbered(Columns):
    """Marks the documents that have neither an id nor a file of their own, for `identified`."""

    def document(self, item: Any, place: str, default_id: str) -> Document:
        placed = place == f"document {default_id}" or _PLACE.fullmatch(default_id)
        if placed and isinstance(item, Document) and item.id == default_id == place:
            item = replace(item, id="")  # a web page from a pipe
        return super().document(item, place, _NO_ID + default_id if placed else default_id)


def identified(items: Any, columns: Unnumbered) -> Iterator[Document]:
    """A document that has no id is known by its content."""
    seen = Counter[str]()
    for document in as_documents(items, columns):
        id_ = document.id
        if id_.startswith(_NO_ID):
            content = json.dumps([document.text, document.group, document.extra], sort_keys=True)
            id_ = hashlib.sha256(content.encode()).hexdigest()[:16]
            seen[id_] += 1
            id_ += f"-{seen[id_]}" * (seen[id_] > 1)
        group = document.group and storable(document.group)
        yield replace(document, id=storable(id_), text=storable(document.text), group=group)


def columns(document: Document, day: date | None) -> dict[str, Any]:
    return {
        "id": document.id,
        "date": day and day.isoformat(),
        "given_group": document.group,
        "given_mentions": json.dumps(document.mentions and [*map(vars, document.mentions)]),
        "fields": json.dumps(document.extra),
        "text": document.text,
    }


def compare(db: Database, document: Document, day: date | None) -> str:
    """ "added", "replaced", "updated" if only its own fields differ, or "unchanged"."""
    old = db.run("SELECT * FROM documents WHERE id = ?", document.id).fetchone()
    if old is None:
        return "added"
    differing = {name for name, value in columns(document, day).items() if old[name] != value}
    # How 03/04/2021 is read depends on the other documents of its batch.
    if differing <= {"date"} and (day is None or not differing):
        return "unchanged"
    return "updated" if differing == {"fields"} else "replaced"


def take_out(ledger: Ledger, id_: str) -> int:
    """Returns its story. Its first copy, if it has any, becomes the original."""
    db = ledger.db
    number, story = db.run("SELECT number, story FROM documents WHERE id = ?", id_).fetchone()
    ledger.parts.update(db.column("SELECT part FROM spans WHERE document = ?", number))
    ledger.stories.add(story)
    copies = "SELECT number FROM documents WHERE original = ? ORDER BY borrowed DESC, number"
    if heir := db.one(copies, number):
        db.run("UPDATE documents SET original = ? WHERE original = ?", heir, number)
        db.run("UPDATE documents SET original = NULL, borrowed = 0 WHERE number = ?", heir)
    db.run("DELETE FROM documents WHERE number = ?", number)
    return story


def with_spans(db: Database, number: int) -> Document:
    """Each mention's `extra` is its row."""
    spans = db.run(f"{SPANS} WHERE document = ? ORDER BY s.number", number)
    mentions = [Mention(s["start"], s["end"], s["kind"], extra=dict(s)) for s in spans]
    id_, text = db.run("SELECT id, text FROM documents WHERE number = ?", number).fetchone()
    return Document(id_, text, mentions=mentions)


def lend(db: Database, original: int, copy: int) -> None:
    document = borrow(with_spans(db, copy), with_spans(db, original))
    rows = (
        m.extra
        | {"document": copy, "start": m.start, "end": m.end, "text": document.text[m.start : m.end]}
        for m in document.mentions or ()
    )
    db.insert("spans", ({k: v for k, v in row.items() if k != "cluster"} for row in rows))


def inherit(ledger: Ledger, replaced: Iterable[Document]) -> None:
    """A cluster that only replaced texts had goes on where most of its mentions now are."""
    db, votes = ledger.db, defaultdict[int, Counter[int]](Counter)
    for old in replaced:
        new = with_spans(db, db.one("SELECT number FROM documents WHERE id = ?", old.id))
        now = {(m.start, m.end, m.kind): m.extra["cluster"] for m in new.mentions or ()}
        for m in borrow(new, old).mentions or ():
            if heir := now.get((m.start, m.end, m.kind)):
                votes[ledger.present(m.extra["cluster"])][heir] += 1
    for cluster, heirs in sorted(votes.items()):
        if not ledger.speaking(cluster):
            ledger.unite(cluster, heirs.most_common(1)[0][0])
