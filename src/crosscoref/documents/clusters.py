"""Resolved documents seen cluster by cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crosscoref.documents.fields import STATUSES, cluster_id, originals, roles_of, text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.types import ENTITY, ROLES, Document, Mention

_ARGUMENTS = ROLES[:2]


class Occurrence(NamedTuple):
    document: str
    start: int
    end: int
    text: str
    score: float | None


@dataclass(eq=False)
class Cluster:
    """One event or entity. An event's participants, place and time are entity clusters."""

    id: str
    kind: str
    label: str
    mentions: list[Occurrence] = field(default_factory=list)
    participants: list["Cluster"] = field(default_factory=list)
    place: "Cluster | None" = None
    time: "Cluster | None" = None
    type: str | None = None
    names: list[str] = field(default_factory=list)  # commonest first
    date: str | None = None
    status: str | None = None
    sources: list[str] = field(default_factory=list)  # its documents, a copy as its original
    reported: str | None = None  # the earliest date of its documents
    roles: list[tuple[str, "Cluster"]] = field(default_factory=list)
    example: Occurrence | None = None  # the mention that shows it best
    _text: str = ""  # of the example's document

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(mention.document for mention in self.mentions))

    @property
    def sentence(self) -> str:
        """The one that holds `example`."""
        if not self.example:
            return ""
        start, end = sentence_range(self._text, self.example.start, self.example.end)
        return " ".join(self._text[start:end].split())

    def __len__(self) -> int:
        return len(self.mentions)

    def __repr__(self) -> str:
        sizes = f"mentions={len(self)}, documents={len(self.documents)}"
        return f"Cluster({self.id}, {self.label!r}, {sizes})"


def clusters_of(documents: Iterable[Document]) -> list[Cluster]:
    """Those in the most documents first."""
    members: dict[str, list[tuple[Document, Mention]]] = defaultdict(list)
    copied, dates = {}, {}
    for document in documents:
        copied[document.id] = text_field(document, "duplicate_of")
        dates[document.id] = text_field(document, "document_date")
        for m in document.mentions or ():
            members[cluster_id(document, m)].append((document, m))
    original = originals(copied)
    clusters = {id_: _cluster(id_, found) for id_, found in members.items()}
    for id_, cluster in clusters.items():
        own = dict.fromkeys(cluster.documents)
        cluster.sources = list(dict.fromkeys(original[d] for d in own))
        cluster.reported = min(filter(None, map(dates.get, own)), default=None)
        # A copy has no vote beside its original.
        voters = [(d, m) for d, m in members[id_] if (o := original[d.id]) == d.id or o not in own]
        voters = voters or members[id_]
        if cluster.kind == ENTITY:
            _describe_entity(cluster, [m for _, m in members[id_]])
        else:
            _describe_event(cluster, [m for _, m in voters], clusters)
        _choose_example(cluster, voters)
    return sorted(clusters.values(), key=lambda c: (-len(c.documents), -len(c), c.label, c.id))


def agreed_date(dates: Iterable[str]) -> str | None:
    """The most exact date that none of these contradicts."""
    dates, agreed = set(dates), None
    for length in (4, 7, 10):  # year, month, day
        stated = {date[:length] for date in dates if len(date) >= length}
        if len(stated) != 1:
            break
        [agreed] = stated
    return agreed


def _occurrence(document: Document, m: Mention) -> Occurrence:
    return Occurrence(document.id, m.start, m.end, document.text[m.start : m.end], m.score)


def _cluster(id_: str, members: list[tuple[Document, Mention]]) -> Cluster:
    mentions, first = [_occurrence(*member) for member in members], members[0][1]
    return Cluster(
        id_, first.kind, text_field(first, "cluster_label") or mentions[0].text, mentions
    )


def _values(mentions: list[Mention], name: str) -> list[str]:
    return [value for m in mentions if (value := text_field(m, name))]


def _describe_entity(entity: Cluster, mentions: list[Mention]) -> None:
    types = _values(mentions, "type")
    entity.type = max(sorted(set(types)), key=types.count, default=None)
    if names := [" ".join(name.split()) for name in _values(mentions, "name")]:
        counts = Counter(names)
        entity.names = sorted(counts, key=lambda name: (-counts[name], -len(name), name))


def _describe_event(
    event: Cluster, mentions: list[Mention], clusters: Mapping[str, Cluster]
) -> None:
    event.date = agreed_date(_values(mentions, "date"))
    if statuses := _values(mentions, "status"):
        event.status = max(STATUSES, key=statuses.count)
    filled = list(filter(None, map(roles_of, mentions)))

    def majority(ballots: list[list[str]]) -> list[Cluster]:
        """The entities on more than half of the ballots."""
        named = [id_ for ballot in ballots for id_ in ballot]
        won = sorted(id_ for id_ in set(named) if 2 * named.count(id_) > len(ballots))
        return [clusters[id_] for id_ in won if id_ in clusters and clusters[id_].kind == ENTITY]

    roles = {
        role: entity
        for role in ROLES
        if (ballots := [[f[role]] for f in filled if role in f])
        for entity in majority(ballots)
    }
    actors = [roles[role] for role in _ARGUMENTS if role in roles]
    # "A met B" and "B met A" disagree on the roles, but not on who took part.
    ballots = [[*ids] for f in filled if (ids := {f[role] for role in _ARGUMENTS if role in f})]
    others = [entity for entity in majority(ballots) if entity not in actors]
    event.participants = list(dict.fromkeys(actors + others))
    event.place, event.time = roles.get("location"), roles.get("time")
    event.roles = [*roles.items(), *(("participant", entity) for entity in others)]


def _choose_example(cluster: Cluster, members: list[tuple[Document, Mention]]) -> None:
    """The first of the mentions that bear out most of what is said of the cluster."""
    fillers = {entity.id for _, entity in cluster.roles}

    def merit(member: tuple[Document, Mention]) -> tuple[int, ...]:
        document, m = member
        return (
            text_field(m, "status") == cluster.status,
            len(fillers.intersection(roles_of(m).values())),
            document.text[m.start : m.end] == cluster.label,
        )

    best = max(members, key=merit) if len(members) > 1 else members[0]
    cluster.example, cluster._text = _occurrence(*best), best[0].text
