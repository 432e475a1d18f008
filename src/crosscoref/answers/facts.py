"""Chooses the events that make a row of the table of facts, and the fillers that the row shows.

A row must say something when it is read alone, and its sentence must bear it out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from crosscoref.answers.certainty import Checks
from crosscoref.answers.evidence import support
from crosscoref.answers.questions import by_date, is_saying
from crosscoref.chronology.developments import developments_of
from crosscoref.documents.clusters import ARGUMENTS, Cluster, clusters_of
from crosscoref.documents.fields import fillers_of, is_weak, text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.types import EVENT, Document, Mention
from crosscoref.lexicon.verbs import lemmas_of

ROLES_SHOWN = (*ARGUMENTS, "amount", "location")
_LEAST_SCORE = 0.8  # of the event's mention
_NAMED_TYPES = ("person", "organization", "place")
# Verbs that mean little without words that no role holds: "took the lead", "wanted to go".
_EMPTY_VERBS = frozenset(
    "acknowledge allow announce appear be become begin believe bring call cite claim come "
    "confirm consider continue deem describe do expect face feel find follow get give go happen "
    "have hear help hope include inform involve keep know lead let look make mean name need "
    "plan point put realize refer remain report see seem show sound speak start take talk think "
    "try turn use view want warn work write".split()
)
_WHOLE_ALONE = frozenset("abdicate defect escape quit resign retire surrender".split())
_VAGUE = frozenset(
    "i me my we us our you your he him his she her it its they them their who whom whose which "
    "that this these those one some many others lot thing things something anything nothing "
    "everything someone anyone everyone way kind part issue matter event incident".split()
)
# After a verb, these show that it takes no object.
_NO_OBJECT = re.compile(r"[.;,]|\s+(?:on |last |yesterday|today|\w+day\b|in (?:\d{4}|[A-Z]))")
# The words from a verb to the head of its object, and those after the head that prolong it.
_MODIFIERS = re.compile(
    r" (?:(?:an?|the) )?((?:(?!(?:of|to|for|in|on|at|by|with|that)\b)[\w$-]+ ){0,3})"
)
_GOES_ON = re.compile(r"['’]s|-| (?:of|to|that|who|which|for|as|about|into|with|is|was|were|had)\b")
_NEAR = re.compile(r"(?: [\w$.-]+){0,4} ")
_PASSIVE = re.compile(r" (?:is|are|was|were|ha[sd] been|have been|will be) ")


class Filler(NamedTuple):
    text: str
    exact: bool  # a name or an amount


class Fact(NamedTuple):
    event: Cluster
    document: Document  # that of its sentence
    fillers: dict[str, list[Filler]]  # by role


def facts_of(documents: Sequence[Document]) -> Iterator[Fact]:
    """By date."""
    clusters = {cluster.id: cluster for cluster in clusters_of(documents)}
    by_id, supporting = {document.id: document for document in documents}, support(documents)
    checks_of = cache(lambda id_: Checks(by_id[id_], clusters))
    newsworthy = {event for found in developments_of(documents) for event in found.events}
    for event in by_date(filter(_is_news, clusters.values())):
        document, mention = supporting(event, None)
        wording = document.text[mention.start : mention.end]
        padded = len(event.label.split()) > len(wording.split())  # as "day jump" for "jumped"
        if (mention.score or 1) < _LEAST_SCORE or is_weak(mention) or padded:
            continue
        fact = Fact(event, document, _fillers(event, mention, checks_of(document.id)))
        if _says_something(fact, mention, newsworthy=event.id in newsworthy):
            yield fact


def _is_news(cluster: Cluster) -> bool:
    if cluster.kind != EVENT or not cluster.roles or cluster.opinion or is_saying(cluster):
        return False
    return cluster.label.lower() not in _VAGUE and all(
        lemmas_of(word).isdisjoint(_EMPTY_VERBS) for word in cluster.label.split()
    )


def _says_something(fact: Fact, mention: Mention, *, newsworthy: bool) -> bool:
    """A row needs a name, and both parties of an event that has two."""
    event, fillers = fact.event, fact.fillers
    parties = [filler for role in ARGUMENTS for filler in fillers.get(role, ())]
    vouched = newsworthy or event.source_count > 1
    if not parties:  # a flood in a town
        return newsworthy and "location" in fillers and not event.label.endswith(("ed", "ing"))
    if len(set(parties)) < len(parties) or (event.status == "possible" and not vouched):
        return False
    exact = {role for role in ARGUMENTS if any(f.exact for f in fillers.get(role, ()))}
    if len(fillers.keys() & set(ARGUMENTS)) == 1:
        ends = _NO_OBJECT.match(fact.document.text, mention.end) and event.label.endswith("ed")
        whole = "arg0" in exact and not lemmas_of(event.label).isdisjoint(_WHOLE_ALONE)
        return whole or bool("arg1" in exact and ends)
    return ("arg1" in fillers or "amount" in fillers) and bool(
        exact if vouched else "arg0" in exact
    )


def _fillers(event: Cluster, mention: Mention, checks: Checks) -> dict[str, list[Filler]]:
    """Those on which the sentence and the event's other mentions agree. Empty if that leaves out
    who did it, or to whom."""
    start, end = sentence_range(checks.document.text, mention.start, mention.end)
    near = [m for m in checks.mentions if start <= m.start < end]
    near.sort(key=lambda m: abs(m.start - mention.start))
    agreed, found = {entity.id: entity for _, entity in event.roles}, defaultdict(list)
    for role, ids in fillers_of(mention).items():
        for id_ in ids if role in ROLES_SHOWN else ():
            written = next((m for m in near if m.cluster == id_), None)
            filler = _filler(written, agreed[id_], checks) if written and id_ in agreed else None
            if written and filler and role == "arg1":
                filler = _as_object(filler, checks.document.text, mention, written)
            if role == "arg0" and id_ in agreed and agreed[id_].type == "amount":
                return {}
            if filler and (filler.exact or role != "location"):
                found[role].append(filler)
            elif role in ("arg0", "arg1"):
                return {}
    # Beside an object, an amount is often that of something else in the sentence.
    if "arg2" not in found and "arg1" in found and found["arg1"] != found.get("amount"):
        found.pop("amount", None)
    return dict(found)


def _as_object(filler: Filler, text: str, verb: Mention, head: Mention) -> Filler | None:
    """A common noun needs its modifiers: "200 jobs". None if the object is more than this, as in
    "urged voters to stay"."""
    if head.start < verb.start:  # a passive, or "the card that she had drawn"
        return filler if filler.exact or _PASSIVE.fullmatch(text, head.end, verb.start) else None
    between, rest = _MODIFIERS.fullmatch(text, verb.end, head.start), _GOES_ON.match(text, head.end)
    if filler.exact:
        prolonged = rest and rest[0] in ("'s", "’s", "-")
        return filler if _NEAR.fullmatch(text, verb.end, head.start) and not prolonged else None
    return Filler(between[1] + filler.text, False) if between and not rest else None


def _filler(mention: Mention, entity: Cluster, checks: Checks) -> Filler | None:
    """The entity's label if the mention surely stands for it, and else the mention's own words."""
    text = " ".join(checks.document.text[mention.start : mention.end].split())
    if text_field(mention, "name"):
        sure = entity.known_id or checks.short_name_is_sure(mention)
        return Filler(entity.label if sure else text, entity.type in _NAMED_TYPES)
    if text.lower() in _VAGUE:
        personal = re.fullmatch(r"(?i)s?he|him|his|her|its?", text)
        sure = personal and entity.names and checks.pronoun_is_sure(mention)
        return Filler(entity.label, True) if sure else None
    return Filler(text, entity.type == "amount")
