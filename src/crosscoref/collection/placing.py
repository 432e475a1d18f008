"""Stores new documents, each in its story or as a copy.

`sort_pile` and `is_copy` decide, as in `resolve`. An index of keys finds the few stored documents
and stories that they need to see. A *strand* is the story that a document was first put in: new
documents are compared with strands, so that each of two merged stories still draws its sequels.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from datetime import date
from heapq import nlargest
from typing import Any

import numpy as np

from crosscoref.collection.batch import Batch
from crosscoref.collection.database import AMONG, STORIES, Database
from crosscoref.collection.documents import Vacancy
from crosscoref.collection.ledger import Ledger, first_and_latest
from crosscoref.collection.rows import as_marked, columns, day_of, document_row
from crosscoref.documents.fields import news_text
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.resolve.model import Model
from crosscoref.resolve.pile import Sample, sort_pile
from crosscoref.stories.copies import is_copy, signature
from crosscoref.stories.terms import Vocabulary
from crosscoref.stories.texts import story_text

ONE_STORY = "all"
_POSTINGS = 50  # the latest documents that are read under one key
_CANDIDATES = 4  # originals, and stories, that a new document is compared with
# The documents that stand for a candidate story. A running story is judged by their mean.
_SAMPLE, _RUNNING_SAMPLE = 4, 16
_UNWEIGHTED = Vocabulary(np.zeros(0, np.int32), np.zeros(0, np.float32))


def place(
    ledger: Ledger, model: Model, batch: Batch, vacancies: Mapping[str, Vacancy], *, one: bool
) -> dict[int, list[int]]:
    """Returns, by story, the documents that must be read. `vacancies` are by replaced id."""
    db, first = ledger.db, ledger.db.next_number("documents")
    former_copies = {number for vacancy in vacancies.values() for number in vacancy.promoted}
    rows = [
        _as_stored_copy(db, document, day, former_copies if document.id in vacancies else ())
        for document, day in zip(batch.documents, batch.dates, strict=True)
    ]
    # The pile is of those that borrow from no stored document. `rest` gives their batch numbers.
    rest = [index for index, row in enumerate(rows) if "strand" not in row]
    unsorted = Spool(batch.documents[index] for index in rest)
    ungrouped = (document for document in unsorted if document.group is None and not one)
    earlier = sorted({s for d in ungrouped for s in _sharing_most(db, _terms(model, d), "strand")})
    samples = [_sample(db, model, strand) for strand in earlier]
    dates = [batch.dates[index] for index in rest]
    pile = sort_pile(model, unsorted, dates, one=one, earlier=samples)
    reused = set[int]()
    for name, members in pile.stories.items():
        if one or name not in pile.continues:
            id_ = ONE_STORY if one else name
            strand = ledger.story_number(id_) or db.add("stories", id=id_)
        elif continued := [earlier[position] for position in pile.continues[name]]:
            strand = continued[0]
            ledger.join_stories(continued)
        else:
            # A story of one document keeps its id when that is replaced.
            vacated = (
                vacancies[id_].strand for n in members if (id_ := unsorted[n].id) in vacancies
            )
            free = (
                strand for strand in vacated if strand not in reused and _is_empty(ledger, strand)
            )
            reused.add(strand := next(free, None) or _new_story(ledger))
        for member in members:
            rows[rest[member]]["borrowed"] = False
            for number in (member, *pile.borrowers.get(member, ())):
                rows[rest[number]]["strand"] = strand
    for number, original in enumerate(pile.original):
        if original != number:
            rows[rest[number]]["original"] = first + rest[original]
    for index, (row, document) in enumerate(zip(rows, batch.documents, strict=True)):
        row |= columns(document, batch.dates[index], batch.marks[index])
        db.add(
            "documents", **row, number=first + index, story=ledger.present(row["strand"], STORIES)
        )
        index_document(db, model, first + index)
    to_read = dict[int, list[int]]()
    for index in (rest[member] for members in pile.stories.values() for member in members):
        to_read.setdefault(ledger.present(rows[index]["strand"], STORIES), []).append(first + index)
    return to_read


def index_document(db: Database, model: Model, number: int) -> None:
    """A copy is indexed too, since it may outlive its original."""
    document = as_marked(document_row(db, number))
    keys = set(signature(news_text(document)))
    if document.group is None:
        keys.update(_terms(model, document))
    db.run("DELETE FROM keys WHERE document = ?", number)
    db.executemany("INSERT INTO keys VALUES (?, ?)", ((key, number) for key in keys))


def _terms(model: Model, document: Document) -> list[int]:
    """Its most telling terms: negative, so that they can share an index with signatures."""
    vocabulary = model.stories.vocabulary if model.stories else _UNWEIGHTED
    return [-1 - term for term in vocabulary.describe(story_text(document), None).strongest()]


def _sharing_most(db: Database, keys: Iterable[int], column: str) -> list[int]:
    """The originals, or their strands, that share the most keys. A rare key counts for more."""
    latest = f"""SELECT d.{column} FROM keys CROSS JOIN documents d ON d.number = document
        WHERE key = ? AND original ISNULL ORDER BY document DESC LIMIT {_POSTINGS}"""
    votes = defaultdict[int, float](float)
    for key in keys:
        candidates = dict.fromkeys(db.column(latest, key))
        for candidate in candidates:
            votes[candidate] += 1 / len(candidates)
    return nlargest(_CANDIDATES, votes, key=votes.__getitem__)


def _as_stored_copy(
    db: Database, document: Document, day: date | None, former_copies: Container[int]
) -> dict[str, Any]:
    """The start of its row: any stored original, and a strand if it can borrow from that."""
    row: dict[str, Any] = {"original": None, "borrowed": True}
    text = news_text(document)
    for number in _sharing_most(db, signature(text), "number"):
        stored = document_row(db, number)
        original = as_marked(stored)
        if number not in former_copies and is_copy(text, day, news_text(original), day_of(stored)):
            row["original"] = number
            # A copy with its own group or mentions must be resolved as it was given.
            if document.mentions is original.mentions is None and document.group == original.group:
                row["strand"] = stored["strand"]
            break
    return row


def _sample(db: Database, model: Model, strand: int) -> Sample:
    size = _RUNNING_SAMPLE if model.stories and "groups" in model.stories.levels else _SAMPLE
    members = first_and_latest(db, strand, by="strand")
    chosen = [members[int(n)] for n in np.linspace(0, len(members) - 1, size)]
    rows = db.run(f"SELECT * FROM documents WHERE number {AMONG}", chosen)
    return [(story_text(as_marked(row)), day_of(row)) for row in rows]


def _is_empty(ledger: Ledger, strand: int) -> bool:
    """Whether a story that we named has lost all its documents."""
    ours = ledger.story_id(strand) == f"story-{strand}"
    return ours and not first_and_latest(ledger.db, strand, by="strand")


def _new_story(ledger: Ledger) -> int:
    number = ledger.db.next_number("stories")
    while ledger.story_number(f"story-{number}"):  # a user's group may have that name
        number += 1
    return ledger.db.add("stories", number=number, id=f"story-{number}")
