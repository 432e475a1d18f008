"""Turns resolved documents into the rows of each table in `documents/tabulate.py`."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from crosscoref.answers.facts import facts_of
from crosscoref.chronology.developments import developments_of
from crosscoref.documents.clusters import Cluster, clusters_of, sentence_of
from crosscoref.documents.fields import link_score, originals_of, roles_of, text_field
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.tabulate import TABLES
from crosscoref.documents.types import ALL_ROLES, ARGUMENTS, ENTITY, EVENT, Document

Row = dict[str, Any]


def rows(table: str, documents: Iterable[Document]) -> Iterator[Row]:
    return (row_of(table, values) for values in _VALUES[table](documents))


def row_of(table: str, values: Row) -> Row:
    """The values that the table has columns for, in its order. A missing one is None."""
    return {
        name: _text(values.get(name)) if type_ is str else values.get(name)
        for name, type_ in TABLES[table].items()
    }


def source_columns(source: Source) -> Row:
    values = source._asdict()
    values["document_date"] = values.pop("date")
    return values


def cluster_values(cluster: Cluster) -> Row:
    def labels_in(wanted: str) -> str | None:
        return _joined(entity.label for role, entity in cluster.roles if role == wanted)

    return {
        **vars(cluster),
        "names": _joined(cluster.names),
        "mentions": len(cluster),
        "documents": len(cluster.documents),
        "sources": cluster.source_count,
        "participants": _joined(entity.label for entity in cluster.participants),
        "place": labels_in("location"),
        "time": labels_in("time"),
        "amount": labels_in("amount"),
        "sentence": cluster.sentence,
        **source_columns(cluster.source or Source("")),
    }


def story_values(documents: list[Document], clusters: list[Cluster]) -> Row:
    """A story's row. One without a `story_title` is named after its leading clusters."""
    entities = [cluster.label for cluster in clusters if cluster.kind == ENTITY]
    events = [cluster.label for cluster in clusters if cluster.kind == EVENT]
    titles = Counter(title for d in documents if (title := text_field(d, "story_title")))
    group, leading = documents[0].group, " · ".join(dict.fromkeys(entities[:2] + events[:1]))
    dates = [date for d in documents if (date := text_field(d, "document_date"))]
    original = originals_of(documents)
    return {
        "group": group,
        "title": max(titles, key=titles.__getitem__, default=leading or group),
        "documents": len(documents),
        "sources": count_sources(source_of(d) for d in documents if original[d.id] == d.id),
        "first_date": min(dates, default=None),
        "last_date": max(dates, default=None),
        "events": len(events),
        "entities": len(entities),
    }


def _mentions(documents: Iterable[Document]) -> Iterator[Row]:
    for document in documents:
        of_document = source_columns(source_of(document)) | {"group": document.group}
        for name in ("story_title", "duplicate_of", "document_date"):
            of_document[name] = document.extra.get(name)
        for mention in document.mentions or ():
            yield {
                **mention.extra,
                **vars(mention),
                "text": document.text[mention.start : mention.end],
                "link_score": link_score(mention),
                **dict.fromkeys(ALL_ROLES),  # a user's own field of such a name is no role
                **roles_of(mention),
                **of_document,
            }


def _stories(documents: Iterable[Document]) -> Iterator[Row]:
    members = defaultdict(list)
    for document in documents:
        members[document.group or ""].append(document)
    for group in sorted(members, key=lambda group: (-len(members[group]), group)):
        yield story_values(members[group], clusters_of(members[group]))


def _edges(documents: Iterable[Document]) -> Iterator[Row]:
    for event in clusters_of(documents):
        of_event = {"event": event.id, "event_label": event.label, **vars(event)}
        for role, entity in event.roles:
            yield of_event | {"role": role, "entity": entity.id, "entity_label": entity.label}


def _developments(documents: Iterable[Document]) -> Iterator[Row]:
    by_id = {document.id: document for document in documents}
    for development in developments_of(by_id.values()):
        values = vars(development) | source_columns(source_of(by_id[development.document]))
        yield values | {
            name: "; ".join(values[name]) for name in ("documents", "sources", "events")
        }


def _facts(documents: Iterable[Document]) -> Iterator[Row]:
    for fact in facts_of(list(documents)):
        texts = {role: _joined(f.text for f in found) for role, found in fact.fillers.items()}
        yield {
            "event": fact.event.id,
            "date": fact.event.date,
            "status": fact.event.status,
            "label": fact.wording,
            **{role: texts.get(role) for role in (*ARGUMENTS, "amount")},
            "place": texts.get("location"),
            "sentence": sentence_of(fact.document.text, fact.mention),
            "sources": fact.event.source_count,
            "story": fact.document.group,
            **source_columns(source_of(fact.document)),
        }


def _joined(texts: Iterable[str]) -> str | None:
    return "; ".join(texts) or None


def _text(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half a surrogate pair, and other formats cannot.
    return text.encode("utf-8", "replace").decode()


_VALUES: dict[str, Callable[[Iterable[Document]], Iterator[Row]]] = {
    "mentions": _mentions,
    "clusters": lambda documents: map(cluster_values, clusters_of(documents)),
    "stories": _stories,
    "edges": _edges,
    "developments": _developments,
    "facts": _facts,
}
