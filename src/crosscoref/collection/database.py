"""An open collection file, with short ways to query it."""

import json
import re
import sqlite3
from collections.abc import Iterable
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

    def insert(self, table: str, rows: Iterable[dict[str, Any]], conflict: str = "") -> None:
        for row in rows:
            into = f"{table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            self.run(f"INSERT {conflict} INTO {into}", *row.values())

    def add(self, table: str, /, **row: Any) -> int:
        """Returns the new row's number."""
        self.insert(table, [row])
        return self.one("SELECT last_insert_rowid()")

    def next_number(self, table: str) -> int:
        return (self.one("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1

    def has_document(self, id_: str) -> bool:
        return bool(self.one("SELECT 1 FROM documents WHERE id = ?", id_))

    def setting(self, name: str) -> Any:
        return self.one("SELECT value FROM settings WHERE name = ?", name)

    def set_setting(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", name, value)


def _bound(value: Any) -> Any:
    if isinstance(value, list | set):
        return json.dumps([*value])
    return storable(value) if isinstance(value, str) else value
