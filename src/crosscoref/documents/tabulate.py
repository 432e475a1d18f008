"""The columns of the tables that we write. `answers/rows.py` fills them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from crosscoref.errors import CrosscorefError


class Table(NamedTuple):
    name: str
    columns: dict[str, type]

    def row(self, values: Sequence[Any]) -> dict[str, Any]:
        pairs = zip(self.columns.items(), values, strict=True)
        return {name: _text(value) if kind is str else value for (name, kind), value in pairs}


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half a surrogate pair, and other formats cannot.
    return text.encode("utf-8", "replace").decode()


def _table(name: str, columns: str, whole: str = "", real: str = "") -> Table:
    numbers = dict.fromkeys(whole.split(), int) | dict.fromkeys(real.split(), float)
    return Table(name, {column: numbers.get(column, str) for column in columns.split()})


TABLES = {
    table.name: table
    for table in (
        _table(
            "mentions",
            "document group start end text kind cluster cluster_label score arg0 arg1 location "
            "time link_score type name date status story_title duplicate_of document_date "
            "arg2 amount more_roles known_id",
            whole="start end",
            real="score link_score",
        ),
        _table(
            "clusters",
            "id kind label type names date status reported mentions documents sources "
            "participants place time sentence amount known_id",
            whole="mentions documents sources",
        ),
        _table(
            "stories",
            "group title documents sources first_date last_date events entities",
            whole="documents sources events entities",
        ),
        _table("edges", "event role entity event_label entity_label date status"),
        _table(
            "developments",
            "id story date dated_by reported document start end sentence documents sources "
            "events score",
            whole="start end",
            real="score",
        ),
        _table(
            "facts",
            "event date status label arg0 arg1 arg2 amount place sentence document sources story",
            whole="sources",
        ),
    )
}


def table_named(name: str) -> Table:
    if name not in TABLES:
        raise CrosscorefError(f"unknown table {name!r}; choose from {', '.join(TABLES)}")
    return TABLES[name]
