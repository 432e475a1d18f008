"""Writes what was found into the user's documents. Only here do our fields meet theirs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from crosscoref.documents.types import EVENT, Document, Mention
from crosscoref.linking.naming import Identity
from crosscoref.reading.found import Found

_TYPE_NAMES = {"location": "place", "": "other"}


def with_mentions(
    document: Document, found: Sequence[Found], identity: Callable[[int], Identity]
) -> Document:
    """The document with its `found` mentions. `identity` describes a cluster, given its number."""
    ids = {mention.number: identity(mention.cluster).id for mention in found}
    ours = {(m.start, m.end, m.kind): _mention(m, identity(m.cluster), ids) for m in found}
    if document.mentions is None:
        return replace(document, mentions=sorted(ours.values(), key=lambda m: (m.start, m.end)))
    pairs = ((given, ours.get((given.start, given.end, given.kind))) for given in document.mentions)
    return replace(document, mentions=[_with_given_fields(g, m) for g, m in pairs if m])


def _mention(found: Found, identity: Identity, ids: dict[int, str]) -> Mention:
    """A mention as the output has it. `ids` gives each mention's cluster id, by its number."""
    fields: dict[str, Any] = {"cluster_label": identity.label}
    if found.kind == EVENT:
        fillers = defaultdict[str, list[str]](list)
        for role, number in found.roles:
            if number in ids and ids[number] not in fillers[role]:
                fillers[role].append(ids[number])
        fields["roles"] = {role: first for role, (first, *_) in fillers.items()}
        if more := {role: rest for role, (_, *rest) in fillers.items() if rest}:
            fields["more_roles"] = more
        fields["status"] = found.status or "stated"
        if found.date:
            fields["date"] = found.date
    else:
        fields["type"] = _TYPE_NAMES.get(identity.type, identity.type)
        if found.name and found.name.lower() in found.wording.lower():
            fields["name"] = found.name
        if identity.known_id:
            fields["known_id"] = identity.known_id
    if identity.link is not None:
        fields["link_score"] = round(identity.link if found.link is None else found.link, 3)
    return Mention(found.start, found.end, found.kind, identity.id, found.score, fields)


def _with_given_fields(given: Mention, ours: Mention) -> Mention:
    """Adds the user's fields to our mention, except those about an earlier run's clusters."""
    stale = {"more_roles"} if isinstance(given.extra.get("more_roles"), dict) else set()
    if "cluster_label" in given.extra:  # it comes from an output
        stale |= {"roles", "link_score", "known_id"}
    stale |= ours.extra.keys() & {"cluster_label", "roles"}
    kept = {name: value for name, value in given.extra.items() if name not in stale}
    score = ours.score if given.score is None else given.score
    return replace(ours, score=score, extra=ours.extra | kept)
