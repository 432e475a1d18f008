"""Joins the clusters of a story's blocks, by the scores and rules that hold within a block."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from crosscoref.clustering.buckets import buckets
from crosscoref.clustering.linkage import growing_linkage, members_of, renumber
from crosscoref.scorers.base import Joined
from crosscoref.scorers.table import Table, concatenate, take

AT_ONCE = 2400  # chains
_STANDING_IN = 3  # chains that stand for a cluster, if there are too many to compare
_ROUNDS = 4
FACTS = (
    *("name", "quantity", "gender", "time", "amount"),
    *("actor", "target", "actor type", "target type"),
)


def join_chains(
    blocks: list[Table],
    scores: Callable[[Table], np.ndarray],
    threshold: float,
    growth: float = 0,
    limit: int = AT_ONCE,
) -> Joined:
    """Beyond `limit` chains, only like clusters are compared, so the work is linear."""
    bases = np.cumsum([0, *(int(block["cluster"].max()) + 1 for block in blocks)])
    table = concatenate(blocks)
    own = np.concatenate([b["cluster"] + base for b, base in zip(blocks, bases, strict=False)])
    labels, strength = np.arange(bases[-1]), np.full(bases[-1], np.nan)
    for attempt in range(_ROUNDS):
        clusters = members_of(labels[own])
        chosen, known = clusters, table
        if len(own) > limit:
            chosen = [rows[:: -(-len(rows) // _STANDING_IN)] for rows in clusters]
            known = table | _facts(table, clusters)
        sizes, merged = np.array([*map(len, chosen)]), np.arange(len(clusters))
        centres = np.array(
            [table["vector/chain"][rows].mean(0, dtype="f4").ravel() for rows in chosen]
        )
        most = len(merged) if sizes.sum() <= limit else limit // _STANDING_IN
        for part in buckets(centres, merged.copy(), most, attempt):
            rows = np.concatenate([chosen[cluster] for cluster in part])
            current, found = labels[own[rows]], scores(take(known, rows))
            joined = growing_linkage(found, threshold, growth, current)
            merged[current] = current[np.unique(joined, return_index=True)[1][joined]]
            new = (joined[:, None] == joined) & (current[:, None] != current)
            means = (found * new).sum(1) / np.maximum(new.sum(1), 1)
            np.fmax.at(strength, own[rows[new.any(1)]], means[new.any(1)])
        labels = renumber(merged[labels])
        if most >= len(merged):
            break
    return Joined(labels, strength)


def _facts(table: Table, clusters: list[np.ndarray]) -> Table:
    """Each chain with what its whole cluster knows, so that a few can be held to its rules."""
    facts = {
        name: table[name].copy()
        for name in (*(f"text/{t}" for t in FACTS), "number/earliest", "number/latest")
    }
    for rows in (rows for rows in clusters if len(rows) > _STANDING_IN):
        for name in (f"text/{text}" for text in FACTS):
            facts[name][rows] = _fullest(facts[name][rows].tolist())
        facts["number/earliest"][rows] = facts["number/earliest"][rows].max()
        facts["number/latest"][rows] = facts["number/latest"][rows].min()
    return facts


def _fullest(texts: list[str]) -> str:
    uses = Counter(texts)
    return max(uses, key=lambda text: (len(text.split()), uses[text], len(text), text))
