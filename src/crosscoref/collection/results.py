"""Reads a collection as a `Result`: all of it, or only what one question needs."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from sqlite3 import Row

from crosscoref.chronology.developments import with_developments
from crosscoref.collection import edits, quotes
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.documents import as_marked
from crosscoref.collection.mentions import cluster_number, in_document, select
from crosscoref.documents.fields import in_story
from crosscoref.documents.search import sought
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import ENTITY, KINDS, Document
from crosscoref.linking.naming import Identity
from crosscoref.reading.found import Found
from crosscoref.resolve.output import with_mentions
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
_DOCUMENTS = """SELECT d.*, stories.id AS story_id, stories.title, o.id AS original_id
    FROM documents d JOIN stories ON stories.number = d.story
    LEFT JOIN documents o ON o.number = d.original"""
_FORMER_STORIES = """SELECT h.id, s.id FROM heirs h JOIN documents d ON d.strand = h.gone
    JOIN stories s ON s.number = d.story WHERE what = 'stories'"""
_FORMER_CLUSTERS = "SELECT f.id, c.id FROM former_ids f JOIN clusters c ON c.number = f.cluster"
# The events in which some entities have a role. Each of their documents is gone through once.
_EVENTS_OF = f"""WITH fillers AS (SELECT document, number FROM spans WHERE cluster {AMONG})
    SELECT cluster FROM spans, json_each(roles) WHERE document IN (SELECT document FROM fillers)
    AND (document, json_extract(value, '$[1]')) IN fillers"""


def everything(db: Database) -> Result:
    former = edits.present_ids(db) | dict(db.run(f"{_FORMER_STORIES} UNION {_FORMER_CLUSTERS}"))
    return Result(Spool(_with_developments(db, resolved(db))), former)


def resolved(db: Database, story: int | None = None) -> Iterator[Document]:
    """One story's documents, or all, with their mentions but without their developments."""
    where, identity = f"WHERE d.story = {story}" if story else "", _identities(db)
    for row in db.run(f"{_DOCUMENTS} {where} ORDER BY d.number"):
        yield _as_output(row, in_document(db, row["number"]), identity)


def without_mentions(db: Database, stories: Iterable[int]) -> Iterator[Document]:
    """These stories' documents, as far as is needed to weigh the stories and to name sources."""
    for row in db.run(f"{_DOCUMENTS} WHERE d.story {AMONG} ORDER BY d.number", [*stories]):
        yield _as_output(row, [], _identities(db))


def excerpt(db: Database, query: str, *, events: bool, developments: bool = False) -> Result:
    """As much of the collection as one command needs, to answer as it would from `everything`.

    That is `find` by default, `timeline` with `events`, `show` with `developments`, and
    `chronology` with both.
    """
    query, former, needed = query.strip(), dict[str, str](), list[int]()
    if developments:
        former = edits.present_ids(db) | dict(db.run(_FORMER_STORIES))
        needed = _documents_telling(db, former.get(query, query), or_all=events)
    if number := cluster_number(db, query):
        present = db.one("SELECT id FROM clusters WHERE number = ?", number)
        if present != query:
            former[query] = present
            log.info("%s is now part of %s.", query, present)
    clusters = _with_words(db, former.get(query, query), [ENTITY] if events else [*KINDS])
    clusters.update(db.column("SELECT number FROM clusters WHERE known_id = ?", query))
    clusters |= {number} if number else set()
    if events:
        clusters.update(db.column(_EVENTS_OF, clusters))
    mentions = _mentions_with_fillers(db, clusters)
    numbers = {*needed, *mentions}
    numbers.update(db.column(f"SELECT original FROM documents WHERE number {AMONG}", numbers))
    rows = db.run(f"{_DOCUMENTS} WHERE d.number {AMONG} ORDER BY d.number", numbers)
    identity = _identities(db)
    documents = (_as_output(row, mentions[row["number"]], identity) for row in rows)
    return Result([*(_with_developments(db, documents) if developments else documents)], former)


def _documents_telling(db: Database, id_: str, *, or_all: bool) -> list[int]:
    """The documents of the story with this id; else all if `or_all`; else the development's."""
    of_story = "SELECT d.number FROM documents d JOIN stories s ON s.number = story WHERE s.id = ?"
    if numbers := db.column(of_story, id_):
        return numbers
    if or_all:
        return db.column("SELECT number FROM documents")
    quoting = f"SELECT document FROM quotes WHERE development {AMONG}"
    return db.column(quoting, edits.merged_ids(db, id_))


def _with_words(db: Database, query: str, kinds: list[str]) -> set[int]:
    """The clusters in which each word of the query begins some word."""
    starting = f"""SELECT cluster FROM words CROSS JOIN clusters ON number = cluster
        WHERE word >= ?1 AND word < ?1 || char(1114111) AND kind {AMONG}"""
    found = [set(db.column(starting, word, kinds)) for word in set(sought(query))]
    return set.intersection(*found) if found else set()


def _mentions_with_fillers(db: Database, clusters: set[int]) -> defaultdict[int, list[Found]]:
    """By document: these clusters' mentions, and those that fill their roles."""
    by_document = defaultdict(list)
    for mention in select(db, f"cluster {AMONG}", clusters):
        by_document[mention.document].append(mention)
    for document, found in by_document.items():
        if fillers := {filler for m in found for _, filler in m.roles} - {m.number for m in found}:
            found += select(db, f"document = ? AND s.number {AMONG}", document, fillers)
        found.sort()
    return by_document


def _identities(db: Database) -> Callable[[int], Identity]:
    fields = "SELECT id, label, type, link, known_id FROM clusters WHERE number = ?"
    return cache(lambda cluster: Identity(*db.run(fields, cluster).fetchone()))


def _as_output(row: Row, mentions: list[Found], identity: Callable[[int], Identity]) -> Document:
    document = with_mentions(as_marked(row), mentions, identity)
    if row["strand"] != row["story"]:  # its own group has been merged into another
        document = replace(document, group=None)
    return in_story(document, row["story_id"], row["title"], row["original_id"], row["date"])


def _with_developments(db: Database, documents: Iterable[Document]) -> Iterator[Document]:
    standing, edited = edits.standing(db).values(), defaultdict(list)
    for finding in filter(None, (edits.applied(db, edit) for edit in standing if not edit.hidden)):
        for quote in finding.evidence:
            edited[quote.document].append(finding)
    edited_ids = {id_ for edit in standing for id_ in edit.ids}
    some_hidden = any(edit.hidden for edit in standing)
    for document in documents:
        stored = quotes.load(db, "id = ? AND shown", document.id)
        untouched = [finding for finding in stored if finding.development.id not in edited_ids]
        [document] = with_developments([document], untouched + edited[document.id])
        if some_hidden:  # a result with no list at all would find the hidden rows again
            document.extra.setdefault("developments", [])
        yield document
