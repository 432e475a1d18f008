"""Turns rows of `spans` into mentions and back, and keeps the index of their words."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from crosscoref.collection.database import CLUSTERS, Database
from crosscoref.documents.search import spellings
from crosscoref.reading.found import Found

_SELECT = f"""SELECT {", ".join(f"s.{name}" for name in Found._fields)}
    FROM spans s CROSS JOIN documents d ON d.number = s.document"""
_STORE = f"""REPLACE INTO spans ({", ".join(Found._fields)})
    VALUES ({", ".join("?" * len(Found._fields))})"""


def select(db: Database, where: str, *values: Any) -> list[Found]:
    """In `where`, the mention is `s` and its document is `d`."""
    rows = db.run(f"{_SELECT} WHERE {where}", *values)
    return [Found._make((*row[:-1], _roles(row[-1]))) for row in rows]


def in_document(db: Database, number: int) -> list[Found]:
    return select(db, "document = ? ORDER BY s.number", number)


def store(db: Database, mentions: list[Found]) -> None:
    db.executemany(
        _STORE, ((*m[:-1], json.dumps(m.roles, separators=(",", ":"))) for m in mentions)
    )
    index_words(db, mentions)


@lru_cache(maxsize=2**14)
def _roles(stored: str) -> tuple[tuple[str, int], ...]:
    return tuple(map(tuple, json.loads(stored)))


def phrasings(mention: Found) -> list[str]:
    """What a mention goes by, the most particular first."""
    return [text for text in (mention.wording, mention.text, mention.name) if text]


def index_words(db: Database, mentions: Iterable[Found]) -> None:
    index_texts(db, {(text, m.cluster) for m in mentions for text in phrasings(m)})


def index_texts(db: Database, texts: Iterable[tuple[str, int]]) -> None:
    """Lets `find` reach each cluster by a text's words. Other words would need a new format."""
    rows = {(w, cluster) for text, cluster in texts for words in spellings([text]) for w in words}
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", sorted(rows))


def cluster_number(db: Database, id_: str) -> int | None:
    """By its present id, or a former one."""
    if not (match := re.fullmatch(r"([ev])([1-9][0-9]{0,17})", id_.strip())):
        return None
    prefix, number = match[1], int(match[2])
    heir = "SELECT kept FROM heirs WHERE what = ? AND gone = ? AND id NOTNULL"
    while kept := db.one(heir, CLUSTERS, number):
        number = kept
    present = "SELECT number FROM clusters WHERE number = ? AND id = ? AND label NOTNULL"
    return db.one(present, number, f"{prefix}{number}")
