"""Clusters as a GraphML graph, whose edges lead from each event to the entities in its roles."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from crosscoref.answers.evidence import support
from crosscoref.answers.rows import cluster_values
from crosscoref.documents.clusters import clusters_of, sentence_of
from crosscoref.documents.sources import Source, source_of
from crosscoref.documents.tabulate import TABLES, row_of
from crosscoref.documents.types import ENTITY, Document

# Nodes have most of these too, and a key's id must be unique.
_EDGE_KEYS = {"role": "role"} | {f"edge_{name}": name for name in ("sentence", *Source._fields)}
_EDGE_KEYS["edge_date"] = "document_date"


def graphml_lines(documents: Iterable[Document]) -> Iterator[str]:
    documents = list(documents)
    clusters, supporting = clusters_of(documents), support(documents)
    clusters = [c for c in clusters if c.kind == ENTITY or not c.opinion]
    fillers = {entity for event in clusters for _, entity in event.roles}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = [("node", name, name, kind) for name, kind in TABLES["clusters"].items() if name != "id"]
    keys += [("edge", id_, name, str) for id_, name in _EDGE_KEYS.items()]
    for owner, id_, name, kind in keys:
        type_ = "int" if kind is int else "string"
        yield f'<key id="{id_}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for cluster in (c for c in clusters if c.roles or c in fillers):
        row = row_of("clusters", cluster_values(cluster))
        yield f'<node id="{_xml(row.pop("id"))}">{_data(row)}</node>\n'
    for event in clusters:
        for role, entity in event.roles:
            ends = f'source="{_xml(event.id)}" target="{_xml(entity.id)}"'
            document, mention = supporting(event, entity)
            values = role, sentence_of(document.text, mention), *source_of(document)
            yield f"<edge {ends}>{_data(dict(zip(_EDGE_KEYS, values, strict=True)))}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(values: Mapping[str, Any]) -> str:
    return "".join(f'<data key="{k}">{_xml(v)}</data>' for k, v in values.items() if v is not None)


def _xml(value: Any) -> str:
    """XML has no way to spell most control characters."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", escape(str(value)))
