"""What people ask of clusters: which match a query, and what an entity took part in."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from crosscoref.documents.clusters import Cluster
from crosscoref.documents.search import match
from crosscoref.documents.types import ENTITY
from crosscoref.errors import CrosscorefError

log = logging.getLogger(__name__)


def _matches(clusters: Iterable[Cluster], query: str) -> list[tuple[int, Cluster]]:
    ranked = [
        (rank, c)
        for c in clusters
        if (rank := match(query, [c.id], [c.label, *c.names], (m.text for m in c.mentions)))
        is not None
    ]
    return sorted(ranked, key=lambda pair: pair[0])


def find(clusters: Iterable[Cluster], query: str) -> list[Cluster]:
    """The closest matches first, and equally close ones in the order given."""
    return [cluster for _, cluster in _matches(clusters, query)]


def entity_named(clusters: Iterable[Cluster], query: str) -> Cluster:
    """The first entity that `find` gives. Warns if others match as closely."""
    matches = _matches(clusters, query)
    if matches and matches[0][0] == 0 and matches[0][1].kind != ENTITY:
        raise CrosscorefError(f"{query!r} is an event; a timeline needs an entity")
    entities = [(rank, cluster) for rank, cluster in matches if cluster.kind == ENTITY]
    if not entities:
        raise CrosscorefError(f"no entity matches {query!r}")
    best, *rivals = (cluster for rank, cluster in entities if rank == entities[0][0])
    if rivals:
        shown = ", ".join(f"{c.id} {c.label!r}" for c in rivals[:3]) + ", …" * (len(rivals) > 3)
        log.warning("%r is taken as %s %r; it also matches %s", query, best.id, best.label, shown)
    return best


def timeline(clusters: Sequence[Cluster], entity: Cluster) -> list[Cluster]:
    """The events in which the entity has a role: by date, else by first report, undated last."""

    def order(event: Cluster) -> tuple[Any, ...]:
        day, first = event.date or event.reported, event.mentions[0]
        return day is None, day or "", first.document, first.start

    events = (c for c in clusters if any(filler is entity for _, filler in c.roles))
    return sorted(events, key=order)


def cluster_record(cluster: Cluster) -> dict[str, Any]:
    """As `--json` prints it."""

    def brief(entity: Cluster | None) -> dict[str, str] | None:
        return {"id": entity.id, "label": entity.label} if entity else None

    names = "id kind label documents sources type names date status reported sentence".split()
    return {name: getattr(cluster, name) for name in names} | {
        "mentions": len(cluster),
        "participants": list(map(brief, cluster.participants)),
        "place": brief(cluster.place),
        "time": brief(cluster.time),
    }
