"""Has `group` decide on the unread documents' stories and originals, and writes the outcome.

An index of keys finds the few stored documents that it must see. A *strand* is the story that a
document was first put in. New documents are compared with strands, so that each of two merged
stories still draws its sequels.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest

import numpy as np

from crosscoref.collection.database import AMONG, STORIES, Database
from crosscoref.collection.documents import as_given, as_marked, day_of, row_of
from crosscoref.collection.ledger import Ledger
from crosscoref.documents.fields import news_text
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.linking.candidates import FIRST, LATEST
from crosscoref.reading.marking import marks_of
from crosscoref.resolve.grouping import group
from crosscoref.resolve.model import Model
from crosscoref.resolve.run import Run
from crosscoref.stories.copies import signature
from crosscoref.stories.terms import Vocabulary
from crosscoref.stories.texts import story_text

ONE_STORY = "all"
_RECENT = 100  # stored documents that help to show which lines an outlet repeats
_POSTINGS = 50  # the latest documents that are read under one key
_CANDIDATES = 4  # originals, and stories, that a new document is compared with
# The documents that stand for a candidate story. A running story is judged by their mean.
_SAMPLE, _RUNNING_SAMPLE = 4, 16
_UNWEIGHTED = Vocabulary(np.zeros(0, np.int32), np.zeros(0, np.float32))


def place(ledger: Ledger, run: Run, unread: list[int]) -> dict[int, list[int]]:
    """Gives the unread documents their stories and originals.

    Returns, by story, those that must be read. The others borrow their originals' mentions.
    """
    db, one = ledger.db, run.groups == "one"
    db.run(f"DELETE FROM keys WHERE document {AMONG}", unread)
    _mark(db, unread)
    keys = {number: _keys(run.model, as_marked(row_of(db, number))) for number in unread}
    earlier = _candidates(db, run.model, keys.values(), one=one)
    numbers = [*earlier, *unread]
    rows = (row_of(db, number) for number in numbers)
    dates, strands = zip(*((day_of(row), row["strand"]) for row in rows), strict=True)
    documents = Spool(as_marked(row_of(db, number)) for number in numbers)
    pile = group(documents, dates, run.model, strands[: len(earlier)], one=one, each=run.map)

    def put(member: int, strand: int, *, borrowed: bool) -> None:
        original = None if pile.original[member] == member else numbers[pile.original[member]]
        update = """UPDATE documents SET strand = ?, story = ?, original = ?, borrowed = ?
            WHERE number = ?"""
        db.run(update, strand, ledger.present(strand, STORIES), original, borrowed, numbers[member])
        if not original:
            _index(db, numbers[member], *keys[numbers[member]])

    read = []
    for name, members in pile.stories.items():
        new = [member for member in members if member >= len(earlier)]
        continued = sorted({strands[member] for member in members if member < len(earlier)})
        had = (*continued, *(strands[member] for member in new))
        if new and (one or documents[new[0]].group):
            id_ = ONE_STORY if one else name
            continued, usual = [], ledger.story_number(id_) or db.add("stories", id=id_)
        else:
            usual = next(filter(None, had), None) or _new_story(ledger)
        if new:
            ledger.join_stories([usual, *continued])
        for member in members:
            strand = strands[member]
            if member >= len(earlier):
                strand = strand if strand and strand in (continued or [strand]) else usual
                put(member, strand, borrowed=False)
                read.append(numbers[member])
            for copy in pile.borrowers.get(member, ()):
                put(copy, strand, borrowed=True)
    stories = defaultdict(list)
    for number in read:
        stories[db.one("SELECT story FROM documents WHERE number = ?", number)].append(number)
    ledger.stories.update(db.column(f"SELECT story FROM documents WHERE number {AMONG}", unread))
    ledger.stories.update(ledger.present(s, STORIES) for s in strands[len(earlier) :] if s)
    return stories


def index_again(db: Database, run: Run) -> None:
    """Rebuilds the index of keys, since new weights pick other terms as a document's strongest."""
    db.run("DELETE FROM keys")
    numbers = db.column("SELECT number FROM documents WHERE original ISNULL AND NOT unread")
    with run.counting(numbers, "Indexing documents for new weights", len(numbers)) as counted:
        for number in counted:
            _index(db, number, *_keys(run.model, as_marked(row_of(db, number))))


def _mark(db: Database, unread: list[int]) -> None:
    recent = "SELECT * FROM documents WHERE original ISNULL AND NOT unread ORDER BY number DESC"
    earlier = [*map(as_given, db.run(f"{recent} LIMIT ?", _RECENT))]
    given = Spool(as_given(row_of(db, number)) for number in unread)
    for number, marks in zip(unread, marks_of(given, earlier), strict=True):
        db.run("UPDATE documents SET marks = ? WHERE number = ?", json.dumps(marks), number)


def _keys(model: Model, document: Document) -> tuple[list[int], list[int]]:
    """A document's index keys: those for finding its copies, and those for finding its story.

    The second are negative, so that both can share one index.
    """
    vocabulary = model.stories.vocabulary if model.stories else _UNWEIGHTED
    terms = [] if document.group else vocabulary.describe(story_text(document), None).strongest()
    return signature(news_text(document)), [-1 - term for term in terms]


def _index(db: Database, number: int, of_copies: list[int], of_story: list[int]) -> None:
    rows = ((key, number) for key in {*of_copies, *of_story})
    db.executemany("INSERT INTO keys VALUES (?, ?)", rows)


def _candidates(
    db: Database, model: Model, keys: Iterable[tuple[list[int], list[int]]], *, one: bool
) -> list[int]:
    """The stored documents that new ones may copy, and some of each strand that they may join."""
    originals, strands = set[int](), set[int]()
    for of_copies, of_story in keys:
        originals.update(_sharing_most(db, of_copies, "number"))
        strands.update(() if one else _sharing_most(db, of_story, "strand"))
    size = _RUNNING_SAMPLE if model.stories and "groups" in model.stories.levels else _SAMPLE
    members = """SELECT number FROM documents WHERE strand = ? AND original ISNULL AND NOT unread
        ORDER BY number"""
    for strand in strands:
        first = db.column(f"{members} LIMIT {FIRST}", strand)
        ends = sorted({*first, *db.column(f"{members} DESC LIMIT {LATEST}", strand)})
        originals.update(ends[int(place)] for place in np.linspace(0, len(ends) - 1, size))
    return sorted(originals)


def _sharing_most(db: Database, keys: Iterable[int], column: str) -> list[int]:
    """The documents, or their strands, that share the most keys. A rare key counts for more."""
    latest = f"""SELECT d.{column} FROM keys CROSS JOIN documents d ON d.number = document
        WHERE key = ? ORDER BY document DESC LIMIT {_POSTINGS}"""
    votes = defaultdict[int, float](float)
    for key in keys:
        candidates = dict.fromkeys(db.column(latest, key))
        for candidate in candidates:
            votes[candidate] += 1 / len(candidates)
    return nlargest(_CANDIDATES, votes, key=votes.__getitem__)


def _new_story(ledger: Ledger) -> int:
    number = ledger.db.next_number("stories")
    while ledger.story_number(f"story-{number}"):  # a user's group may have that name
        number += 1
    return ledger.db.add("stories", number=number, id=f"story-{number}")
