"""Converts an older collection to today's format as it is opened. No other module knows of one.

A new collection is made by the same steps, from an empty file, so there is one schema.
"""

import json
from pathlib import Path

from crosscoref.chronology.ranker import shipped_ranker
from crosscoref.collection import developments
from crosscoref.collection.database import APPLICATION, FORMAT, Database
from crosscoref.collection.hashes import digest
from crosscoref.collection.ledger import index_words
from crosscoref.collection.settings import store_lexicon
from crosscoref.lexicon.lists import Lexicon


def migrate(db: Database) -> None:
    """Runs within the caller's transaction. It must need no model, since readers do it too."""
    stored_format = db.one("PRAGMA user_version")
    for format in range(stored_format + 1, FORMAT + 1):
        for statement in Path(__file__).with_name(f"schema-{format}.sql").read_text().split(";\n"):
            db.run(statement)
    if stored_format < 3:
        _respell_organization(db)
    if stored_format == 1:
        _index_new_spellings(db)
        _note_rows_without_ids(db)
    # Format 1 stored neither of these, and a file that began in it may still lack them.
    if db.setting("lexicon") is None and db.one("SELECT 1 FROM documents"):
        store_lexicon(db, Lexicon.load())
    if db.setting("developments") is None:
        db.set_setting("developments", 0)
        stories = db.column("SELECT story FROM documents GROUP BY story ORDER BY min(number)")
        developments.renew(db, stories, shipped_ranker(encoded=False))
    db.run(f"PRAGMA application_id = {APPLICATION}")
    db.run(f"PRAGMA user_version = {FORMAT}")


def _respell_organization(db: Database) -> None:
    for table in ("clusters", "spans", "names"):
        db.run(f"UPDATE {table} SET type = 'organization' WHERE type = 'organisation'")
    types = """json(replace(json_extract(profile, '$[3]'), 'organisation', 'organization'))"""
    db.run(f"UPDATE parts SET profile = json_set(profile, '$[3]', {types}) WHERE profile NOTNULL")


def _index_new_spellings(db: Database) -> None:
    """Format 1 indexed words with accents or apostrophes in fewer spellings than `find` seeks."""
    not_plain = """SELECT DISTINCT part, wording, text, name FROM spans
        WHERE wording || text || name GLOB '*[^ -&(-_a-~]*'"""
    for part, *texts in db.run(not_plain).fetchall():
        index_words(db, part, texts)


def _note_rows_without_ids(db: Database) -> None:
    """Format 1 shows that a row came without an id only by the hash that it was named with."""
    for row in db.run("SELECT * FROM documents WHERE length(id) >= 16").fetchall():
        content = row["text"], row["given_group"]
        if row["id"].startswith(digest(*content, json.loads(row["fields"]))):
            db.run("UPDATE documents SET origin = ? WHERE id = ?", digest(*content), row["id"])
