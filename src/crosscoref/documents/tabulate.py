"""The columns of the tables that we write. `answers/rows.py` fills them."""

import json
from collections.abc import Sequence
from typing import Any

from crosscoref.errors import CrosscorefError


def _columns(names: str, whole: str = "", real: str = "", flags: str = "") -> dict[str, type]:
    kinds: dict[str, type] = dict.fromkeys(whole.split(), int) | dict.fromkeys(real.split(), float)
    kinds |= dict.fromkeys(flags.split(), bool)
    return {name: kinds.get(name, str) for name in names.split()}


TABLES = {
    "mentions": _columns(
        "document group start end text kind cluster cluster_label score arg0 arg1 location "
        "time link_score type name date status story_title duplicate_of document_date "
        "arg2 amount more_roles known_id outlet title url",
        whole="start end",
        real="score link_score",
    ),
    "clusters": _columns(
        "id kind label type names date status reported mentions documents sources "
        "participants place time sentence amount known_id document outlet title document_date url",
        whole="mentions documents sources",
    ),
    "stories": _columns(
        "group title documents sources first_date last_date events entities",
        whole="documents sources events entities",
    ),
    "edges": _columns("event role entity event_label entity_label date status"),
    "developments": _columns(
        "id story date dated_by reported document start end sentence documents sources "
        "events score display background edited outlet title document_date url",
        whole="start end",
        real="score",
        flags="background edited",
    ),
    "facts": _columns(
        "event date status label arg0 arg1 arg2 amount place sentence document sources story "
        "outlet title document_date url",
        whole="sources",
    ),
}


def columns_of(table: str) -> dict[str, type]:
    if not isinstance(table, str) or table not in TABLES:
        raise CrosscorefError(f"unknown table {table!r}; choose from {', '.join(TABLES)}")
    return TABLES[table]


def row_of(table: str, values: Sequence[Any]) -> dict[str, Any]:
    pairs = zip(TABLES[table].items(), values, strict=True)
    return {name: _text(value) if kind is str else value for (name, kind), value in pairs}


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half a surrogate pair, and other formats cannot.
    return text.encode("utf-8", "replace").decode()
