"""A collection as a `Result`: all of it, or only what one question needs."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from sqlite3 import Row

from crosscoref.chronology.developments import with_developments
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.collection.store import AMONG, Database
from crosscoref.documents.fields import in_story
from crosscoref.documents.search import sought
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import ENTITY, KINDS, ROLES, Document, Mention
from crosscoref.inference.found import Found
from crosscoref.inference.naming import Identity, finish
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
FOUND = [name for name in Found._fields if name not in ("cluster", "roles", "more")]  # of `spans`
ABOUT = ("date", "dated_by", "reported", "events", "score")  # of a development, in `quotes`
SPANS = "SELECT s.*, p.cluster FROM spans s JOIN parts p ON p.number = s.part"
_DOCUMENTS = """SELECT d.*, stories.id AS story_id, stories.title, o.id AS original_id
    FROM documents d JOIN stories ON stories.number = d.story
    LEFT JOIN documents o ON o.number = d.original"""
_FORMER_STORIES = """SELECT h.id, s.id FROM heirs h JOIN documents d ON d.strand = h.gone
    JOIN stories s ON s.number = d.story WHERE what = 'stories'"""
# The events in which some entities have a role. Each of their documents is gone through once.
_FILLED = f"""WITH own AS (SELECT document, number FROM ({SPANS}) WHERE cluster {AMONG})
    SELECT cluster FROM spans e CROSS JOIN parts p ON p.number = e.part
    WHERE document IN (SELECT document FROM own) AND kind = 'event'
    AND ({" OR ".join(f"(document, {role}) IN own" for role in ROLES)} OR more != '[]' AND EXISTS
        (SELECT 1 FROM json_each(more) WHERE (document, json_extract(value, '$[1]')) IN own))"""


def everything(db: Database) -> Result:
    clusters = "SELECT f.id, c.id FROM former_ids f JOIN clusters c ON c.number = f.cluster"
    return Result(Spool(of_story(db)), dict(db.run(f"{_FORMER_STORIES} UNION {clusters}")))


def of_story(db: Database, *story: int) -> Iterator[Document]:
    """Or of all stories."""
    rows = db.run(f"{_DOCUMENTS} {'WHERE d.story = ?' * len(story)} ORDER BY d.number", *story)
    identity = _identities(db)
    for row in rows:
        spans = db.run(f"{SPANS} WHERE document = ?", row["number"]).fetchall()
        yield _developed(db, row, _resolved(db, row, spans, identity))


def excerpt(db: Database, query: str, *, events: bool, developments: bool = False) -> Result:
    """Answers `find` for this query as `everything` would; with `events`, `timeline` too; with
    `developments`, `show`; and with both, `chronology`."""
    former, whole = dict(db.run(_FORMER_STORIES)) if developments else {}, []
    if developments:
        id_ = former.get(query.strip(), query.strip())
        told = "SELECT d.number FROM documents d JOIN stories s ON s.number = story WHERE s.id = ?"
        quoting = "SELECT document FROM quotes WHERE development = ?"
        whole = db.column(told, id_) or (
            db.column("SELECT number FROM documents") if events else db.column(quoting, id_)
        )
    if number := cluster_number(db, query):
        present = db.one("SELECT id FROM clusters WHERE number = ?", number)
        if present != query.strip():
            former[query.strip()] = present
            log.info("%s is now part of %s.", query.strip(), present)
    kinds = [ENTITY] if events else [*KINDS]
    clusters = _with_words(db, former.get(query.strip(), query), kinds)
    clusters |= {number} if number else set()
    if events:
        clusters.update(db.column(_FILLED, clusters))
    spans = defaultdict(list, {number: list[Row]() for number in whole})
    for span in db.run(f"{SPANS} WHERE p.cluster {AMONG}", clusters):
        spans[span["document"]].append(span)
    for document, own in spans.items():
        fillers = {n for s in own for n in (*(s[r] for r in ROLES), *(n for _, n in _more(s)))}
        if fillers := fillers - {None, *(s["number"] for s in own)}:
            own += db.run(f"{SPANS} WHERE document = ? AND s.number {AMONG}", document, fillers)
    originals = db.column(f"SELECT original FROM documents WHERE number {AMONG}", [*spans])
    rows = db.run(f"{_DOCUMENTS} WHERE d.number {AMONG} ORDER BY d.number", {*spans, *originals})
    documents, identity = [], _identities(db)
    for row in rows:
        document = _resolved(db, row, spans[row["number"]], identity)
        documents.append(_developed(db, row, document) if developments else document)
    return Result(documents, former)


def cluster_number(db: Database, id_: str) -> int | None:
    """By its present id, or a former one."""
    if not re.fullmatch(r"[ev][0-9]{1,18}", id_ := id_.strip()):
        return None
    present = "SELECT number FROM clusters WHERE number = ? AND id = ? AND label NOTNULL"
    former = "SELECT cluster FROM former_ids WHERE id = ?"
    return db.one(present, int(id_[1:]), id_) or db.one(former, id_)


def _with_words(db: Database, query: str, kinds: list[str]) -> set[int]:
    starting = f"""SELECT cluster FROM words CROSS JOIN parts p ON p.number = part
        CROSS JOIN clusters c ON c.number = cluster
        WHERE word >= ?1 AND word < ?1 || char(1114111) AND kind {AMONG}"""
    found = [set(db.column(starting, word, kinds)) for word in set(sought(query))]
    return set.intersection(*found) if found else set()


def as_given(row: Row) -> Document:
    mentions = json.loads(row["given_mentions"])
    mentions = mentions and [Mention(**mention) for mention in mentions]
    return Document(row["id"], row["text"], row["given_group"], mentions, json.loads(row["fields"]))


def as_found(
    span: Row, cluster: int, roles: Sequence[int] = (), more: Sequence[tuple[str, int]] = ()
) -> Found:
    return Found(**{name: span[name] for name in FOUND}, cluster=cluster, roles=roles, more=more)


def findings(db: Database, where: str, *values: object) -> list[Finding]:
    """Those with such `quotes`, as far as these rows tell of them."""
    quotes, quoted = defaultdict(list), {}
    own = f"SELECT q.*, id FROM quotes q JOIN documents ON number = document WHERE {where}"
    for q in db.run(own, *values):
        quotes[q["development"]].append(Quote(q["id"], q["start"], q["end"]))
        if q["about"]:
            about = json.loads(q["about"]) | {"document": q["id"]}
            events = (f"v{n}" for id_ in about["events"] if (n := cluster_number(db, id_)))
            quoted[q["development"]] = about | {"events": [*dict.fromkeys(events)]}
    blank = Development("", None, None, "", None, "", 0, 0, "", [], [], [], 0)
    return [Finding(replace(blank, id=i, **quoted.get(i, {})), own) for i, own in quotes.items()]


def _more(span: Row) -> list[tuple[str, int]]:
    return [] if span["more"] == "[]" else json.loads(span["more"])


def _identities(db: Database) -> Callable[[int], Identity]:
    fields = "SELECT id, label, type, link, known_id FROM clusters WHERE number = ?"
    return cache(lambda cluster: Identity(*db.run(fields, cluster).fetchone()))


def _resolved(
    db: Database, row: Row, spans: list[Row], identity: Callable[[int], Identity]
) -> Document:
    document, cluster = as_given(row), {span["number"]: span["cluster"] for span in spans}
    if row["borrowed"] and spans:  # it may have been cut before a role's filler
        lent = f"SELECT number, cluster FROM ({SPANS} WHERE document = ?)"
        cluster = dict(db.run(lent, row["original"])) | cluster
    if row["strand"] != row["story"]:  # its own group has been merged into another
        document = replace(document, group=None)
    if document.mentions:
        read = {(span["start"], span["end"], span["kind"]) for span in spans}
        given = [m for m in document.mentions if (m.start, m.end, m.kind) in read]
        document = replace(document, mentions=given)
    found = []
    for span in sorted(spans, key=lambda span: span["number"]):
        roles = [cluster.get(span[role], -1) for role in ROLES]
        more = [(role, cluster[n]) for role, n in _more(span) if n in cluster]
        found.append(as_found(span, span["cluster"], roles, more))
    identities = {(kind, c): identity(c) for c in set(cluster.values()) for kind in KINDS}
    document = finish(document, found, identities)
    return in_story(document, row["story_id"], row["title"], row["original_id"], row["date"])


def _developed(db: Database, row: Row, document: Document) -> Document:
    return with_developments([document], findings(db, "document = ? AND shown", row["number"]))[0]
