"""Shows a result at a glance, as plain tables that a notebook draws without running a script."""

from collections.abc import Sequence
from html import escape

from crosscoref.answers.rows import cluster_values, row_of
from crosscoref.documents.clusters import Cluster

_SHOWN = 10  # clusters of each kind


def overview(n_documents: int, events: Sequence[Cluster], entities: Sequence[Cluster]) -> str:
    counts = f"Documents: {n_documents:,}, events: {len(events):,}, entities: {len(entities):,}"
    # The classes keep MathJax from reading what lies between two dollar signs as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{counts}</p>'
        + _table("events", events, "id label date status participants place mentions documents")
        + _table("entities", entities, "id label type names mentions documents")
        + "</div>"
    )


def _table(title: str, clusters: Sequence[Cluster], columns: str) -> str:
    rows = [row_of("clusters", cluster_values(cluster)) for cluster in clusters[:_SHOWN]]
    names = [name for name in columns.split() if any(row[name] for row in rows)]
    head = "".join(f"<th>{name}</th>" for name in names)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(str(row[name] or ''))}</td>" for name in names) + "</tr>"
        for row in rows
    )
    caption = f"<caption>The {title} in the most documents</caption>"
    return f"<table>{caption}<thead><tr>{head}</tr></thead>{body}</table>" if rows else ""
