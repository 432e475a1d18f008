"""Stores new documents, each in its story or beside its original. An index finds the candidates."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np

from crosscoref.collection.documents import columns
from crosscoref.collection.ledger import Ledger, members
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.inference.model import Model
from crosscoref.inference.pile import Sample, sort_pile
from crosscoref.stories.copies import is_copy, signature
from crosscoref.stories.terms import Vocabulary

ONE_STORY = "all"
_POSTINGS = 50  # the latest documents that are read under one key
_CANDIDATES = 4  # originals, and stories, that a new document is compared with
_SAMPLE = 4  # documents that stand for a candidate story
_UNWEIGHTED = Vocabulary(np.zeros(0, np.int32), np.zeros(0, np.float32))


def place(
    ledger: Ledger,
    model: Model,
    documents: Sequence[Document],
    dates: Sequence[date | None],
    left: Mapping[str, int],
    *,
    one: bool,
) -> dict[int, list[int]]:
    """Returns, by story, the documents to resolve. `left`: the story of each that is replaced."""
    db, first = ledger.db, ledger.db.next_number("documents")
    rows = [_as_copy(db, model, d, day) for d, day in zip(documents, dates, strict=True)]
    rest = [index for index, row in enumerate(rows) if "story" not in row]
    unsorted = Spool(documents[index] for index in rest)
    loose = (d.text for d in unsorted if d.group is None and not one)
    earlier = sorted({s for text in loose for s in _voted(db, _terms(model, text), "story")})
    samples = [_sample(db, story) for story in earlier]
    pile = sort_pile(model, unsorted, [dates[index] for index in rest], one=one, earlier=samples)
    new, moved = dict[int, list[int]](), dict[int, int]()
    for name, own in pile.stories.items():
        if one or name not in pile.continues:
            story = _named_story(db, ONE_STORY if one else name)
        elif carried := [earlier[position] for position in pile.continues[name]]:
            story = carried[0]
            moved |= dict.fromkeys(carried[1:], story)
        else:
            # A story of one document keeps its id when that is replaced.
            vacated = (left.get(unsorted[n].id) for n in own)
            free = (s for s in vacated if s and s not in new and _is_vacant(db, s))
            story = next(free, None) or _new_story(db)
        new.setdefault(story, []).extend(first + rest[n] for n in own)
        for n in own:
            rows[rest[n]]["borrowed"] = False
            for sharing in (n, *pile.borrowers.get(n, ())):
                rows[rest[sharing]]["story"] = story
    for n, source in enumerate(pile.original):
        if source != n:
            rows[rest[n]]["original"] = first + rest[source]
    for number, (row, document, day) in enumerate(zip(rows, documents, dates, strict=True), first):
        db.insert("documents", [row | columns(document, day) | {"number": number}])
        index_document(db, model, number)
    for gone, kept in moved.items():
        for table in ("documents", "parts"):
            db.run(f"UPDATE {table} SET story = ? WHERE story = ?", kept, gone)
        if gone in new:
            new.setdefault(kept, []).extend(new.pop(gone))
    ledger.stories |= {*new, *moved}
    return new


def index_document(db: Database, model: Model, number: int) -> None:
    """A copy is listed too, since it may outlive its original."""
    own = "SELECT text, given_group FROM documents WHERE number = ?"
    text, group = db.run(own, number).fetchone()
    keys = {*signature(text), *(_terms(model, text) if group is None else ())}
    db.run("DELETE FROM keys WHERE document = ?", number)
    db.executemany("INSERT INTO keys VALUES (?, ?)", ((key, number) for key in keys))


def day_of(row: Any) -> date | None:
    return date.fromisoformat(row["date"]) if row["date"] else None


def _terms(model: Model, text: str) -> list[int]:
    """Negative, so that they share an index with signatures."""
    vocabulary = model.stories.vocabulary if model.stories else _UNWEIGHTED
    return [-1 - term for term in vocabulary.describe(text, None).strongest()]


def _voted(db: Database, keys: Iterable[int], column: str) -> list[int]:
    """The originals, or their stories, that share the most keys. A rare key counts for more."""
    latest = f"""SELECT d.{column} FROM keys CROSS JOIN documents d ON d.number = document
        WHERE key = ? AND original ISNULL ORDER BY document DESC LIMIT {_POSTINGS}"""
    votes: Any = Counter()
    for key in keys:
        found = dict.fromkeys(db.column(latest, key))
        votes.update({candidate: 1 / len(found) for candidate in found})
    return [candidate for candidate, _ in votes.most_common(_CANDIDATES)]


def _as_copy(db: Database, model: Model, document: Document, day: date | None) -> dict[str, Any]:
    """The start of its row: its stored original, and a story if it can borrow from that."""
    row: dict[str, Any] = {"original": None, "borrowed": True}
    if model.manifest.format == 1:  # as in `resolve`, it looks for no copies
        return row
    for number in _voted(db, signature(document.text), "number"):
        source = db.run("SELECT * FROM documents WHERE number = ?", number).fetchone()
        if is_copy(document.text, day, source["text"], day_of(source)):
            # A copy with its own group or mentions must be resolved as it was given.
            plain = document.mentions is None and source["given_mentions"] == "null"
            borrows = plain and document.group == source["given_group"]
            return row | {"original": number} | ({"story": source["story"]} if borrows else {})
    return row


def _sample(db: Database, story: int) -> Sample:
    own = members(db, story)
    chosen = [own[int(n)] for n in np.linspace(0, len(own) - 1, _SAMPLE)]
    rows = db.run(f"SELECT text, date FROM documents WHERE number {AMONG}", chosen)
    return [(row["text"], day_of(row)) for row in rows]


def _is_vacant(db: Database, story: int) -> bool:
    found = "SELECT 1 FROM stories WHERE number = ? AND id = 'story-' || number"
    return bool(db.one(found, story)) and not members(db, story)


def _named_story(db: Database, name: str) -> int:
    known = db.one("SELECT number FROM stories WHERE id = ?", name)
    return known or db.one("INSERT INTO stories (id) VALUES (?) RETURNING number", name)


def _new_story(db: Database) -> int:
    number = db.next_number("stories")
    while db.one("SELECT 1 FROM stories WHERE id = ?", f"story-{number}"):
        number += 1
    db.insert("stories", [{"number": number, "id": f"story-{number}"}])
    return number
