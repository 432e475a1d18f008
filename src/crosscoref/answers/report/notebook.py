"""Shows a result at a glance, as plain tables that a notebook draws without running a script."""

from collections.abc import Sequence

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
    import pandas as pd

    rows = [row_of("clusters", cluster_values(cluster)) for cluster in clusters[:_SHOWN]]
    frame = pd.DataFrame(rows, columns=columns.split()).dropna(axis=1, how="all").fillna("")
    return f"<p>The {title} in the most documents</p>{frame.to_html(index=False)}" if rows else ""
