"""Scores the chance that two chains of a story refer to the same thing."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from crosscoref import hardware
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.codes import codes_of
from crosscoref.reading.comparison import Comparison, Pairs
from crosscoref.reading.scorer import PairScorer
from crosscoref.reading.table import Table

_MOST_PAIRS = 40  # scored closely, for each chain on average
_DAYS_APART = (1, 2, 4, 8, 31, 200)  # bounds of buckets


class Scored(NamedTuple):
    rough: Tensor  # [n_chains, n_chains], logits
    pairs: Pairs  # those that were scored closely; left < right
    first: Tensor  # [n_pairs], logits of each pair by itself
    second: Tensor  # [n_pairs], and then given the other pairs' scores
    comparison: Comparison


def score_chains(
    scorer: PairScorer,
    table: Table,
    vectors: Tensor,
    lexicon: Lexicon,
    convention: Tensor,
    hopeless: float = -5.0,
) -> Scored:
    """Scores all pairs roughly, and the likeliest closely.

    vectors: [n_chains, N_VIEWS, VIEW]. The table needs an `id/passage` column.
    A pair whose rough logit is no more than `hopeless` is not scored closely.
    """
    comparison = Comparison(table, lexicon)
    rough = scorer.rough(vectors, comparison, across=1)
    rough_logits = hardware.to_numpy(rough)
    left, right = likeliest_pairs(rough_logits, *np.nonzero(np.triu(rough_logits > hopeless, 1)))
    pairs = comparison.pairs(left, right)
    closer, hidden = scorer(vectors, pairs, _codes(comparison, left, right), 1, convention)
    first = rough[left, right] + closer
    standing = _standing(hardware.to_numpy(first.sigmoid()), left, right, table["id/passage"])
    known = torch.cat([hidden, torch.as_tensor(standing, device=hidden.device) * 3], 1)
    second = first + scorer.rescore(known)[:, 0] * 2
    return Scored(rough, pairs, first, second, comparison)


def likeliest_pairs(
    rough: np.ndarray, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of these pairs, as many as are worth scoring closely. rough: [n_chains, n_chains]."""
    best = np.sort(np.argsort(-rough[left, right], kind="stable")[: _MOST_PAIRS * len(rough)])
    return left[best], right[best]


def _codes(comparison: Comparison, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    table, names = comparison.table, comparison.names[left, right]

    def both(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A pair's lower and higher value, so that it does not matter which chain is left."""
        return np.minimum(column[left], column[right]), np.maximum(column[left], column[right])

    types, published = both(table["number/type"]), table["number/published"]
    same_document = table["id/passage"][left] == table["id/passage"][right]
    earlier, later = both(published)
    apart = np.where(earlier > 0, np.searchsorted(_DAYS_APART, later - earlier, side="right"), -1)
    starts, ends = both(table["number/earliest"]), both(table["number/latest"])
    n_dated = (starts[0] > 0).astype(int) + (starts[1] > 0)
    gap = np.where(n_dated == 2, np.searchsorted([1, 2, 8], starts[1] - ends[0], side="right"), -1)
    # An event that happened after an article came out can be in it only as a plan.
    too_late = (earlier > 0) & (starts[1] > earlier + 1)
    return codes_of(
        (names, types[1]),
        (names, same_document),
        types,
        (*both(table["number/form"]), same_document),
        both(table["number/gender"]),
        (*both(np.digitize(table["number/size"], [2, 3, 6])), same_document),
        (np.where(same_document, -2, apart), types[1]),
        (n_dated, gap, starts[1] == ends[0], types[1]),
        (too_late, types[1]),
        salt=100,
    )


def _standing(
    chance: np.ndarray, left: np.ndarray, right: np.ndarray, documents: np.ndarray
) -> np.ndarray:
    """Features that compare each pair with competing pairs: [n_pairs, N_STANDING_FEATURES].

    A chain seldom has two partners in one document, and a true pair shares its other partners.
    """
    n = len(documents)
    _, document = np.unique(documents, return_inverse=True)
    best = np.zeros((n, document.max() + 1), "f4")  # of each chain, in each document
    np.maximum.at(best, (left, document[right]), chance)
    np.maximum.at(best, (right, document[left]), chance)
    rivals = best[left, document[right]] - chance, best[right, document[left]] - chance
    likely = chance > 0.05
    graph = sparse.csr_matrix((chance[likely], (left[likely], right[likely])), (n, n))
    graph = graph + graph.T
    shared = (graph @ graph).toarray()
    other_partners = [shared[side, side] - chance**2 * likely for side in (left, right)]
    smaller = np.minimum(*other_partners).clip(min=0)
    larger = np.maximum(*other_partners).clip(min=0)
    common = shared[left, right]
    columns = (
        np.minimum(*rivals),
        np.maximum(*rivals),
        common / np.sqrt((smaller + 0.3) * (larger + 0.3)),
        smaller.clip(max=1),
        larger.clip(max=1),
    )
    return np.stack(columns, 1).astype("f4")
