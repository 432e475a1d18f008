"""Makes the user's merge of events hold through later additions, though events have no names.

A new event joins a merged one if it has one of its wordings, is in one of its stories or shares a
named participant, and neither its date nor its participants say that it is another.
"""

import re
from collections import defaultdict
from sqlite3 import Row
from typing import NamedTuple

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.hashes import folded, hashed, key
from crosscoref.collection.ledger import Ledger

_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")


class _Event(NamedTuple):
    wordings: set[int]  # hashes
    participants: dict[str, set[int]]  # by role: hashes of the named ones' labels
    dates: set[str]
    stories: set[int]

    @property
    def named(self) -> set[int]:
        return set().union(*self.participants.values())


def wording(span: Row) -> int:
    """The same for "acquires" and "acquired"."""
    return hashed(["=", *(_ENDING.sub("", word) for word in folded(span["text"]))])


def remember(db: Database, cluster: int) -> None:
    event = _read(db, cluster)
    cues = ((cue, cluster) for cue in event.wordings | event.named)
    db.executemany("REPLACE INTO cues VALUES (?, ?)", cues)


def hold(ledger: Ledger, parts: list[int]) -> None:
    db = ledger.db
    if not db.one("SELECT 1 FROM cues"):
        return
    new = f"""SELECT DISTINCT cluster FROM parts p JOIN clusters c ON c.number = cluster
        WHERE p.number {AMONG} AND kind = 'event' AND label ISNULL"""
    for cluster in map(ledger.present, db.column(new, parts)):
        event = _read(db, cluster)
        alike = f"SELECT DISTINCT cluster FROM cues WHERE key {AMONG} ORDER BY cluster"
        for merged in db.column(alike, event.wordings):
            if _fits(db, event, merged) and ledger.unite(merged, cluster):
                break


def _fits(db: Database, event: _Event, cluster: int) -> bool:
    merged = _read(db, cluster)
    known = merged.named.union(db.column("SELECT key FROM cues WHERE cluster = ?", cluster))
    days = [a.startswith(b) or b.startswith(a) for a in event.dates for b in merged.dates]
    roles = event.participants.keys() & merged.participants.keys()
    others = any(event.participants[role].isdisjoint(known) for role in roles)
    near = event.stories & merged.stories or event.named & known
    return bool(near) and not others and (any(days) or not days)


def _read(db: Database, cluster: int) -> _Event:
    event = _Event(set(), defaultdict(set), set(), set())
    spans = "SELECT s.*, story FROM spans s JOIN parts p ON p.number = part WHERE cluster = ?"
    # A pronoun, or "the firm", stands for the name in its chain.
    names = """SELECT n.name, c.label FROM spans s JOIN spans n USING (document, part)
        JOIN parts p ON p.number = part JOIN clusters c ON c.number = p.cluster
        WHERE document = ? AND s.number = ? AND n.name != ''"""
    for span in db.run(spans, cluster).fetchall():
        event.stories.add(span["story"])
        event.dates.update(filter(None, [span["date"]]))
        if span["rank"]:
            event.wordings.add(wording(span))
        for role in ("arg0", "arg1"):
            for row in db.run(names, span["document"], span[role]):
                event.participants[role].update(map(key, filter(None, row)))
    return event
