"""Stores new documents, each in its story or beside its original. An index finds the candidates."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np

from crosscoref.collection.documents import columns, day_of
from crosscoref.collection.ledger import STORIES, Ledger, members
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
# The documents that stand for a candidate story. A running story is judged by their mean.
_SAMPLE, _RUNNING_SAMPLE = 4, 16
_UNWEIGHTED = Vocabulary(np.zeros(0, np.int32), np.zeros(0, np.float32))


def place(
    ledger: Ledger,
    model: Model,
    documents: Sequence[Document],
    dates: Sequence[date | None],
    left: Mapping[str, tuple[int, list[int]]],
    *,
    one: bool,
) -> dict[int, list[int]]:
    """Returns, by story, the documents to resolve. `left`: from `take_out`, by replaced id.

    Documents are compared with strands, so that each of two merged stories still draws its own.
    """
    db, first = ledger.db, ledger.db.next_number("documents")
    heirs = {heir for _, own in left.values() for heir in own}
    rows = [
        _as_copy(db, model, d, day, heirs if d.id in left else ())
        for d, day in zip(documents, dates, strict=True)
    ]
    rest = [index for index, row in enumerate(rows) if "strand" not in row]
    unsorted = Spool(documents[index] for index in rest)
    loose = (d.text for d in unsorted if d.group is None and not one)
    earlier = sorted({s for text in loose for s in _voted(db, _terms(model, text), "strand")})
    size = _RUNNING_SAMPLE if model.stories and "groups" in model.stories.levels else _SAMPLE
    samples = [_sample(db, strand, size) for strand in earlier]
    pile = sort_pile(model, unsorted, [dates[index] for index in rest], one=one, earlier=samples)
    taken = set[int]()
    for name, own in pile.stories.items():
        if one or name not in pile.continues:
            id_ = ONE_STORY if one else name
            strand = ledger.story_number(id_) or db.add("stories", id=id_)
        elif carried := [earlier[position] for position in pile.continues[name]]:
            strand = carried[0]
            ledger.join_stories(carried)
        else:
            # A story of one document keeps its id when that is replaced.
            vacated = (left[id_][0] for n in own if (id_ := unsorted[n].id) in left)
            free = (s for s in vacated if s not in taken and _is_vacant(ledger, s))
            taken.add(strand := next(free, None) or _new_story(ledger))
        for n in own:
            rows[rest[n]]["borrowed"] = False
            for sharing in (n, *pile.borrowers.get(n, ())):
                rows[rest[sharing]]["strand"] = strand
    for n, source in enumerate(pile.original):
        if source != n:
            rows[rest[n]]["original"] = first + rest[source]
    for number, (row, document, day) in enumerate(zip(rows, documents, dates, strict=True), first):
        story = ledger.present(row["strand"], STORIES)
        db.add("documents", **row, **columns(document, day), number=number, story=story)
        index_document(db, model, number)
    new = dict[int, list[int]]()
    for index in (rest[n] for own in pile.stories.values() for n in own):
        new.setdefault(ledger.present(rows[index]["strand"], STORIES), []).append(first + index)
    return new


def index_document(db: Database, model: Model, number: int) -> None:
    """A copy is listed too, since it may outlive its original."""
    own = "SELECT text, given_group FROM documents WHERE number = ?"
    text, group = db.run(own, number).fetchone()
    keys = {*signature(text), *(_terms(model, text) if group is None else ())}
    db.run("DELETE FROM keys WHERE document = ?", number)
    db.executemany("INSERT INTO keys VALUES (?, ?)", ((key, number) for key in keys))


def _terms(model: Model, text: str) -> list[int]:
    """Negative, so that they share an index with signatures."""
    vocabulary = model.stories.vocabulary if model.stories else _UNWEIGHTED
    return [-1 - term for term in vocabulary.describe(text, None).strongest()]


def _voted(db: Database, keys: Iterable[int], column: str) -> list[int]:
    """The originals, or their strands, that share the most keys. A rare key counts for more."""
    latest = f"""SELECT d.{column} FROM keys CROSS JOIN documents d ON d.number = document
        WHERE key = ? AND original ISNULL ORDER BY document DESC LIMIT {_POSTINGS}"""
    votes: Any = Counter()
    for key in keys:
        found = dict.fromkeys(db.column(latest, key))
        votes.update({candidate: 1 / len(found) for candidate in found})
    return [candidate for candidate, _ in votes.most_common(_CANDIDATES)]


def _as_copy(
    db: Database, model: Model, document: Document, day: date | None, own_copies: Container[int]
) -> dict[str, Any]:
    """The start of its row: its stored original, and a strand if it can borrow from that."""
    row: dict[str, Any] = {"original": None, "borrowed": True}
    if model.manifest.format == 1:  # as in `resolve`, it looks for no copies
        return row
    for number in _voted(db, signature(document.text), "number"):
        source = db.run("SELECT * FROM documents WHERE number = ?", number).fetchone()
        if number not in own_copies and is_copy(document.text, day, source["text"], day_of(source)):
            # A copy with its own group or mentions must be resolved as it was given.
            plain = document.mentions is None and source["given_mentions"] == "null"
            borrows = plain and document.group == source["given_group"]
            return row | {"original": number} | ({"strand": source["strand"]} if borrows else {})
    return row


def _sample(db: Database, strand: int, size: int) -> Sample:
    own = members(db, strand, by="strand")
    chosen = [own[int(n)] for n in np.linspace(0, len(own) - 1, size)]
    rows = db.run(f"SELECT text, date FROM documents WHERE number {AMONG}", chosen)
    return [(row["text"], day_of(row)) for row in rows]


def _is_vacant(ledger: Ledger, strand: int) -> bool:
    unnamed = ledger.story_id(strand) == f"story-{strand}"
    return unnamed and not members(ledger.db, strand, by="strand")


def _new_story(ledger: Ledger) -> int:
    number = ledger.db.next_number("stories")
    while ledger.story_number(f"story-{number}"):
        number += 1
    return ledger.db.add("stories", number=number, id=f"story-{number}")
