"""Merges and splits clusters, and records each correction with the rules that make it hold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from crosscoref.collection import events, history
from crosscoref.collection.database import CLUSTERS
from crosscoref.collection.hashes import hashed, key
from crosscoref.collection.ledger import Ledger
from crosscoref.collection.mentions import phrasings
from crosscoref.collection.rules import (
    CLAIM,
    CUE,
    PIN,
    RELEASE,
    RIVAL,
    Rules,
    keys_of,
    local_keys,
    pinned_words,
    with_pronouns,
)
from crosscoref.documents.search import spellings, words
from crosscoref.documents.types import EVENT
from crosscoref.errors import CrosscorefError
from crosscoref.linking.naming import Profile, profile_of
from crosscoref.reading.found import Found


def merge(ledger: Ledger, clusters: list[int]) -> int:
    members = [*map(ledger.mentions_of, clusters)]
    kind, *other_kinds = {mentions[0].kind for mentions in members}
    if other_kinds:
        raise CrosscorefError("an event and an entity cannot be merged")
    if len(entries := sorted({*filter(None, map(ledger.entry, clusters))})) > 1:
        raise CrosscorefError(f"your list has these apart, as {' and '.join(entries)}")
    ledger.reshape([kept := ledger.unite(clusters)])
    everything, standing = ledger.mentions_of(kept), Rules(ledger)
    if kind == EVENT:
        rules = [(CUE, kept, cue) for cue in events.cues_of(ledger, everything)]
    else:
        parts = (part for mentions in members for part in ledger.by_story(mentions).values())
        rules = [(PIN, kept, pin) for part in parts for pin in _pins(profile_of(part))]
    # The later correction wins, so no earlier split may take what was just merged.
    for strays in standing.strays(kept, everything).values():
        rules += [(CLAIM, kept, k) for keys in standing.keys(strays).values() for k in keys]
    undoing: Any = {
        "keys": [[*{k for m in mentions for k in history.telling_keys(m)}] for mentions in members],
        "spans": [[m.document, m.start, m.end, m.cluster] for found in members for m in found],
    }
    history.record(ledger, "merge", CLUSTERS, clusters, kept, rules=rules, **undoing)
    return kept


def split(ledger: Ledger, cluster: int, wordings: Sequence[str], ids: Sequence[str]) -> int:
    """Moves the mentions with these wordings, in these documents, to a new cluster."""
    mentions, standing = ledger.mentions_of(cluster), Rules(ledger)
    going = _chosen(ledger, mentions, wordings, ids)
    if len(with_pronouns(going, mentions)) == len(mentions):
        raise CrosscorefError("those are all of its mentions, so nothing would stay in it")
    new, gone = ledger.new_cluster(going[0].kind), set(going)
    staying = [mention for mention in mentions if mention not in gone]
    # "The firm" and "it" may mean either side, so names alone are claimed where there are any.
    telling = [m for m in staying if m.name] or [m for m in staying if not m.is_pronoun]
    spelt = (t for m in going for t in phrasings(m) if any(_is_same(t, w) for w in wordings))
    named = [*dict.fromkeys(map(key, spelt))]

    rules = [(RIVAL, new, rival) for rival in (*standing.rivals[cluster], cluster)]
    released = {k for keys in local_keys(ledger, going).values() for k in keys}
    if ids:  # they are namesakes, so neither may take the other's wordings
        shared = {k for m in going for k in keys_of(m) if cluster in standing.claimants[k]}
        taken, kept = released | shared, [*local_keys(ledger, telling).values()]
    else:
        taken, kept = {*named, *(keys_of(m)[0] for m in going)}, [*map(keys_of, telling)]
        released |= taken
        pins = {hashed(pinned_words(m.name, m.type)) for m in going if m.name}
        rules += [(PIN, new, pin) for pin in pins if standing.pins.get(pin) == cluster]
    rules += [(RELEASE, cluster, k) for k in released if cluster in standing.claimants[k]]
    rules += [(CLAIM, new, k) for k in taken] + [(CLAIM, cluster, k) for keys in kept for k in keys]

    ledger.move(with_pronouns(going, mentions), new)
    listing: Any = {"wordings": named, "documents": [hashed([id_]) for id_ in ids]}
    history.record(ledger, "split", CLUSTERS, [cluster], new, rules=rules, **listing)
    return new


def _chosen(
    ledger: Ledger, mentions: list[Found], wordings: Sequence[str], ids: Sequence[str]
) -> list[Found]:
    """The mentions that a split names. A document's copies go with it."""
    documents = ledger.documents_of(mentions)
    numbers = {row["id"]: number for number, row in documents.items()}
    for id_ in (id_ for id_ in ids if id_ not in numbers):
        present = _commonest(documents[mention.document]["id"] for mention in mentions)
        raise CrosscorefError(f"it has no mention in {id_!r}; it has {present}")
    if named := {numbers[id_] for id_ in ids}:
        mentions = [m for m in mentions if named & {m.document, documents[m.document]["original"]}]
    for wording in wordings:
        if not any(_goes_by(mention, wording) for mention in mentions):
            present = _commonest(mention.wording for mention in mentions)
            raise CrosscorefError(f"it has no mention {wording!r}; it has {present}")
    return [m for m in mentions if not wordings or any(_goes_by(m, w) for w in wordings)]


def _pins(profile: Profile) -> Iterable[int]:
    """The hashes of the names to pin. A bare surname is left out if there is a full name."""
    names = {pinned_words(text, profile.type) for text in profile.names}
    full = {name for name in names if len(name) > 1}
    return map(hashed, full if full and profile.type == "person" else names)


def _is_same(text: str, typed: str) -> bool:
    return key(text) == key(typed) or words(typed) in spellings([text]) - {()}


def _goes_by(mention: Found, wording: str) -> bool:
    return any(_is_same(text, wording) for text in phrasings(mention))


def _commonest(texts: Iterable[str]) -> str:
    return ", ".join(repr(text) for text, _ in Counter(texts).most_common(8))
