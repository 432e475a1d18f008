"""Makes the user's merge of events hold through later additions, though events have no names.

A new event joins a merged one if it has one of its wordings, is in one of its stories or shares a
named participant, and neither its date nor its participants say that it is another.
"""

from collections import defaultdict
from typing import NamedTuple

from crosscoref.collection.database import AMONG
from crosscoref.collection.hashes import key, stem_key
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.rules import Rules
from crosscoref.reading.found import Found

# The names of a role's filler, where a pronoun or "the firm" stands for the names of its cluster.
_NAMES = """SELECT named.name, label FROM spans filler JOIN spans named USING (document, cluster)
    JOIN clusters ON clusters.number = cluster
    WHERE document = ? AND filler.number = ? AND named.name != ''"""


class _Event(NamedTuple):
    participants: dict[str, set[int]]  # by role: the keys of their names
    dates: set[str]
    stories: set[int]

    @property
    def names(self) -> set[int]:
        return set().union(*self.participants.values())


def cues_of(ledger: Ledger, mentions: list[Found]) -> set[int]:
    return _wordings(mentions) | _event(ledger, mentions).names


def hold_merges(ledger: Ledger) -> None:
    """Unites each new event with a merged one that it repeats."""
    cues = Rules(ledger).cues
    new = f"SELECT number FROM clusters WHERE number {AMONG} AND kind = 'event' AND label ISNULL"
    for cluster in ledger.db.column(new, ledger.clusters - cues.keys()) if cues else ():
        mentions = ledger.mentions_of(cluster)
        for merged in sorted(merged for merged in cues if cues[merged] & _wordings(mentions)):
            event, earlier = _event(ledger, mentions), _event(ledger, ledger.mentions_of(merged))
            if _is_same(event, earlier, earlier.names | cues[merged]):
                ledger.unite([merged, cluster])
                break


def _is_same(event: _Event, merged: _Event, merged_names: set[int]) -> bool:
    days_agree = [a.startswith(b) or b.startswith(a) for a in event.dates for b in merged.dates]
    roles = event.participants.keys() & merged.participants.keys()
    has_others = any(event.participants[role].isdisjoint(merged_names) for role in roles)
    is_near = event.stories & merged.stories or event.names & merged_names
    return bool(is_near) and not has_others and (any(days_agree) or not days_agree)


def _wordings(mentions: list[Found]) -> set[int]:
    return {stem_key(mention.text) for mention in mentions if not mention.is_pronoun}


def _event(ledger: Ledger, mentions: list[Found]) -> _Event:
    participants = defaultdict[str, set[int]](set)
    for mention in mentions:
        for role, filler in (pair for pair in mention.roles if pair[0] in ("arg0", "arg1")):
            for names in ledger.db.run(_NAMES, mention.document, filler):
                participants[role].update(map(key, filter(None, names)))
    return _Event(participants, {m.date for m in mentions if m.date}, {*ledger.by_story(mentions)})
