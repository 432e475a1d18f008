"""Lists the columns of the tables that crosscoref writes. `answers/rows.py` fills them."""

from crosscoref.errors import CrosscorefError


def _columns(names: str, ints: str = "", floats: str = "", bools: str = "") -> dict[str, type]:
    """Each name with its type, which is `str` unless the name is listed again."""
    typed = ((int, ints), (float, floats), (bool, bools))
    types = {name: type_ for type_, listed in typed for name in listed.split()}
    return {name: types.get(name, str) for name in names.split()}


# New columns go at the end, so that programs which count columns keep working.
TABLES = {
    "mentions": _columns(
        "document group start end text kind cluster cluster_label score arg0 arg1 location "
        "time link_score type name date status story_title duplicate_of document_date "
        "arg2 amount more_roles known_id outlet title url",
        ints="start end",
        floats="score link_score",
    ),
    "clusters": _columns(
        "id kind label type names date status reported mentions documents sources "
        "participants place time sentence amount known_id document outlet title document_date url",
        ints="mentions documents sources",
    ),
    "stories": _columns(
        "group title documents sources first_date last_date events entities",
        ints="documents sources events entities",
    ),
    "edges": _columns("event role entity event_label entity_label date status"),
    "developments": _columns(
        "id story date dated_by reported document start end sentence documents sources "
        "events score display background edited outlet title document_date url",
        ints="start end",
        floats="score",
        bools="background edited",
    ),
    "facts": _columns(
        "event date status label arg0 arg1 arg2 amount place sentence document sources story "
        "outlet title document_date url",
        ints="sources",
    ),
}


def columns_of(table: str) -> dict[str, type]:
    if not isinstance(table, str) or table not in TABLES:
        raise CrosscorefError(f"unknown table {table!r}; choose from {', '.join(TABLES)}")
    return TABLES[table]
