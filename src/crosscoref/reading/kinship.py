"""Sorts pairs of chains by their head words and facts. Each sort has a bias of its own.

The labels hold few pairs that look alike and are not, so the network alone trusts a likeness too
much. The biases are chosen on dev, and correct that.
"""

import numpy as np

from crosscoref.documents.types import EVENT
from crosscoref.reading.candidates import FORMS
from crosscoref.reading.scorer import BAGS, Comparison
from crosscoref.reading.syntax.phrases import MEASURES
from crosscoref.reading.table import Table

KINSHIPS = (
    "other",
    "entities of one head word",
    "events of one family",  # a verb and its nouns
    "unrelated events",
    "conflicting facts",
)
_FAR_APART = 31  # days; reports of one event often date it a few days differently


def kinship(comparison: Comparison, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Each pair's place in KINSHIPS: [n_pairs]."""
    table = comparison.table
    form = np.array(FORMS)[table["number/form"]]
    event = (table["text/type"] == EVENT) & ~np.isin(form, MEASURES)
    worded = event & (form != "pronoun")
    events, entities = worded[left] & worded[right], ~event[left] & ~event[right]
    head, family = (comparison.overlaps[BAGS.index(bag)][left, right] for bag in ("head", "family"))
    gender = table["number/gender"]
    conflict = events & _events_conflict(table, left, right)
    conflict |= (gender[left] != gender[right]) & (gender[left] * gender[right] > 0)
    sorts = conflict, events & (family > 0), events, entities & (head > 0)
    return np.select(sorts, [4, 2, 3, 1])


def _events_conflict(table: Table, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Their dates are far apart, or only one of them is denied."""
    first, last = table["number/earliest"], table["number/latest"]
    gap = np.maximum(first[left], first[right]) - np.minimum(last[left], last[right])
    apart = (first[left] > 0) & (first[right] > 0) & (gap > _FAR_APART)
    return apart | (table["number/negated"][left] != table["number/negated"][right])
