"""Scores pairs of chains: one network for events and entities, within and across documents.

A chain is the mentions of one thing in one document. Before a document is linked, each of its
candidates is a chain of one.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.codes import N_CODES
from crosscoref.reading.names import DIFFERENT, SAME, UNNAMED, Name, read_name, related
from crosscoref.reading.table import BUCKETS, Table, bags

VIEW, N_OWN_VIEWS, N_VIEWS = 32, 4, 9
# The bags of terms that a chain has. The first three also choose the pairs that are worth scoring.
BAGS = (
    *("head", "name", "family", "meanings", "modifiers", "numbers"),
    *("subject", "object", "other dependent", "governor", "sentence", "document"),
    *("time", "named dependents", "sentence names"),
)
N_STANDING_FEATURES = 5
_HIDDEN, _CODE_WIDTH, _ROUGH_WIDTH = 128, 48, 64
_AT_ONCE = 1024  # pairs; their states fit the processor's cache


class Pairs(NamedTuple):
    left: np.ndarray  # [n_pairs]; within a document, the later one
    right: np.ndarray
    cosines: np.ndarray  # [n_pairs, len(BAGS)]
    differ: np.ndarray  # [n_pairs, len(BAGS)]: both have terms in that bag, and share none


class Comparison:
    """What the words of some chains have in common."""

    def __init__(self, table: Table, lexicon: Lexicon) -> None:
        self.table = table
        self.rough_cosines = [_products(table[f"bag/{name}"]) for name in BAGS[:3]]  # each [n, n]
        self.names, self.rivals = _name_relations(table, lexicon)  # each [n, n]

    def pairs(self, left: np.ndarray, right: np.ndarray) -> Pairs:
        own_bags = [self.table[f"bag/{name}"] for name in BAGS]
        terms = sparse.hstack(own_bags, "csr").sorted_indices()  # [n, len(BAGS) * BUCKETS]
        shared = terms[left].multiply(terms[right])
        by_bag = shared.data, shared.indices // BUCKETS, shared.indptr
        cosines = sparse.csr_matrix(by_bag, shape=(len(left), len(BAGS))).toarray()
        filled = np.stack([np.diff(bag.indptr) > 0 for bag in own_bags], 1)
        return Pairs(left, right, cosines, filled[left] & filled[right] & (cosines == 0))


class PairScorer(nn.Module):
    """`across` is 0 for antecedents within a document, and 1 for chains of a story."""

    def __init__(self, n_conventions: int) -> None:
        super().__init__()
        size = N_VIEWS * VIEW
        self.queries = nn.Linear(size, 3 * _ROUGH_WIDTH)  # as the later, the earlier, or either
        self.rough_words = nn.Parameter(torch.tensor([[3.0, 3.0, 2.0]] * 2))
        self.rough_bias = nn.Parameter(torch.tensor([-4.0, -6.0]))
        self.sides = nn.Linear(size, 3 * _HIDDEN)  # likewise
        self.product = nn.Linear(size, _HIDDEN)
        self.codes = nn.EmbeddingBag(N_CODES, _CODE_WIDTH, mode="sum")
        self.features = nn.Linear(N_VIEWS + 3 * len(BAGS) + _CODE_WIDTH, _HIDDEN)
        self.conventions = nn.Parameter(torch.zeros(2, n_conventions, _HIDDEN))
        self.hidden = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN // 2), nn.GELU())
        self.score = nn.Linear(_HIDDEN // 2, 2)
        self.rescore = nn.Sequential(
            nn.Linear(_HIDDEN // 2 + N_STANDING_FEATURES, _HIDDEN // 2),
            nn.GELU(),
            nn.Linear(_HIDDEN // 2, 1),
        )
        nn.init.normal_(self.codes.weight, std=0.1)

    def rough(self, vectors: Tensor, comparison: Comparison, across: int) -> Tensor:
        """Cheap logits of all pairs, [n, n], from `vectors`, [n, N_VIEWS, VIEW]."""
        later, earlier, either = self.queries(vectors.flatten(1)).chunk(3, 1)
        products = either @ either.T if across else later @ earlier.T
        logits = products / _ROUGH_WIDTH**0.5 + self.rough_bias[across]
        for weight, cosines in zip(self.rough_words[across], comparison.rough_cosines, strict=True):
            logits += weight * torch.as_tensor(cosines, device=vectors.device)
        return logits

    def forward(
        self, vectors: Tensor, pairs: Pairs, codes: np.ndarray, across: int, convention: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the pairs' rough logits, [n_pairs], and their hidden states.

        codes: [n_pairs, n_features]. convention: [n_conventions], how far each corpus's idea of
        coreference is to hold.
        """
        device = vectors.device
        later, earlier, either = self.sides(vectors.flatten(1)).chunk(3, 1)
        as_left, as_right = (either, either) if across else (later, earlier)
        units = nn.functional.normalize(vectors, dim=2)
        likeness = np.hstack([np.sqrt(pairs.cosines), pairs.cosines > 0, pairs.differ], dtype="f4")
        columns = (
            torch.as_tensor(column, device=device).split(_AT_ONCE)
            for column in (pairs.left, pairs.right, codes, likeness)
        )
        batches = []
        for left, right, pair_codes, overlaps in zip(*columns, strict=True):
            product = units.index_select(0, left) * units.index_select(0, right)
            features = torch.cat([product.sum(2), overlaps, self.codes(pair_codes)], 1)
            summed = (
                as_left.index_select(0, left)
                + as_right.index_select(0, right)
                + self.product(product.flatten(1)) * VIEW / 2
                + self.features(features * 2)
                + convention @ self.conventions[across]
            )
            batches.append(self.hidden(summed))
        hidden = torch.cat(batches)  # [n_pairs, _HIDDEN / 2]
        return self.score(hidden)[:, across] * 2, hidden


def _products(bag: sparse.csr_matrix) -> np.ndarray:
    """Of each two rows: [n, n]. A bag's many empty columns would slow its transposing."""
    used, columns = np.unique(bag.indices, return_inverse=True)
    narrow = sparse.csr_matrix((bag.data, columns, bag.indptr), (bag.shape[0], len(used) + 1))
    return (narrow @ narrow.T).toarray()


def _name_relations(table: Table, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Whether two names are the same, variants, an acronym, a short form or different, and whether
    they are rivals: each [n, n]."""
    bearers: dict[Name, list[int]] = defaultdict(list)
    texts, types = table["text/name"].tolist(), table["text/type"].tolist()
    for row, (text, type_) in enumerate(zip(texts, types, strict=True)):
        if text:
            bearers[read_name(text, type_, lexicon)].append(row)
    number = {name: place for place, name in enumerate(bearers, 1)}
    relations = np.full((len(number) + 1,) * 2, DIFFERENT, np.int8)
    np.fill_diagonal(relations, SAME)
    relations[0] = relations[:, 0] = UNNAMED
    for one, other, relation in related(bearers):
        relations[number[one], number[other]] = relation
    rivals = (relations == DIFFERENT) & np.pad(_cannot_be_aliases([*bearers], lexicon), (1, 0))
    place = np.zeros(len(texts), np.int64)
    for name, rows in bearers.items():
        place[rows] = number[name]
    return relations[place][:, place], rivals[place][:, place]


def _cannot_be_aliases(names: list[Name], lexicon: Lexicon) -> np.ndarray:
    """Two people's full names, or names that differ in a part, as two firms called "Motors" do."""
    words = bags([word for word in name.words if word not in lexicon.linking] for name in names)
    n_words, shared = np.diff(words.indptr), _products(words)
    in_part = (shared > 0) & (shared < n_words) & (shared < n_words[:, None])
    full_name = np.array([name.type == "person" for name in names], bool) & (n_words > 1)
    return in_part | (full_name & full_name[:, None])
