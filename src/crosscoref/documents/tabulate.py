"""Resolved documents as tables: of mentions, clusters, stories, or edges from event to entity."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.fields import link_score, originals, roles_of, text_field
from crosscoref.documents.types import ENTITY, EVENT, ROLES, Document
from crosscoref.errors import CrosscorefError

_MENTION_FIELDS = ("type", "name", "date", "status")
_DOCUMENT_FIELDS = ("story_title", "duplicate_of", "document_date")
Rows = Iterator[Sequence[Any]]


class Table(NamedTuple):
    columns: dict[str, type]
    values: Callable[[Iterable[Document]], Rows]

    def rows(self, documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
        return map(self.row, self.values(documents))

    def row(self, values: Sequence[Any]) -> dict[str, Any]:
        pairs = zip(self.columns.items(), values, strict=True)
        return {name: _text(value) if kind is str else value for (name, kind), value in pairs}


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half a surrogate pair, and other formats cannot.
    return text.encode("utf-8", "replace").decode()


def _mentions(documents: Iterable[Document]) -> Rows:
    for d in documents:
        for m in d.mentions or ():
            yield (
                *(d.id, d.group, m.start, m.end, d.text[m.start : m.end], m.kind, m.cluster),
                *(m.extra.get("cluster_label"), m.score, *map(roles_of(m).get, ROLES)),
                *(link_score(m), *map(m.extra.get, _MENTION_FIELDS)),
                *map(d.extra.get, _DOCUMENT_FIELDS),
            )


def cluster_values(c: Cluster) -> Sequence[Any]:
    return (
        *(c.id, c.kind, c.label, c.type, "; ".join(c.names) or None, c.date, c.status, c.reported),
        *(len(c), len(c.documents), len(c.sources)),
        "; ".join(entity.label for entity in c.participants) or None,
        *(entity.label if entity else None for entity in (c.place, c.time)),
        c.sentence,
    )


def _stories(documents: Iterable[Document]) -> Rows:
    members = defaultdict(list)
    for document in documents:
        members[document.group or ""].append(document)
    for group in sorted(members, key=lambda group: (-len(members[group]), group)):
        yield story_values(members[group], clusters_of(members[group]))


def story_values(documents: list[Document], clusters: list[Cluster]) -> Sequence[Any]:
    """Without a `story_title`, a story is known by its leading clusters."""
    entities, events = ([c.label for c in clusters if c.kind == kind] for kind in (ENTITY, EVENT))
    titles = Counter(title for d in documents if (title := text_field(d, "story_title")))
    group, leading = documents[0].group, " · ".join(dict.fromkeys(entities[:2] + events[:1]))
    dates = [date for d in documents if (date := text_field(d, "document_date"))]
    sources = originals({d.id: text_field(d, "duplicate_of") for d in documents}).values()
    return (
        *(group, max(titles, key=titles.__getitem__, default=leading or group)),
        *(len(documents), len(set(sources)), min(dates, default=None), max(dates, default=None)),
        *(len(events), len(entities)),
    )


def _edges(documents: Iterable[Document]) -> Rows:
    for event in clusters_of(documents):
        for role, entity in event.roles:
            yield event.id, role, entity.id, event.label, entity.label, event.date, event.status


def _columns(names: str, whole: str = "", real: str = "") -> dict[str, type]:
    numbers = dict.fromkeys(whole.split(), int) | dict.fromkeys(real.split(), float)
    return {name: numbers.get(name, str) for name in names.split()}


TABLES = {
    "mentions": Table(
        _columns(
            "document group start end text kind cluster cluster_label score "
            + " ".join([*ROLES, "link_score", *_MENTION_FIELDS, *_DOCUMENT_FIELDS]),
            whole="start end",
            real="score link_score",
        ),
        _mentions,
    ),
    "clusters": Table(
        _columns(
            "id kind label type names date status reported mentions documents sources "
            "participants place time sentence",
            whole="mentions documents sources",
        ),
        lambda documents: map(cluster_values, clusters_of(documents)),
    ),
    "stories": Table(
        _columns(
            "group title documents sources first_date last_date events entities",
            whole="documents sources events entities",
        ),
        _stories,
    ),
    "edges": Table(_columns("event role entity event_label entity_label date status"), _edges),
}


def table_named(name: str) -> Table:
    if name not in TABLES:
        raise CrosscorefError(f"unknown table {name!r}; choose from {', '.join(TABLES)}")
    return TABLES[name]
