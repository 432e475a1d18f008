"""The first pass's features: how alike two mentions are. All are symmetric in the two.

A model stores the names of those that it was trained on, so add new ones, but change none.
"""

from operator import methodcaller

import numpy as np

from crosscoref.reading.table import BUCKETS, weighted
from crosscoref.research.systems.pairs import Columns, Feature, Pairs
from crosscoref.research.systems.similarity.describe import PLACES, TRAITS


def _mentioned_in(pairs: Pairs, bag: str) -> Columns:
    """How much of one mention lies in a bag of the other: if it is named beside it, they differ."""
    tokens = pairs.table["bag/tokens"]
    return pairs.extremes((tokens.multiply(tokens) @ pairs.table[f"bag/{bag}"].sign().T).toarray())


def _rare_in_story(pairs: Pairs, *bags: str) -> Columns:
    """Cosines that discount the words which most of the story's sentences have."""
    first = np.unique(pairs.table["id/sentence"], return_index=True)[1]
    counts = np.bincount(pairs.table["bag/sentence words"][first].indices, minlength=BUCKETS)
    rarity = np.log((len(first) + 2) / (counts + 1))
    rows = (weighted(pairs.table[f"bag/{bag}"], rarity) for bag in bags)
    return [pairs.of((bag_rows @ bag_rows.T).toarray()) for bag_rows in rows]


FEATURES: dict[str, dict[str, Feature]] = {
    "context": {
        "head": lambda p: p.cosines("head"),
        "span": lambda p: p.cosines("span"),
        "window": lambda p: p.cosines("window"),
        "sentence": lambda p: p.cosines("sentence"),
        "whitened": lambda p: p.cosines("whitened"),
        "density": lambda p: p.each("density"),
    },
    "static": {
        "head and span": lambda p: p.cosines("static"),
    },
    "words": {
        "lemma": lambda p: p.same("lemma"),
        "text": lambda p: p.same("text"),
        "acronym": lambda p: p.same("initials"),
        "lemma frequency": lambda p: p.each("frequency", "rarity"),
        "characters": lambda p: p.overlap("characters") + p.overlap("head characters"),
        "tokens": lambda p: p.overlap("tokens") + p.containment("tokens"),
        "phrase": lambda p: p.overlap("phrase"),
        "phrase names": lambda p: p.agreement("phrase names"),
        "phrase numbers": lambda p: p.agreement("phrase numbers"),
        "weekday": lambda p: p.agreement("weekday"),
        "chain": lambda p: p.overlap("chain") + p.containment("chain"),
        "window": lambda p: p.overlap("window"),
        "sentence": lambda p: p.overlap("sentence words", "sentence"),
        "sentence names": lambda p: p.agreement("sentence names", "sentence"),
        "document": lambda p: p.overlap("document words", "passage"),
        "document names": lambda p: p.overlap("document names", "passage"),
        "prefix": lambda p: p.same("prefix"),
        "beside": lambda p: _mentioned_in(p, "window") + _mentioned_in(p, "sentence words"),
        "rare in story": lambda p: _rare_in_story(p, "sentence words", "window", "subtree"),
    },
    "syntax": {
        "labels": lambda p: p.same("tag") + p.same("entity type") + p.same("dependency"),
        **{trait: methodcaller("count", trait) for trait in TRAITS},
        "dependents": lambda p: p.overlap("dependents"),
        "subtree": lambda p: p.overlap("subtree"),
        "governor": lambda p: p.overlap("governor"),
        "attachment": lambda p: p.attached("governor") + p.attached("grandparent"),
        "siblings": lambda p: p.same("governor"),
        "arguments": lambda p: p.agreement("arg0") + p.agreement("arg1"),
        "place and time": lambda p: p.agreement("location") + p.agreement("time"),
        "modifiers": lambda p: p.agreement("modifiers") + p.agreement("preposition"),
    },
    "position": {
        "together": lambda p: p.same("document") + p.same("sentence"),
        "distance": lambda p: p.closeness("sentence") + p.closeness("token"),
        "order": lambda p: p.anaphoric(),
        **{place: methodcaller("each", place) for place in PLACES},
    },
    "learned": {  # only the story reader adds such a column
        "read": lambda p: [p.of(p.table[name]) for name in p.table if name == "pairs/read"],
    },
}

# Cheap enough for every pair: these decide which pairs get the rest.
ROUGH: dict[str, Feature] = {
    "context/rough": lambda p: [
        *p.cosines("head", slice(-2, -1)),
        *p.cosines("span", slice(-1, None)),
        *p.cosines("span", slice(0, 1)),
        *p.each("density"),
    ],
    "words/rough": lambda p: p.same("lemma") + p.overlap("sentence words", "sentence"),
    "syntax/rough": lambda p: p.count("pronoun"),
    "position/rough": lambda p: p.closeness("sentence"),
}


FIRST = {f"{family}/{name}": f for family, named in FEATURES.items() for name, f in named.items()}
