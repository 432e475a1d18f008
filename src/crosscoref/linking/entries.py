"""Reads the user's list of names, from a table, a DataFrame or records."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from crosscoref.documents.delimited import table_rows
from crosscoref.documents.folders import FORMATS
from crosscoref.documents.records import plain
from crosscoref.documents.rows import Rows, frame_rows, json_rows, parquet_rows
from crosscoref.documents.search import words
from crosscoref.documents.types import ORGANIZATION
from crosscoref.errors import CrosscorefError

TYPES = {
    **dict.fromkeys(("person", "per", "people"), "person"),
    **dict.fromkeys(("organization", "organisation", "org", "company", "firm"), ORGANIZATION),
    **dict.fromkeys(("place", "location", "loc", "gpe"), "location"),
}
_COLUMNS = ("name", "id", "aliases", "type")
# Matches a column's name in lower case, without spaces and signs. Aliases may fill several.
_ALIASES = re.compile(
    r"(alias(es)?|aka|alsoknownas|synonyms?|variants?|(other|alt(ernat(iv)?e)?)names?)\d*"
)


class Entry(NamedTuple):
    id: str
    name: str
    aliases: str  # with "|" between them
    type: str  # as the user wrote it

    @property
    def entity_type(self) -> str:
        """As a mention would have it, or "" if the type is none of ours."""
        return TYPES.get("".join(words(self.type)), "")


def read_entries(source: Any) -> list[Entry]:
    entries, places = list[Entry](), dict[str, str]()
    for place, row in _rows(source):
        if not isinstance(row, Mapping):
            raise CrosscorefError(f"{place}: expected a record with an 'id' and a 'name'")
        cells = {re.sub(r"[\W_]", "", str(key).lower()): value for key, value in row.items()}
        id_, name, type_ = (_cell(cells.get(column)) for column in ("id", "name", "type"))
        entry = Entry(id_, name, _aliases(cells), type_)
        if not (entry.id and entry.name):
            if any(entry) or "name" not in cells:
                raise CrosscorefError(f"{place}: an entry needs an 'id' and a 'name'")
        elif places.setdefault(entry.id, place) != place:
            raise CrosscorefError(f"{place}: the id {entry.id!r} is also at {places[entry.id]}")
        else:
            entries.append(entry)
    if not entries and isinstance(source, str | os.PathLike):
        raise CrosscorefError(f"{source}: found no entries")
    return entries


def _aliases(cells: Mapping[str, Any]) -> str:
    listed = "|".join(_cell(value) for key, value in cells.items() if _ALIASES.fullmatch(key))
    return "|".join(filter(None, map(str.strip, re.split("[|;]", listed))))


def _rows(source: Any) -> Rows:
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Iterable):
            raise CrosscorefError(f"known must be a path, a DataFrame or records, not {source!r}")
        rows = frame_rows(source, _COLUMNS) if hasattr(source, "itertuples") else source
        rows = [rows] if isinstance(rows, Mapping) else rows
        yield from ((f"known: entry {number}", row) for number, row in enumerate(rows, 1))
    elif (format := FORMATS.get((path := Path(source)).suffix.lower())) == "json":
        yield from json_rows(path, str(path))
    else:
        try:
            yield from (parquet_rows if format == "parquet" else table_rows)(
                path, str(path), _COLUMNS
            )
        except CrosscorefError as error:  # that advice is for documents
            raise CrosscorefError(re.sub(r"; [^;]* --[a-z].*", "", str(error))) from None


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(value.split()).encode("utf-8", "replace").decode()
    if isinstance(value := plain(value), list):
        return "|".join(map(_cell, value))
    whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else str(int(value) if whole else value)
