"""Writes clusters as GraphML, with an edge from each event to each entity in its roles."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from crosscoref.answers.rows import cluster_values, row_of
from crosscoref.documents.clusters import (
    Cluster,
    Member,
    clusters_of,
    is_example,
    members_of,
    sentence_of,
)
from crosscoref.documents.fields import fills, is_opinion
from crosscoref.documents.sources import Source, source_of
from crosscoref.documents.tabulate import TABLES
from crosscoref.documents.types import ENTITY, Document

# Each key's id, and its name. Nodes have most of these names too, and ids must be unique.
_EDGE_KEYS = {"role": "role"} | {f"edge_{name}": name for name in ("sentence", *Source._fields)}
_EDGE_KEYS["edge_date"] = "document_date"


def graphml_lines(documents: Iterable[Document]) -> Iterator[str]:
    documents = list(documents)
    members = members_of(documents)
    clusters = [c for c in clusters_of(documents) if c.kind == ENTITY or not c.opinion]
    in_a_role = {entity for event in clusters for _, entity in event.roles}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = [("node", name, name, kind) for name, kind in TABLES["clusters"].items() if name != "id"]
    keys += [("edge", id_, name, str) for id_, name in _EDGE_KEYS.items()]
    for owner, id_, name, kind in keys:
        type_ = "int" if kind is int else "string"
        yield f'<key id="{id_}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for cluster in clusters:
        if cluster.roles or cluster in in_a_role:
            row = row_of("clusters", cluster_values(cluster))
            yield f'<node id="{_xml(row.pop("id"))}">{_data(row)}</node>\n'
    for event in clusters:
        for role, entity in event.roles:
            ends = f'source="{_xml(event.id)}" target="{_xml(entity.id)}"'
            document, mention = _evidence(event, entity, members[event.id])
            values = role, sentence_of(document.text, mention), *source_of(document)
            yield f"<edge {ends}>{_data(dict(zip(_EDGE_KEYS, values, strict=True)))}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _evidence(event: Cluster, entity: Cluster, members: list[Member]) -> Member:
    """A mention of the event in which the entity has a role, preferring news, then its example."""
    fitting = (member for member in members if fills(member[1], entity.id))
    return max(fitting, key=lambda member: (not is_opinion(member[0]), is_example(member, event)))


def _data(values: Mapping[str, Any]) -> str:
    known = ((key, value) for key, value in values.items() if value is not None)
    return "".join(f'<data key="{key}">{_xml(value)}</data>' for key, value in known)


def _xml(value: Any) -> str:
    """Escapes a value, and blanks the control characters that XML cannot hold."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", escape(str(value)))
