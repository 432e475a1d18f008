"""Finds the clusters that match a query, and what an entity took part in."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

from crosscoref.chronology.developments import checked_date, date_order, within
from crosscoref.chronology.types import Development
from crosscoref.documents.clusters import Cluster
from crosscoref.documents.search import match
from crosscoref.documents.types import ENTITY
from crosscoref.errors import CrosscorefError, and_more, checked_top
from crosscoref.lexicon.words import only_reports_speech

log = logging.getLogger(__name__)
Day = str | date | None


def _ids(cluster: Cluster) -> list[str]:
    return [cluster.id, cluster.known_id] if cluster.known_id else [cluster.id]


def _matches(clusters: Iterable[Cluster], query: str) -> list[tuple[int, Cluster]]:
    """The matching clusters with their ranks, the closest first. Rank 0 is a match of an id."""
    ranked = []
    for cluster in clusters:
        names, wordings = [cluster.label, *cluster.names], (m.text for m in cluster.mentions)
        if (rank := match(query, _ids(cluster), names, wordings)) is not None:
            ranked.append((rank, cluster))
    return sorted(ranked, key=lambda pair: pair[0])


def find(clusters: Iterable[Cluster], query: str) -> list[Cluster]:
    """The closest matches first, and equally close ones in the order given."""
    return [cluster for _, cluster in _matches(clusters, query)]


def entity_named(clusters: Iterable[Cluster], query: str) -> Cluster:
    """The first entity that `find` gives. Warns if others match as closely."""
    matches = _matches(clusters, query)
    if matches and matches[0][0] == 0 and matches[0][1].kind != ENTITY:
        raise CrosscorefError(f"{query!r} is an event; a timeline needs an entity, so try `show`")
    entities = [(rank, cluster) for rank, cluster in matches if cluster.kind == ENTITY]
    if not entities:
        raise CrosscorefError(f"no entity matches {query!r}; try fewer words, or `find`")
    best, *rivals = (cluster for rank, cluster in entities if rank == entities[0][0])
    if rivals:
        shown = ", ".join(f"{c.id} {c.label!r}" for c in rivals[:3]) + and_more(len(rivals) - 3)
        log.warning("%r is taken as %s %r; it also matches %s", query, best.id, best.label, shown)
    return best


def is_saying(event: Cluster) -> bool:
    """Whether its label is a verb that only reports speech."""
    return only_reports_speech(event.label)


def by_date(events: Iterable[Cluster]) -> list[Cluster]:
    """Sorts events by date, or else by first report. Those of one sentence stay together."""
    return sorted(events, key=lambda e: (date_order(e.date, e.reported), e.example or ()))


def timeline(
    clusters: Sequence[Cluster], entity: Cluster, since: Day = None, until: Day = None
) -> list[Cluster]:
    """The events in which the entity has a role, of those first reported in this period."""
    period = checked_date(since, "since"), checked_date(until, "until")
    news = (cluster for cluster in clusters if not cluster.opinion)
    events = (c for c in news if any(filler is entity for _, filler in c.roles))
    return by_date(event for event in events if within(event.reported or event.date, *period))


def weightiest(events: list[Cluster], top: int | None) -> list[Cluster]:
    """Keeps the `top` events with the most sources, in their order. Verbs of saying come last."""

    def weight(event: Cluster) -> tuple[int, ...]:
        happened = event.status == "stated"
        return not is_saying(event), event.source_count, happened, bool(event.date), len(event)

    kept = set(sorted(events, key=weight, reverse=True)[: checked_top(top)])
    return [event for event in events if event in kept]


def subject(
    query: str, titles: dict[str | None, str], clusters: Callable[[], list[Cluster]]
) -> Cluster | list[str | None]:
    """What a chronology is asked about: an entity, or the ids of some stories.

    A story's id is tried first, then an entity's name or id, then words of stories' titles, and
    last any entity that `find` would give.
    """
    if query in titles:
        return [query]
    entities = [c for c in clusters() if c.kind == ENTITY]
    names = {c: [c.label, *c.names] if c.names else [] for c in entities}
    named = [c for c in entities if match(query, _ids(c), names[c], ()) is not None]
    stories = [id_ for id_, title in titles.items() if match(query, (), [title], ()) is not None]
    if not (named or stories or find(entities, query)):
        raise CrosscorefError(f"no story or entity matches {query!r}; try fewer words, or `find`")
    return stories if stories and not named else entity_named(named or entities, query)


def entity_developments(
    clusters: Iterable[Cluster], developments: Iterable[Development]
) -> dict[str, list[Development]]:
    """By entity: those whose quotation mentions it, or in whose events it has a role."""
    mentioned, in_roles, found = defaultdict(list), {}, defaultdict(list)
    for cluster in clusters:
        in_roles[cluster.id] = {entity.id for _, entity in cluster.roles}
        for mention in cluster.mentions if cluster.kind == ENTITY else ():
            mentioned[mention.document].append((mention.start, cluster.id))
    for development in developments:
        sentence = range(development.start, development.end)
        quoted = {id_ for start, id_ in mentioned[development.document] if start in sentence}
        for id_ in quoted.union(*(in_roles.get(event, ()) for event in development.events)):
            found[id_].append(development)
    return found


def cluster_record(cluster: Cluster) -> dict[str, Any]:
    """As `--json` prints it."""

    def reference(entity: Cluster | None) -> dict[str, str] | None:
        return {"id": entity.id, "label": entity.label} if entity else None

    names = "id kind label documents sources type names date status reported sentence".split()
    return {name: getattr(cluster, name) for name in names} | {
        "mentions": len(cluster),
        "participants": list(map(reference, cluster.participants)),
        "place": reference(cluster.place),
        "time": reference(cluster.time),
        "amount": reference(cluster.amount),
        "known_id": cluster.known_id,
        "document": cluster.example.document if cluster.example else None,
        "source": cluster.source._asdict() if cluster.source else None,
        "source_count": cluster.source_count,
        "opinion": cluster.opinion,
    }
