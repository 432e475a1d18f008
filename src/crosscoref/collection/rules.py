"""Loads the rules that make merges and splits of clusters hold through later additions.

- A merge *pins* its clusters' names to the result: a later cluster of such a name joins it.
- A merge of events keeps their words and participants as *cues*, which events.py follows.
- A split makes two *rivals*, which never unite. Each *claims* its wordings, and the old cluster
  *releases* those that left. A mention that lands in one, but is claimed by the other, moves over.
  Where the wordings of both meet in a third cluster, the less frequent go to their claimant.
- A split by documents claims a wording within one document only.

A rule is never changed, and ends when its correction is undone. It holds a hash of the name or
wording, called a key, since it outlives a removed text.
"""

from collections import defaultdict
from collections.abc import Container, Sequence

from crosscoref.collection.hashes import hashed, key
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import phrasings
from crosscoref.documents.types import EVENT
from crosscoref.lexicon.lists import packaged
from crosscoref.linking.naming import Profile
from crosscoref.reading.found import Found
from crosscoref.reading.names import Words, read_name, usual_name

PIN, CUE, RIVAL, CLAIM, RELEASE = "pin", "cue", "rival", "claim", "release"
Rule = tuple[str, int, int]  # its kind, a cluster, and a key or the rival
_PINNED = packaged("pins")  # a pin is the hash of a name, so its reading must never change


class Rules:
    """The rules in force, with each cluster under its present number."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.subjects, self.pins = ledger, set[int](), dict[int, int]()
        self.rivals, self.cues = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
        self.claimants = defaultdict[int, set[int]](set)  # by key; the two above are by cluster
        for kind, cluster, value in ledger.db.run(
            "SELECT kind, cluster, key FROM rules"
        ).fetchall():
            self.subjects.add(cluster := ledger.present(cluster))
            if kind == PIN:
                self.pins[value] = cluster
            elif kind == CUE:
                self.cues[cluster].add(value)
            elif kind == CLAIM:
                self.claimants[value].add(cluster)
            elif kind == RELEASE:
                self.claimants[value].discard(cluster)
            elif (rival := ledger.present(value)) != cluster:
                self.rivals[cluster].add(rival)
                self.rivals[rival].add(cluster)
                self.subjects.add(rival)

    def pin_of(self, profile: Profile) -> int | None:
        """The merged cluster that has this one's usual name."""
        if not (self.pins and profile.names) or profile.type == EVENT:
            return None
        name = usual_name(profile.names, profile.type, _PINNED)
        return self.pins.get(hashed(pinned_words(name, profile.type)))

    def strays(self, cluster: int, mentions: Sequence[Found]) -> dict[int, list[Found]]:
        """The mentions that splits take from a cluster, by where they belong."""
        keys = self.keys(mentions)

        def claimed(among: Container[int]) -> dict[int, list[Found]]:
            found = defaultdict(list)
            for mention in mentions:
                for claimants in (self.claimants.get(k, ()) for k in keys[mention]):
                    if owners := [claimant for claimant in claimants if claimant in among]:
                        found[cluster if cluster in owners else max(owners)].append(mention)
                        break
            return found

        takers = {cluster, *self.rivals[cluster]}
        present = {c for m in mentions for k in keys[m] for c in self.claimants.get(k, ())}
        for older, newer in ((a, b) for a in present for b in self.rivals[a] & present if a < b):
            if len(met := claimed((older, newer))) == 2:
                fewer = newer if len(met[newer]) <= len(met[older]) else older
                if self._reaches(fewer, met[fewer]):
                    takers.add(fewer)
        return {taker: strays for taker, strays in claimed(takers).items() if taker != cluster}

    def keys(self, mentions: Sequence[Found]) -> dict[Found, list[int]]:
        """The keys of each mention's wordings: first within its own document, and then anywhere."""
        return {m: local + keys_of(m) for m, local in local_keys(self.ledger, mentions).items()}

    def _reaches(self, cluster: int, mentions: list[Found]) -> bool:
        """Whether a cluster may claim these: names anywhere, other words only in its stories."""
        ledger = self.ledger
        if ledger.db.one("SELECT kind FROM clusters WHERE number = ?", cluster) != mentions[0].kind:
            return False
        stories, here = ledger.by_story(ledger.mentions_of(cluster)), ledger.by_story(mentions)
        return any(m.name for m in mentions) or not stories or not stories.keys().isdisjoint(here)


def hold_splits(ledger: Ledger) -> None:
    """Moves the mentions of changed clusters to the rivals that claim them."""
    rules = Rules(ledger)
    for cluster in sorted(ledger.clusters) if rules.rivals else ():
        mentions = ledger.mentions_of(cluster)
        for rival, strays in sorted(rules.strays(cluster, mentions).items()):
            keys = rules.keys(with_pronouns(strays, mentions))
            unclaimed = [m for m in keys if all(cluster not in rules.claimants[k] for k in keys[m])]
            ledger.move([*dict.fromkeys([*strays, *unclaimed])], rival)


def with_pronouns(going: Sequence[Found], mentions: Sequence[Found]) -> list[Found]:
    """The `going` mentions, and the pronouns of each chain whose other mentions all go."""
    gone = set(going)
    chains = {(m.document, m.chain) for m in going if not m.is_pronoun}
    chains -= {(m.document, m.chain) for m in mentions if not m.is_pronoun and m not in gone}
    return [m for m in mentions if m in gone or (m.document, m.chain) in chains]


def keys_of(mention: Found) -> list[int]:
    return [*map(key, phrasings(mention))]


def local_keys(ledger: Ledger, mentions: Sequence[Found]) -> dict[Found, list[int]]:
    """The keys of each mention's wordings within its own document."""
    documents = ledger.documents_of(mentions)
    return {
        m: [hashed([documents[m.document]["id"], str(k)]) for k in keys_of(m)] for m in mentions
    }


def pinned_words(name: str, type_: str) -> Words:
    return read_name(name, type_, _PINNED).words
