"""Joins the clusters of several readings or blocks, in time that is linear in their number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crosscoref.clustering.buckets import buckets
from crosscoref.clustering.linkage import growing_linkage, members_of, renumber
from crosscoref.scorers.table import Table, concatenate, take

AT_ONCE = 2400  # chains
_STANDING_IN = 3  # chains that stand for a cluster, if there are too many to compare
_ROUNDS = 4


class Joined(NamedTuple):
    """Over the clusters of all blocks, laid end to end: each [n_clusters]."""

    labels: np.ndarray
    strength: np.ndarray  # how surely it belongs with those that it joined, or NaN
