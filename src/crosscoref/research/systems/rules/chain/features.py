"""How alike two chains are. A model stores the names that it used: add new ones, change none."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from crosscoref.reading.names import ACRONYM, DIFFERENT, SHORT
from crosscoref.research.systems.pairs import Columns, Pairs
from crosscoref.research.systems.rules.chain.describe import TRAITS
from crosscoref.research.systems.rules.chain.rules import CONFLICTS, Block


@dataclass(frozen=True, eq=False)
class ChainPairs(Pairs):
    block: Block


Feature = Callable[[ChainPairs], Columns]


def _names(column: str) -> Feature:
    def feature(pairs: ChainPairs) -> Columns:
        related = pairs.of(pairs.block.related(column))
        return [related <= ACRONYM, related == SHORT, related == DIFFERENT]

    return feature


def _conflicts(kind: str) -> dict[str, Feature]:
    def feature(name: str) -> Feature:
        return lambda pairs: [pairs.of(pairs.block.conflict(name))]

    return {f"conflict of {name}": feature(name) for name in CONFLICTS[kind]}


def _same_text(column: str) -> Feature:
    def feature(pairs: Pairs) -> Columns:
        values, ids = np.unique(pairs.table[f"text/{column}"], return_inverse=True)
        both = (values != "")[ids[pairs.left]] & (values != "")[ids[pairs.right]]
        return [both & (ids[pairs.left] == ids[pairs.right]), both]

    return feature


def _days_apart(pairs: Pairs) -> Columns:
    """The days between the two documents' publication, or 0 unless both have a date."""
    days = np.nan_to_num(np.abs(np.subtract(*pairs.sides("number/published"))))
    return [np.log1p(days) / 4, days > 7]


def _dated(pairs: Pairs) -> Columns:
    a, b = pairs.sides("number/earliest")
    return [(a > 0) & (a == b)]


def _meaning(pairs: Pairs) -> Columns:
    """The sum of the two events' main components, since some sorts of event recur and some do
    not."""
    main = 8 * pairs.table["vector/chain"][:, [1, 4], -16:].astype("f4")  # "sense" and "static"
    main = main.reshape(len(main), -1).T.copy()  # [32, n_chains]
    return [column[pairs.left] + column[pairs.right] for column in main]


_SHARED: dict[str, Feature] = {
    "vectors": lambda p: p.cosines("chain"),
    "lemma": lambda p: (
        p.same("lemma") + p.same("stem") + p.overlap("heads") + p.overlap("characters")
    ),
    "senses": lambda p: p.overlap("family") + p.overlap("meanings") + p.overlap("kinds"),
    "words": lambda p: p.overlap("words") + p.containment("words"),
    **{bag: methodcaller("agreement", bag) for bag in ("modifiers", "figures", "content")},
    **{bag: methodcaller("overlap", bag) for bag in ("governor", "near")},
    "sentence": lambda p: p.overlap("sentence", "sentence"),
    "lead": lambda p: [p.overlap("lead", "document")[0] * ~p.same("document")[0]],
    "together": lambda p: p.same("document") + p.same("sentence") + p.closeness("sentence"),
    "attachment": lambda p: p.attached("governor") + p.attached("grandparent"),
    "order": lambda p: p.anaphoric(),
    "days apart": _days_apart,
    **{name: methodcaller("each", name) for name in ("size", "depth", "rarity")},
    **{trait: methodcaller("count", trait) for trait in TRAITS},
}
FEATURES: dict[str, dict[str, Feature]] = {
    "entity": _SHARED | {"name": _names("name"), "type": _same_text("type")} | _conflicts("entity"),
    "event": {
        **_SHARED,
        **{
            bag: methodcaller("agreement", bag)
            for bag in ("arg0", "arg1", "participants", "parties", "location")
        },
        "actor": _names("actor"),
        "target": _names("target"),
        "party": _names("party"),
        "place": _names("place"),
        "time": _same_text("time"),
        "date": _dated,
        "confidence": lambda p: p.each("confidence"),
        "salience": lambda p: p.each("uses") + p.count("in lead"),
        "meaning": _meaning,
        **_conflicts("event"),
    },
}
