"""Wraps an open collection file, with short ways to query it."""

import json
import re
import sqlite3
from pathlib import Path
from typing import Any

FORMAT = 3
APPLICATION = int.from_bytes(b"xcrf")  # SQLite's application id
AMONG = "IN (SELECT value FROM json_each(?))"  # takes a list or set, of any length
# The three things that have lasting ids, and that users correct.
CLUSTERS, STORIES, DEVELOPMENTS = "clusters", "stories", "developments"
_SURROGATE = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Replaces each half of a surrogate pair, which UTF-8 cannot hold. Offsets do not move."""
    return _SURROGATE.sub("\ufffd", text)


class Database(sqlite3.Connection):
    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.execute(sql, [*map(_bound, values)])

    def one(self, sql: str, *values: Any) -> Any:
        """The first value, or None."""
        row = self.run(sql, *values).fetchone()
        return None if row is None else row[0]

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def add(self, table: str, /, **row: Any) -> int:
        """Returns the new row's number."""
        into = f"{table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        return self.run(f"INSERT INTO {into}", *row.values()).lastrowid or 0

    def run_script(self, name: str) -> None:
        """Statement by statement, since `executescript` would end the transaction."""
        for statement in Path(__file__).with_name(name).read_text().split(";\n"):
            self.run(statement)

    def create_tables(self) -> None:
        self.run_script("schema.sql")
        self.run(f"PRAGMA application_id = {APPLICATION}")
        self.run(f"PRAGMA user_version = {FORMAT}")

    def next_number(self, table: str) -> int:
        return (self.one("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1

    def document(self, id_: str) -> Any:
        """Its row, or None."""
        return self.run("SELECT * FROM documents WHERE id = ?", id_).fetchone()

    def setting(self, name: str) -> Any:
        return self.one("SELECT value FROM settings WHERE name = ?", name)

    def set_setting(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, value)

    def ask_for_scrub(self) -> None:
        """Has deleted rows wiped after this transaction or, if it is killed, after the next."""
        self.set_setting("unscrubbed", 1)


def _bound(value: Any) -> Any:
    if isinstance(value, list | set):
        return json.dumps([*value])
    return storable(value) if isinstance(value, str) else value
