"""Turns antecedent scores into chains that break no rule, however long they grow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from crosscoref.research.systems.rules.facts.record import Facts, conflict
from crosscoref.research.systems.rules.linker.grammar import Grammar

SURE = 0.95  # the score of a link that grammar or an equal name makes
VETOES = ("names", "quantity", "gender", "number")  # facts on which one chain must agree


@dataclass(eq=False)
class _Chain:
    members: list[int]
    facts: Facts
    rivals: set[int] = field(default_factory=set)  # mentions that may not join it

    def admits(self, other: "_Chain", vetoes: Sequence[str]) -> bool:
        return self.rivals.isdisjoint(other.members) and not conflict(
            self.facts, other.facts, *vetoes
        )


def decode(
    grammar: Grammar, antecedents: np.ndarray, logits: np.ndarray, vetoes: Sequence[str] = VETOES
) -> tuple[list[int], np.ndarray]:
    """From each mention's antecedents and their logits, [n_mentions, k]. Returns the first mention
    of its chain, and how surely it belongs there or NaN if it is alone, each [n_mentions]."""
    chains = [_Chain([n], facts) for n, facts in enumerate(grammar.facts)]
    scores = np.full(len(chains), np.nan)
    for a, b in grammar.apart:
        chains[a].rivals.add(b)
        chains[b].rivals.add(a)

    def join(a: int, b: int, score: float, vetoes: Sequence[str] = vetoes) -> None:
        small, large = sorted((chains[a], chains[b]), key=lambda chain: len(chain.members))
        if small is large or not large.admits(small, vetoes):
            return
        scores[[a, b]] = np.where(np.isnan(scores[[a, b]]), score, scores[[a, b]])
        large.facts |= small.facts
        large.members += small.members
        large.rivals |= small.rivals
        for member in small.members:
            chains[member] = large

    for a, b in grammar.aliases:
        join(a, b, SURE, ())
    for a, b in grammar.bound:
        join(a, b, SURE)
    odds = np.exp(logits.clip(max=30)).tolist()
    seen: dict[tuple[str, ...], int] = {}
    for number, (name, options) in enumerate(zip(grammar.names, antecedents.tolist(), strict=True)):
        # One surname may serve a whole family.
        if len(name.words) > (name.type == "person"):
            join(number, seen.setdefault(name.words, number), SURE)
        if min(chains[number].members) < number and not grammar.spans[number].name:
            continue
        odds_by_chain: dict[_Chain, float] = defaultdict(float)
        for option, weight in zip(options, odds[number], strict=True):
            if option >= 0 and chains[option] is not chains[number]:
                odds_by_chain[chains[option]] += weight
        other_odds = sum(odds[number]) - sum(odds_by_chain.values())
        allowed = {
            c: weight
            for c, weight in odds_by_chain.items()
            if weight > 0.01 and c.admits(chains[number], vetoes)
        }
        best = max(allowed, key=allowed.__getitem__, default=None)
        if best and allowed[best] > 1 + other_odds:
            join(number, best.members[0], allowed[best] / (1 + sum(allowed.values())))
    first = {chain: min(chain.members) for chain in dict.fromkeys(chains)}
    return [first[chain] for chain in chains], scores
