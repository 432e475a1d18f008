"""The steps from an empty file, format 0, to today's format. Each is SQL, and then any Python."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from crosscoref.collection.hashes import digest
from crosscoref.documents.search import spellings

if TYPE_CHECKING:
    from crosscoref.collection.store import Database

FORMAT = 2
APPLICATION = int.from_bytes(b"xcrf")


def migrate(db: "Database") -> None:
    """Within the caller's transaction. It must need no model, since readers do it too."""
    for format in range(db.one("PRAGMA user_version") + 1, FORMAT + 1):
        for statement in Path(__file__).with_name(f"schema-{format}.sql").read_text().split(";\n"):
            db.run(statement)
        if format == 2:
            _index_new_spellings(db)
            _mark_rows_without_ids(db)
        db.run(f"PRAGMA application_id = {APPLICATION}")
        db.run(f"PRAGMA user_version = {format}")


def index_words(db: "Database", part: int, texts: Iterable[str]) -> None:
    """A change in what this stores needs a new format, whose step stores it again."""
    used = {word for spelling in spellings(texts) for word in spelling}
    db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?)", ((word, part) for word in used))


def _index_new_spellings(db: "Database") -> None:
    """`find` has learnt to read more letters and apostrophes."""
    odd = """SELECT DISTINCT part, wording, text, name FROM spans
        WHERE wording || text || name GLOB '*[^ -&(-_a-~]*'"""
    for part, *texts in db.run(odd).fetchall():
        index_words(db, part, texts)


def _mark_rows_without_ids(db: "Database") -> None:
    for row in db.run("SELECT * FROM documents WHERE length(id) >= 16").fetchall():
        content = row["text"], row["given_group"]
        if row["id"].startswith(digest(*content, json.loads(row["fields"]))):
            db.run("UPDATE documents SET origin = ? WHERE id = ?", digest(*content), row["id"])
