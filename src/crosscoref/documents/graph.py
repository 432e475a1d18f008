"""Clusters as a GraphML graph, whose edges lead from each event to the entities in its roles."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any

from crosscoref.documents.clusters import clusters_of
from crosscoref.documents.tabulate import TABLES, cluster_values
from crosscoref.documents.types import Document


def graphml_lines(documents: Iterable[Document]) -> Iterator[str]:
    table, clusters = TABLES["clusters"], clusters_of(documents)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    keys = [("node", name, kind) for name, kind in table.columns.items() if name != "id"]
    for owner, name, kind in [*keys, ("edge", "role", str)]:
        type_ = "int" if kind is int else "string"
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for cluster in clusters:
        row = table.row(cluster_values(cluster))
        yield f'<node id="{_xml(row.pop("id"))}">{_data(row)}</node>\n'
    for event in clusters:
        for role, entity in event.roles:
            ends = f'source="{_xml(event.id)}" target="{_xml(entity.id)}"'
            yield f"<edge {ends}>{_data({'role': role})}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(values: Mapping[str, Any]) -> str:
    return "".join(f'<data key="{k}">{_xml(v)}</data>' for k, v in values.items() if v is not None)


def _xml(value: Any) -> str:
    """XML has no way to spell most control characters."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", escape(str(value)))
