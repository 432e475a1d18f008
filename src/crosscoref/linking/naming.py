"""What each cluster is called, and the documents that go out with their clustered mentions."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from crosscoref.documents.types import ENTITY, EVENT, ROLES, Document, Mention
from crosscoref.reading.found import Found

PREFIX = {EVENT: "v", ENTITY: "e"}
TYPE_NAMES = {"location": "place", "": "other"}
_STRAY = 0.1  # a name with less than this share of its cluster's wordings does not speak for it
Key = tuple[str, int]  # a cluster's kind, and its number in its story


@dataclass(frozen=True)
class Profile:
    """What the mentions of a cluster, in one story, say of it."""

    size: int
    wording: str  # the commonest, preferring nouns to pronouns
    names: Counter[str]  # empty if they are strays. Of an event: its occasions, with their date
    types: Counter[str]

    @property
    def type(self) -> str:
        return _commonest(self.types)


class Identity(NamedTuple):
    id: str
    label: str
    type: str
    link: float | None = None  # how surely its story's cluster belongs with other stories'
    known_id: str | None = None


def profiles(found: Iterable[Found], *, linked: bool) -> dict[Key, Profile]:
    """Largest first. `linked` says that the model has a linker."""
    clusters = defaultdict(list)
    for mention in found:
        clusters[mention.kind, mention.cluster].append(mention)
    ranked = sorted(clusters.items(), key=lambda item: -len(item[1]))
    return {key: _profile(members, linked) for key, members in ranked}


def _profile(members: list[Found], linked: bool) -> Profile:
    names, counts = (
        Counter(m.name for m in members if m.name),
        Counter(m.wording.lower() for m in members),
    )
    if linked and names.total() < _STRAY * sum(member.rank > 0 for member in members):
        names.clear()
    main, event = _commonest(names), members[0].kind == EVENT
    if event:
        day = _commonest(Counter(m.date for m in members if len(m.date) > 4))
        names = Counter(f"{m.occasion}@{day}" for m in members if m.occasion and day)
    elif names:  # one article's many uses of a name count once
        names = Counter(name for _, name in {(m.document, m.name) for m in members if m.name})

    def merit(m: Found) -> tuple[object, ...]:
        rank = m.rank if m.kind == ENTITY else min(m.rank, 1)
        return (
            event or m.name == main,
            rank,
            counts[m.wording.lower()],
            -abs(len(m.wording) - 15),
            m.wording,
        )

    types = Counter(EVENT if event else m.type for m in members if linked or m.type)
    return Profile(len(members), max(members, key=merit).wording, names, types)


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=lambda text: (counts[text], len(text), text), default="")


def filler_finder(mentions: Sequence[Found]) -> Callable[[int, int], int | None]:
    """Among one document's: from an event's place and an entity, to its nearest mention's place."""
    places = defaultdict(list)
    for place, m in enumerate(mentions):
        places[m.kind, m.cluster].append(place)

    def nearest(event: int, cluster: int) -> int | None:
        after = bisect(own := places[ENTITY, cluster], event)
        return min(own[max(after - 1, 0) : after + 1], key=lambda n: abs(n - event), default=None)

    return nearest


def finish(
    document: Document, found: Iterable[Found], identities: Mapping[Key, Identity]
) -> Document:
    mentions = sorted((_mention(m, identities) for m in found), key=lambda m: (m.start, m.end))
    if document.mentions is None:
        return replace(document, mentions=mentions)
    by_span = {(m.start, m.end, m.kind): m for m in mentions}

    def as_given(given: Mention) -> Mention:
        """In the user's order, and with the user's own fields, which only these two displace."""
        m = by_span[given.start, given.end, given.kind]
        ours = {name: m.extra[name] for name in ("cluster_label", "roles") if name in m.extra}
        score = m.score if given.score is None else given.score
        return replace(m, score=score, extra=m.extra | _still_true(given) | ours)

    return replace(document, mentions=[*map(as_given, document.mentions)])


def _still_true(given: Mention) -> dict[str, Any]:
    """A given mention's fields, without those that speak of an earlier run's clusters."""
    stale = {"more_roles"} if isinstance(given.extra.get("more_roles"), dict) else set()
    if "cluster_label" in given.extra:  # it comes from an output
        stale |= {"roles", "link_score", "known_id"}
    return {name: value for name, value in given.extra.items() if name not in stale}


def _mention(m: Found, identities: Mapping[Key, Identity]) -> Mention:
    identity = identities[m.kind, m.cluster]
    extra: dict[str, Any] = {"cluster_label": identity.label}
    if m.kind == EVENT:
        fillers = ((role, n) for role, n in zip(ROLES, m.roles, strict=True) if n >= 0)
        ids = defaultdict(list)
        for role, id_ in dict.fromkeys(
            (r, identities[ENTITY, n].id) for r, n in (*fillers, *m.more)
        ):
            ids[role].append(id_)
        extra["roles"] = {role: own[0] for role, own in ids.items()}
        if more := {role: own[1:] for role, own in ids.items() if own[1:]}:
            extra["more_roles"] = more
        extra |= {"status": m.status or "stated"} | ({"date": m.date} if m.date else {})
    else:
        extra["type"] = TYPE_NAMES.get(identity.type, identity.type)
        extra |= {"name": m.name} if m.name and m.name.lower() in m.wording.lower() else {}
        extra |= {"known_id": identity.known_id} if identity.known_id else {}
    if (link := identity.link if m.link is None else m.link) is not None:
        extra["link_score"] = round(link, 3)
    return Mention(m.start, m.end, m.kind, identity.id, m.score, extra)
