"""Sorts pairs of chains by their head words. Each sort has a bias of its own, chosen on dev.

Corpora disagree on how readily like words corefer, and the biases strike a balance between them.
"""

import numpy as np

from crosscoref.documents.types import EVENT
from crosscoref.reading.candidates import FORMS
from crosscoref.reading.comparison import BAGS, Pairs
from crosscoref.reading.syntax.phrases import MEASURES
from crosscoref.reading.table import Table

KINSHIPS = (
    "other",
    "entities of one head word",
    "events of one family",  # a verb and its nouns
    "unrelated events",
)


def kinship(table: Table, pairs: Pairs) -> np.ndarray:
    """Each pair's place in KINSHIPS: [n_pairs]."""
    left, right = pairs.left, pairs.right
    event, worded = is_event(table), is_worded_event(table)
    events, entities = worded[left] & worded[right], ~event[left] & ~event[right]
    head, family = (pairs.cosines[:, BAGS.index(bag)] > 0 for bag in ("head", "family"))
    return np.select([events & family, events, entities & head], [2, 3, 1])


def is_worded_event(table: Table) -> np.ndarray:
    """Whether each chain is an event with a mention that is no pronoun: [n_chains]."""
    return is_event(table) & (table["number/form"] != FORMS.index("pronoun"))


def is_event(table: Table) -> np.ndarray:
    """Whether each chain is an event, which a time or an amount never is: [n_chains]."""
    measure = np.isin(table["number/form"], [FORMS.index(form) for form in MEASURES])
    return (table["text/type"] == EVENT) & ~measure
