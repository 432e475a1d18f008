"""Converts an older collection to today's format as it is opened. No other module knows of one."""

import json
from collections.abc import Iterator
from typing import Any

from crosscoref.collection import developments
from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.hashes import digest
from crosscoref.collection.mentions import index_words, select
from crosscoref.collection.rules import CLAIM, CUE, PIN, RELEASE, RIVAL
from crosscoref.collection.settings import store_lexicon
from crosscoref.documents.types import ROLES
from crosscoref.lexicon.lists import Lexicon

_RULE_TABLES = {"rivals": RIVAL, "claims": CLAIM, "pins": PIN, "cues": CUE}
_OLD_TABLES = (  # each comes before those that it refers to
    *_RULE_TABLES,
    *("settings", "known", "history", "heirs", "quotes", "words", "names", "keys", "chains"),
    *("spans", "parts", "former_ids", "clusters", "documents", "stories"),
)


def migrate(db: Database) -> None:
    """Converts the file within the caller's transaction. It needs no model: readers call it too."""
    if is_format_1 := db.one("PRAGMA user_version") == 1:
        db.run_script("from-format-1.sql")
        _note_rows_without_ids(db)
    indexes = f"SELECT name FROM sqlite_master WHERE type = 'index' AND tbl_name {AMONG}"
    for index in db.column(f"{indexes} AND sql NOTNULL", [*_OLD_TABLES]):
        db.run(f'DROP INDEX "{index}"')
    db.run("DROP VIEW mentions")
    db.run("PRAGMA legacy_alter_table = ON")  # or a view that the user made would follow a table
    for table in _OLD_TABLES:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.create_tables()
    db.create_function("roles", 5, _roles)
    db.run_script("from-format-2.sql")
    _convert_corrections(db)
    for table in _OLD_TABLES:
        db.run(f"DROP TABLE old_{table}")
    db.ask_for_scrub()  # which gives back the room that they took
    if is_format_1:  # it indexed fewer spellings of words with accents or apostrophes
        index_words(db, select(db, "wording || s.text || name GLOB '*[^ -&(-_a-~]*'"))
    # Format 1 stored no word lists and no developments, and format 2 fewer lists than today's.
    lists = Lexicon.load().stored() | json.loads(db.setting("lexicon") or "{}")
    store_lexicon(db, Lexicon.of(lists))
    if db.setting("developments") is None:
        stories = db.column("SELECT story FROM documents GROUP BY story ORDER BY min(number)")
        developments.renew(db, stories, encoded=False)


def _note_rows_without_ids(db: Database) -> None:
    """Sets the `origin` of rows that came without an id, which format 1 named by a hash."""
    for row in db.run("SELECT * FROM documents WHERE length(id) >= 16").fetchall():
        content = row["text"], row["given_group"]
        if row["id"].startswith(digest(*content, json.loads(row["fields"]))):
            db.run("UPDATE documents SET origin = ? WHERE id = ?", digest(*content), row["id"])


def _roles(*columns: Any) -> str:
    *first_fillers, more = columns
    roles = [*zip(ROLES, first_fillers, strict=True), *json.loads(more)]
    return json.dumps([role for role in roles if role[1] is not None])


def _convert_corrections(db: Database) -> None:
    """Moves the rules of format 2 into the one table `rules`.

    Format 2 kept the rules in four tables, and each correction listed the rows that it added and
    removed. Any other row was made in format 1.
    """
    oldest, later, added = [], [], set[tuple[str, int, int]]()
    for number, action, stored in db.run("SELECT number, action, record FROM history").fetchall():
        record = json.loads(stored)
        for rule in _rules(record.pop("removed")):
            if rule not in added:
                oldest.append((None, *rule))
            if action == "split" and rule[0] == CLAIM:
                later.append((number, RELEASE, *rule[1:]))
        for rule in _rules(record.pop("added")):
            later.append((number, *rule))
            added.add(rule)
        record["spans"] = [[*span[:3], span[-1]] for span in record.get("spans", ())]
        db.run("UPDATE history SET record = ? WHERE number = ?", json.dumps(record), number)
    rows = ((table, row) for table in _RULE_TABLES for row in db.run(f"SELECT * FROM old_{table}"))
    oldest += [(None, *rule) for rule in _rules(rows) if rule not in added]
    db.executemany("INSERT INTO rules VALUES (NULL, ?, ?, ?, ?)", oldest + later)


def _rules(rows: Any) -> Iterator[tuple[str, int, int]]:
    for table, row in ((table, dict(row)) for table, row in rows if table in _RULE_TABLES):
        yield _RULE_TABLES[table], row["cluster"], row["rival" if table == "rivals" else "key"]
