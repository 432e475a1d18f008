"""Pools the facts of a cluster's chains, for the rules that join a story's blocks."""

from collections import Counter

import numpy as np

from crosscoref.reading.table import Table

_FEW = 3  # chains; all of so small a cluster are compared
FACTS = (
    *("name", "quantity", "gender", "time", "amount"),
    *("actor", "target", "actor type", "target type"),
)


def with_cluster_facts(table: Table, clusters: list[np.ndarray]) -> Table:
    """Gives each chain its whole cluster's facts, so that comparing a few chains is enough."""
    facts = {
        name: table[name].copy()
        for name in (*(f"text/{t}" for t in FACTS), "number/earliest", "number/latest")
    }
    for rows in (rows for rows in clusters if len(rows) > _FEW):
        for name in (f"text/{text}" for text in FACTS):
            facts[name][rows] = _fullest(facts[name][rows].tolist())
        facts["number/earliest"][rows] = facts["number/earliest"][rows].max()
        facts["number/latest"][rows] = facts["number/latest"][rows].min()
    return table | facts


def _fullest(texts: list[str]) -> str:
    uses = Counter(texts)
    return max(uses, key=lambda text: (len(text.split()), uses[text], len(text), text))
