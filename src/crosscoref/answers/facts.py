"""Chooses the rows of the table of facts.

A row must say something when it is read alone, and its sentence must bear it out.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from crosscoref.answers.certainty import Checks
from crosscoref.answers.fillers import VAGUE, Filler, fillers_in_sentence
from crosscoref.answers.questions import by_date, is_saying
from crosscoref.chronology.developments import developments_of
from crosscoref.documents.clusters import Cluster, clusters_of, is_example, members_of
from crosscoref.documents.fields import is_opinion, is_weak, text_field
from crosscoref.documents.types import ARGUMENTS, EVENT, Document, Mention
from crosscoref.lexicon.words import lemmas_of

_LEAST_SCORE = 0.8  # of the event's mention
# Verbs that mean little without words that no role holds: "took the lead", "wanted to go".
_EMPTY_VERBS = frozenset(
    "acknowledge allow announce appear be become begin believe bring call cite claim come confirm "
    "consider continue deem describe do expect face feel find follow get give go happen have hear "
    "help hope include inform involve keep know lead let look make mean name need plan point put "
    "realize refer remain report say see seem show sound speak start take talk tell think try turn "
    "use view want warn work write".split()
)
# Verbs that need no object to say something.
_COMPLETE_VERBS = frozenset("abdicate defect escape quit resign retire surrender".split())
# After a verb, these show that it takes no object.
_NO_OBJECT = re.compile(r"[.;,]|\s+(?:on |last |yesterday|today|\w+day\b|in (?:\d{4}|[A-Z]))")


class Fact(NamedTuple):
    event: Cluster
    document: Document
    mention: Mention  # of the event, in the sentence that is quoted
    fillers: dict[str, list[Filler]]  # by role

    @property
    def wording(self) -> str:
        return " ".join(self.document.text[self.mention.start : self.mention.end].split())


def facts_of(documents: Sequence[Document]) -> Iterator[Fact]:
    """Yields the facts by date, at most one for each event."""
    clusters = {cluster.id: cluster for cluster in clusters_of(documents)}
    by_id = {document.id: document for document in documents}
    members = members_of(document for document in documents if not is_opinion(document))
    checks_of = cache(lambda id_: Checks(by_id[id_], clusters))
    newsworthy = {event for found in developments_of(documents) for event in found.events}

    def candidates(event: Cluster) -> Iterator[Fact]:
        """A possible row from its example first, and then from its other mentions."""
        ranked = sorted(members.get(event.id, ()), key=lambda member: not is_example(member, event))
        for document, mention in ranked:
            if _is_firm(event, document, mention):
                fillers = fillers_in_sentence(event, mention, checks_of(document.id))
                yield Fact(event, document, mention, fillers)

    events = (c for c in clusters.values() if c.kind == EVENT and c.roles and not is_saying(c))
    for event in by_date(events):
        for fact in candidates(event):
            if _says_something(fact, newsworthy=event.id in newsworthy):
                yield fact
                break


def _is_firm(event: Cluster, document: Document, mention: Mention) -> bool:
    """Whether the mention is surely this event's, and its words mean something."""
    if (mention.score or 1) < _LEAST_SCORE or is_weak(mention):
        return False
    words = document.text[mention.start : mention.end].lower().split()
    empty = any(word in VAGUE or lemmas_of(word) & _EMPTY_VERBS for word in words)
    return not empty and text_field(mention, "status") == event.status


def _says_something(fact: Fact, *, newsworthy: bool) -> bool:
    """Whether a row informs by itself: it has a name, and both parties of an event that has two.

    The name must be the actor's, unless several sources or the chronology tell the event.
    """
    event, fillers, wording = fact.event, fact.fillers, fact.wording
    parties = [filler for role in ARGUMENTS for filler in fillers.get(role, ())]
    corroborated = newsworthy or event.source_count > 1
    if not parties:  # then only a noun with a place will do: "flood", "Leeds"
        return newsworthy and "location" in fillers and not wording.endswith(("ed", "ing"))
    if len(set(parties)) < len(parties) or (event.status == "possible" and not corroborated):
        return False
    named = {role for role in ARGUMENTS if any(filler.exact for filler in fillers.get(role, ()))}
    if len(fillers.keys() & set(ARGUMENTS)) > 1:
        has_object = "arg1" in fillers or "amount" in fillers
        return has_object and (bool(named) if corroborated else "arg0" in named)
    if "arg0" in named:
        return bool(lemmas_of(wording) & _COMPLETE_VERBS)
    # What is left is a passive, as in "Helen Varga was arrested on Monday".
    nothing_follows = _NO_OBJECT.match(fact.document.text, fact.mention.end) is not None
    return "arg1" in named and wording.endswith("ed") and nothing_follows
