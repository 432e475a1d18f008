"""Stores developments as the chronology found them: a row of `quotes` for each one's sentence in
each document. No row holds another document's text, so a document takes its words with it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from sqlite3 import Row

from crosscoref.answers.evidence import sentences_in
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.mentions import cluster_number

# The fields that are stored, as JSON, in the row of the quoted sentence.
_ABOUT = ("date", "dated_by", "reported", "events", "score", "display", "background")
_BLANK = Development("", None, None, "", None, "", 0, 0, "", [], [], [], 0)


def load(db: Database, where: str, *values: object) -> list[Finding]:
    """The developments of the rows that meet a condition. Of one whose quoted sentence is not among
    those rows, only the id is filled in."""
    evidence, fields = defaultdict(list), {}
    rows = f"SELECT q.*, id FROM quotes q JOIN documents ON number = document WHERE {where}"
    for row in db.run(rows, *values):
        quote = Quote(row["id"], row["start"], row["end"])
        evidence[row["development"]].append(quote)
        if row["about"]:
            about = json.loads(row["about"])
            events = (f"v{n}" for id_ in about["events"] if (n := cluster_number(db, id_)))
            about["events"] = [*dict.fromkeys(events)]
            fields[row["development"]] = about | quote._asdict()
    return [
        Finding(replace(_BLANK, id=id_, **fields.get(id_, {})), quotes)
        for id_, quotes in evidence.items()
    ]


def store(db: Database, development: Development, evidence: Iterable[Quote]) -> None:
    about = json.dumps({name: getattr(development, name) for name in _ABOUT})
    for quote in evidence:
        quoted = quote.document == development.document
        _insert(db, development.id, quote, about if quoted else None)


def carry_over(db: Database, rows: Iterable[Row], id_: str, old_text: str, text: str) -> None:
    """Finds a replaced document's sentences in its new text, so that their developments last."""
    for row in rows:
        quoted, about = old_text[row["start"] : row["end"]], row["about"]
        if (start := text.find(quoted)) >= 0:
            _insert(db, row["development"], Quote(id_, start, start + len(quoted)), about)
            continue
        ranges = {text[start:end]: (start, end) for start, end in sentences_in(text)}
        for reworded in get_close_matches(quoted, ranges, 1, 0.75):
            about = db.one("SELECT json_remove(?, '$.display')", about)
            _insert(db, row["development"], Quote(id_, *ranges[reworded]), about)


def forget_displays(db: Database, stories: Iterable[int]) -> None:
    """Erases the display text of rows that are not shown, as it may hold a removed text's name."""
    documents = f"SELECT number FROM documents WHERE story {AMONG}"
    without = "UPDATE quotes SET about = json_remove(about, '$.display')"
    db.run(f"{without} WHERE NOT shown AND document IN ({documents})", [*stories])


def _insert(db: Database, development: str, quote: Quote, about: str | None) -> None:
    row = "SELECT number, ?, ?, ?, ?, 1 FROM documents WHERE id = ?"
    db.run(f"INSERT INTO quotes {row}", development, quote.start, quote.end, about, quote.document)
