"""Resolved documents seen cluster by cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crosscoref.documents.fields import (
    STATUSES,
    cluster_id,
    fillers_of,
    fills,
    is_opinion,
    is_weak,
    originals,
    text_field,
)
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.types import ALL_ROLES, ENTITY, Document, Mention

ARGUMENTS = ("arg0", "arg1", "arg2")  # the roles of participants
_CIRCUMSTANCES = ("location", "time", "amount")
Member = tuple[Document, Mention]


class Occurrence(NamedTuple):
    """One mention of a cluster.

    Attributes:
        document: The id of the document that has it.
        start: Where its words begin in that document's text.
        end: Where they end.
        text: The words.
        score: How sure the model is that they are a mention at all, from 0 to 1.
    """

    document: str
    start: int
    end: int
    text: str
    score: float | None


@dataclass(eq=False)
class Cluster:
    """One event or entity, with all its mentions. `len(cluster)` counts them.

    What is unknown, or does not apply to its kind, is `None` or empty.

    Attributes:
        id: Such as `"v3"` for an event, or `"e1"` for an entity.
        kind: `"event"` or `"entity"`.
        label: Its usual full name, or else its commonest wording.
        mentions: Each has `document`, `start`, `end`, `text` and `score`.
        participants: The entities that take part in an event.
        place: The entity that says where an event happened.
        time: The entity that says when, such as "Monday".
        type: An entity's: `person`, `organization`, `place`, `time`, `amount` or `other`.
        names: An entity's names, the commonest first.
        date: When an event happened, as `2019`, `2019-04` or `2019-04-02`. It is the most exact
            date that no mention contradicts.
        status: An event's, as most of its mentions have it: `stated`, `negated` or `possible`.
        sources: The ids of its documents, with each copy replaced by its original.
        reported: The earliest day on which one of its documents was published.
        roles: An event's entities, as pairs of a role and a cluster. The roles are `arg0` (who
            acts), `arg1` (what is acted on), `arg2` (to or from whom), `location`, `time`,
            `amount`, and `participant` for one whose role the mentions disagree on.
        example: The mention that shows it best.
        amount: The entity that says how much, such as "$5 million".
        known_id: An entity's id in your list of names.
        source: The `document`, `outlet`, `title`, `date` and `url` of the example's article.
        source_count: How many outlets report it. An article of unknown outlet counts as one.
        opinion: True if only opinion pieces mention it.
    """

    id: str
    kind: str
    label: str
    mentions: list[Occurrence] = field(default_factory=list)
    participants: list["Cluster"] = field(default_factory=list)
    place: "Cluster | None" = None
    time: "Cluster | None" = None
    type: str | None = None
    names: list[str] = field(default_factory=list)
    date: str | None = None
    status: str | None = None
    sources: list[str] = field(default_factory=list)
    reported: str | None = None
    roles: list[tuple[str, "Cluster"]] = field(default_factory=list)
    example: Occurrence | None = None
    amount: "Cluster | None" = None
    known_id: str | None = None
    source: Source | None = None
    source_count: int = 0
    opinion: bool = False
    _text: str = ""  # of the example's document

    @property
    def documents(self) -> list[str]:
        """The ids of the documents that mention it."""
        return list(dict.fromkeys(mention.document for mention in self.mentions))

    @property
    def sentence(self) -> str:
        """The sentence that holds `example`."""
        return sentence_of(self._text, self.example) if self.example else ""

    def __len__(self) -> int:
        return len(self.mentions)

    def __repr__(self) -> str:
        sizes = f"mentions={len(self)}, documents={len(self.documents)}"
        return f"Cluster({self.id}, {self.label!r}, {sizes})"


def clusters_of(documents: Iterable[Document]) -> list[Cluster]:
    """Those in the most documents first."""
    members: dict[str, list[Member]] = defaultdict(list)
    copied, sources = {}, {}
    for document in documents:
        copied[document.id] = text_field(document, "duplicate_of")
        sources[document.id] = source_of(document)
        for m in document.mentions or ():
            members[cluster_id(document, m)].append((document, m))
    original = originals(copied)
    clusters = {id_: _cluster(id_, found) for id_, found in members.items()}
    for id_, cluster in clusters.items():
        ids = cluster.documents
        cluster.sources = list(dict.fromkeys(original[document] for document in ids))
        cluster.source_count = count_sources(sources[document] for document in cluster.sources)
        cluster.reported = min(filter(None, (sources[d].date for d in ids)), default=None)
        cluster.opinion = all(is_opinion(document) for document, _ in members[id_])
        voters = _voters(members[id_], original)
        if cluster.kind == ENTITY:
            _describe_entity(cluster, [m for _, m in members[id_]])
        else:
            _describe_event(cluster, [m for _, m in voters], clusters)
        document, mention = _best_example(cluster, voters)
        cluster.example, cluster.source = _occurrence(document, mention), sources[document.id]
        cluster._text = document.text
    return sorted(clusters.values(), key=lambda c: (-len(c.documents), -len(c), c.label, c.id))


def sentence_of(text: str, mention: Mention | Occurrence) -> str:
    start, end = sentence_range(text, mention.start, mention.end)
    return " ".join(text[start:end].split())


def agreed_date(dates: Iterable[str]) -> str | None:
    """The most exact date that none of these contradicts."""
    dates, agreed = set(dates), None
    for length in (4, 7, 10):  # year, month, day
        stated = {date[:length] for date in dates if len(date) >= length}
        if len(stated) != 1:
            break
        [agreed] = stated
    return agreed


def _voters(members: list[Member], original: Mapping[str, str]) -> list[Member]:
    """Opinion has no vote beside news, and a copy has none beside its original."""
    news = [(d, m) for d, m in members if not is_opinion(d)] or members
    present = {document.id for document, _ in news}
    copies = {id_ for id_ in present if original[id_] != id_ and original[id_] in present}
    return [(d, m) for d, m in news if d.id not in copies] or news


def _occurrence(document: Document, m: Mention) -> Occurrence:
    return Occurrence(document.id, m.start, m.end, document.text[m.start : m.end], m.score)


def _cluster(id_: str, members: list[Member]) -> Cluster:
    mentions, first = [_occurrence(*member) for member in members], members[0][1]
    return Cluster(
        id_, first.kind, text_field(first, "cluster_label") or mentions[0].text, mentions
    )


def _values(mentions: list[Mention], name: str) -> list[str]:
    return [value for m in mentions if (value := text_field(m, name))]


def _describe_entity(entity: Cluster, mentions: list[Mention]) -> None:
    entity.type, entity.known_id = (
        max(sorted(set(values)), key=values.count, default=None)
        for values in (_values(mentions, "type"), _values(mentions, "known_id"))
    )
    if names := [" ".join(name.split()) for name in _values(mentions, "name")]:
        counts = Counter(names)
        entity.names = sorted(counts, key=lambda name: (-counts[name], -len(name), name))


def _describe_event(
    event: Cluster, mentions: list[Mention], clusters: Mapping[str, Cluster]
) -> None:
    firm = [m for m in mentions if not is_weak(m)]
    event.date = agreed_date(_values(firm or mentions, "date"))
    if statuses := _values(mentions, "status"):
        event.status = max(STATUSES, key=statuses.count)
    if not (filling := [m for m in mentions if fillers_of(m)]):
        return
    # Who only plans it, or denies it, did not do it.
    alike = [m for m in filling if text_field(m, "status") == event.status]
    filled = [*map(fillers_of, alike or filling)]

    def majority(ballots: list[list[str]]) -> list[Cluster]:
        """The entities on more than half of the ballots."""
        votes = Counter(id_ for ballot in ballots for id_ in dict.fromkeys(ballot))
        won = (id_ for id_, count in votes.items() if 2 * count > len(ballots))
        return [clusters[id_] for id_ in won if id_ in clusters and clusters[id_].kind == ENTITY]

    roles = [
        (role, entity)
        for role in ALL_ROLES
        if (ballots := [f[role] for f in filled if role in f])
        for entity in majority(ballots)
    ]
    actors = [entity for role, entity in roles if role in ARGUMENTS]
    # "A met B" and "B met A" disagree on the roles, but not on who took part.
    ballots = [ids for f in filled if (ids := [i for role in ARGUMENTS for i in f.get(role, ())])]
    others = [entity for entity in majority(ballots) if entity not in actors]
    event.participants = list(dict.fromkeys(actors + others))
    event.place, event.time, event.amount = map(dict(roles[::-1]).get, _CIRCUMSTANCES)
    event.roles = [*roles, *(("participant", entity) for entity in others)]


def _best_example(cluster: Cluster, members: list[Member]) -> Member:
    """The first of the mentions that bear out most of what is said of the cluster."""

    def bears_out_date(document: Document, m: Mention) -> bool:
        """An event without a date is shown with the day of its first report."""
        if cluster.date:
            return (text_field(m, "date") or "").startswith(cluster.date)
        return cluster.kind == ENTITY or text_field(document, "document_date") == cluster.reported

    def merit(member: Member) -> tuple[int, ...]:
        document, m = member
        return (
            bears_out_date(document, m),
            text_field(m, "status") == cluster.status,
            not is_weak(m),
            sum(fills(m, entity.id) for _, entity in cluster.roles),
            document.text[m.start : m.end] == cluster.label,
        )

    return max(members, key=merit) if len(members) > 1 else members[0]
