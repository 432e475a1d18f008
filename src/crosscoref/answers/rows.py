"""Resolved documents as the rows of each table in `documents/tabulate.py`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from crosscoref.answers.facts import facts_of
from crosscoref.answers.fillers import ROLES_SHOWN
from crosscoref.chronology.developments import developments_of
from crosscoref.documents.clusters import Cluster, clusters_of, sentence_of
from crosscoref.documents.fields import link_score, originals, roles_of, text_field
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.tabulate import TABLES, row_of
from crosscoref.documents.types import ENTITY, EVENT, ROLES, Document

Rows = Iterator[Sequence[Any]]


def rows(table: str, documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    return (row_of(table, values) for values in _VALUES[table](documents))


def _mentions(documents: Iterable[Document]) -> Rows:
    for d in documents:
        source = source_of(d)
        for m in d.mentions or ():
            roles = roles_of(m)
            yield (
                *(d.id, d.group, m.start, m.end, d.text[m.start : m.end], m.kind, m.cluster),
                *(m.extra.get("cluster_label"), m.score, *map(roles.get, ROLES)),
                *(link_score(m), *map(m.extra.get, ("type", "name", "date", "status"))),
                *map(d.extra.get, ("story_title", "duplicate_of", "document_date")),
                *(roles.get("arg2"), roles.get("amount")),
                *map(m.extra.get, ("more_roles", "known_id")),
                *(source.outlet, source.title, source.url),
            )


def _labels(entities: Iterable[Cluster]) -> str | None:
    return "; ".join(entity.label for entity in entities) or None


def cluster_values(c: Cluster) -> Sequence[Any]:
    place, time, amount = (
        _labels(entity for role, entity in c.roles if role == wanted)
        for wanted in ("location", "time", "amount")
    )
    return (
        *(c.id, c.kind, c.label, c.type, "; ".join(c.names) or None, c.date, c.status, c.reported),
        *(len(c), len(c.documents), c.source_count),
        *(_labels(c.participants), place, time, c.sentence, amount, c.known_id),
        *(c.source or Source("")),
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
    original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
    sources = count_sources(source_of(d) for d in documents if original[d.id] == d.id)
    return (
        *(group, max(titles, key=titles.__getitem__, default=leading or group)),
        *(len(documents), sources, min(dates, default=None), max(dates, default=None)),
        *(len(events), len(entities)),
    )


def _edges(documents: Iterable[Document]) -> Rows:
    for event in clusters_of(documents):
        for role, entity in event.roles:
            yield event.id, role, entity.id, event.label, entity.label, event.date, event.status


def _developments(documents: Iterable[Document]) -> Rows:
    by_id = {document.id: document for document in documents}
    for development in developments_of(by_id.values()):
        source = source_of(by_id[development.document])
        named = source._asdict() | {"document_date": source.date} | vars(development)
        values = (named[column] for column in TABLES["developments"])
        yield ["; ".join(value) if isinstance(value, list) else value for value in values]


def _facts(documents: Iterable[Document]) -> Rows:
    for fact in facts_of(list(documents)):
        event, document, mention, fillers = fact
        yield (
            *(event.id, event.date, event.status, fact.wording),
            *("; ".join(f.text for f in fillers.get(role, ())) or None for role in ROLES_SHOWN),
            sentence_of(document.text, mention),
            *(document.id, event.source_count, document.group),
            *source_of(document)[1:],
        )


_VALUES: dict[str, Callable[[Iterable[Document]], Rows]] = {
    "mentions": _mentions,
    "clusters": lambda documents: map(cluster_values, clusters_of(documents)),
    "stories": _stories,
    "edges": _edges,
    "developments": _developments,
    "facts": _facts,
}
