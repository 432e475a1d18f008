"""Finds chains whose facts rule out that they corefer.

The network sees these facts too, but the labels hold so few look-alikes that it lets like wording
outweigh them. It would take "Flight 214" for "Flight 241", which no user would forgive.
"""

import numpy as np

from crosscoref.reading.candidates import FORMS
from crosscoref.reading.comparison import BAGS, Pairs
from crosscoref.reading.kinship import is_worded_event
from crosscoref.reading.table import Table, bags
from crosscoref.reading.times import WEEKDAYS

_FAR_APART = 31  # days; reports of one event often date it a few days differently
_DAYS_AND_YEARS = bags([[*WEEKDAYS, *map(str, range(1800, 2100))]]).indices


def conflicts(table: Table, pairs: Pairs) -> np.ndarray:
    """Whether each pair differs in gender, amount, negation or date: [n_pairs]."""
    left, right = pairs.left, pairs.right
    gender, event = table["number/gender"], is_worded_event(table)
    amount = table["number/form"] == FORMS.index("amount")
    other_gender = (gender[left] != gender[right]) & (gender[left] * gender[right] > 0)
    other_amount = amount[left] & amount[right] & (pairs.cosines[:, BAGS.index("numbers")] < 0.99)
    one_is_denied = table["number/negated"][left] != table["number/negated"][right]
    other_event = one_is_denied | _far_apart(table, pairs) | _on_other_days(table, pairs)
    return other_gender | other_amount | (event[left] & event[right] & other_event)


def _far_apart(table: Table, pairs: Pairs) -> np.ndarray:
    left, right = pairs.left, pairs.right
    first, last = table["number/earliest"], table["number/latest"]
    gap = np.maximum(first[left], first[right]) - np.minimum(last[left], last[right])
    return (first[left] > 0) & (first[right] > 0) & (gap > _FAR_APART)


def _on_other_days(table: Table, pairs: Pairs) -> np.ndarray:
    """Whether one passage gives the two events different weekdays or years: [n_pairs]."""
    left, right = pairs.left, pairs.right
    names_a_day = np.diff(table["bag/time"][:, _DAYS_AND_YEARS].indptr) > 0
    differ = names_a_day[left] & names_a_day[right] & pairs.differ[:, BAGS.index("time")]
    passage = table.get("id/passage")  # a passage's own table has none yet
    return differ if passage is None else differ & (passage[left] == passage[right])
