"""Finds the developments of changed stories again, under the ids that they had."""

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from sqlite3 import Row

from crosscoref.answers.evidence import sentences_in
from crosscoref.chronology.developments import new_ids
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.matching import earlier_ids
from crosscoref.chronology.ranker import Ranker
from crosscoref.chronology.types import Development
from crosscoref.collection import reading
from crosscoref.collection.store import AMONG, Database


def begin(db: Database) -> None:
    """Stores the plain answer that a collection of format 1 has given so far, with its ids."""
    if db.setting("developments") is None:
        db.run("INSERT INTO settings VALUES ('developments', 0)")
        stories = db.column("SELECT story FROM documents GROUP BY story ORDER BY min(number)")
        renew(db, stories, None)


def renew(db: Database, stories: list[int], ranker: Ranker | None) -> list[Development]:
    """Returns those with new ids. One that is outweighed keeps its rows, in case it returns."""
    if not stories or (last := db.setting("developments")) is None:
        return []
    places = new_ids()  # they stand in until the lasting ids are known
    findings = [
        finding
        for story in stories
        for finding in find_developments([*reading.of_story(db, story)], ranker, places)
    ]
    own = f"document IN (SELECT number FROM documents WHERE story {AMONG})"
    kept = dict[str, str]()
    for shown in (True, False):
        earlier = reading.findings(db, f"{own} AND shown = ?", stories, shown)
        kept |= earlier_ids([f for f in findings if f.development.id not in kept], earlier)
    db.run(f"UPDATE quotes SET shown = 0 WHERE {own}", stories)
    db.run(f"DELETE FROM quotes WHERE development {AMONG}", [*kept.values()])
    new, ids = [], new_ids(last + 1)
    for d, quotes in findings:
        if not (id_ := kept.get(d.id)):
            new.append(replace(d, id=(id_ := next(ids))))
        about = json.dumps({name: getattr(d, name) for name in reading.ABOUT})
        for quote in quotes:
            _store(db, id_, *quote, about if quote.document == d.document else None)
    db.run("REPLACE INTO settings VALUES ('developments', ?)", last + len(new))
    return new


def first_reported(
    db: Database, found: list[Development], ids: Collection[str]
) -> list[Development]:
    """By these documents. Repeats can lift an old remark to a development, which is no news."""
    days = dict(db.run(f"SELECT id, date FROM documents WHERE id {AMONG}", [*ids]))
    return [
        d
        for d in found
        if d.document in days and d.reported in [days[i] for i in d.documents if i in days]
    ]


def quotes_in(db: Database, ids: list[str]) -> list[Row]:
    own = f"SELECT q.*, id, text FROM quotes q JOIN documents ON number = document WHERE id {AMONG}"
    return db.run(own, ids).fetchall()


def carry(db: Database, quotes: Iterable[Row]) -> None:
    """From replaced texts to the same sentences of the new ones, so that their ids last."""
    for q in quotes:
        text = db.one("SELECT text FROM documents WHERE id = ?", q["id"])
        ranges = {text[start:end]: (start, end) for start, end in sentences_in(text)}
        quoted = q["text"][q["start"] : q["end"]]
        if (at := text.find(quoted)) >= 0:
            ranges = {quoted: (at, at + len(quoted))}
        for same in get_close_matches(quoted, ranges, 1, 0.75):
            _store(db, q["development"], q["id"], *ranges[same], q["about"])


def _store(db: Database, id_: str, document: str, start: int, end: int, about: str | None) -> None:
    row = "SELECT number, ?, ?, ?, ?, 1 FROM documents WHERE id = ?"
    db.run(f"INSERT INTO quotes {row}", id_, start, end, about, document)
