"""Gathers the mentions of resolved documents into clusters, and describes each cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import multimode
from typing import NamedTuple

from crosscoref.documents.fields import (
    cluster_id,
    fills,
    is_opinion,
    is_weak,
    originals_of,
    text_field,
)
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.types import ARGUMENTS, ENTITY, Document, Mention
from crosscoref.documents.votes import field_values, voted_date, voted_roles, voted_status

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
    """All their clusters, those in the most documents first."""
    documents = list(documents)
    members, original = members_of(documents), originals_of(documents)
    sources = {document.id: source_of(document) for document in documents}
    clusters = {id_: _new_cluster(id_, found) for id_, found in members.items()}
    entities = {id_: cluster for id_, cluster in clusters.items() if cluster.kind == ENTITY}
    for id_, cluster in clusters.items():
        mentioning = cluster.documents
        cluster.sources = list(dict.fromkeys(original[document] for document in mentioning))
        cluster.source_count = count_sources(sources[document] for document in cluster.sources)
        cluster.reported = min(filter(None, (sources[d].date for d in mentioning)), default=None)
        cluster.opinion = all(is_opinion(document) for document, _ in members[id_])
        voters = _voters(members[id_], original)
        if cluster.kind == ENTITY:
            _describe_entity(cluster, [mention for _, mention in members[id_]])
        else:
            _describe_event(cluster, [mention for _, mention in voters], entities)
        document, mention = _best_example(cluster, voters)
        cluster.example, cluster.source = _occurrence(document, mention), sources[document.id]
        cluster._text = document.text
    return sorted(clusters.values(), key=lambda c: (-len(c.documents), -len(c), c.label, c.id))


def members_of(documents: Iterable[Document]) -> dict[str, list[Member]]:
    """By cluster id, each mention with its document."""
    members = defaultdict(list)
    for document in documents:
        for mention in document.mentions or ():
            members[cluster_id(document, mention)].append((document, mention))
    return members


def is_example(member: Member, cluster: Cluster) -> bool:
    return _occurrence(*member) == cluster.example


def sentence_of(text: str, mention: Mention | Occurrence) -> str:
    start, end = sentence_range(text, mention.start, mention.end)
    return " ".join(text[start:end].split())


def _voters(members: list[Member], original: Mapping[str, str]) -> list[Member]:
    """The mentions that decide an event's date, status and roles, and a cluster's example.

    Opinion is left out if there is news, and a copy if its original is there too.
    """
    news = [member for member in members if not is_opinion(member[0])] or members
    present = {document.id for document, _ in news}
    copies = {id_ for id_ in present if original[id_] != id_ and original[id_] in present}
    return [member for member in news if member[0].id not in copies] or news


def _occurrence(document: Document, mention: Mention) -> Occurrence:
    words = document.text[mention.start : mention.end]
    return Occurrence(document.id, mention.start, mention.end, words, mention.score)


def _new_cluster(id_: str, members: list[Member]) -> Cluster:
    mentions, first = [_occurrence(*member) for member in members], members[0][1]
    label = text_field(first, "cluster_label") or mentions[0].text
    return Cluster(id_, first.kind, label, mentions)


def _describe_entity(entity: Cluster, mentions: list[Mention]) -> None:
    entity.type = min(multimode(field_values(mentions, "type")), default=None)
    entity.known_id = min(multimode(field_values(mentions, "known_id")), default=None)
    uses = Counter(" ".join(name.split()) for name in field_values(mentions, "name"))
    entity.names = sorted(uses, key=lambda name: (-uses[name], -len(name), name))


def _describe_event(event: Cluster, mentions: list[Mention], entities: dict[str, Cluster]) -> None:
    event.date, event.status = voted_date(mentions), voted_status(mentions)
    roles = voted_roles(mentions, event.status, entities)
    event.roles = [(role, entities[id_]) for role, id_ in roles]
    taking_part = (entity for role, entity in event.roles if role in (*ARGUMENTS, "participant"))
    event.participants = list(dict.fromkeys(taking_part))
    first_in_role = dict(reversed(event.roles))
    event.place, event.time, event.amount = map(first_in_role.get, ("location", "time", "amount"))


def _best_example(cluster: Cluster, members: list[Member]) -> Member:
    """The mention that bears out the most of the cluster's date, status, roles and label."""

    def bears_out_date(document: Document, mention: Mention) -> bool:
        if cluster.date:
            return (text_field(mention, "date") or "").startswith(cluster.date)
        # An event without a date is shown with the day of its first report.
        return cluster.kind == ENTITY or text_field(document, "document_date") == cluster.reported

    def merit(member: Member) -> tuple[int, ...]:
        document, mention = member
        return (
            bears_out_date(document, mention),
            text_field(mention, "status") == cluster.status,
            not is_weak(mention),
            sum(fills(mention, entity.id) for _, entity in cluster.roles),
            document.text[mention.start : mention.end] == cluster.label,
        )

    return max(members, key=merit) if len(members) > 1 else members[0]
