"""Compares the words and names of chains. The scorer learns what each likeness is worth."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.names import DIFFERENT, SAME, UNNAMED, Name, read_name, related
from crosscoref.reading.table import BUCKETS, Table, bags

# The bags of terms that a chain has. The first three also choose the pairs that are worth scoring.
BAGS = (
    *("head", "name", "family", "meanings", "modifiers", "numbers"),
    *("subject", "object", "other dependent", "governor", "sentence", "document"),
    *("time", "named dependents", "sentence names"),
)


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


def _products(bag: sparse.csr_matrix) -> np.ndarray:
    """The dot product of each two rows: [n, n]. Empty columns are dropped first, for speed."""
    used, columns = np.unique(bag.indices, return_inverse=True)
    narrow = sparse.csr_matrix((bag.data, columns, bag.indptr), (bag.shape[0], len(used) + 1))
    return (narrow @ narrow.T).toarray()


def _name_relations(table: Table, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """The `relation` of each two chains' names, and whether they cannot corefer: each [n, n]."""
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
    """Whether two names, if different, can never mean the same thing: [n_names, n_names]."""
    words = bags([word for word in name.words if word not in lexicon.linking] for name in names)
    n_words, shared = np.diff(words.indptr), _products(words)
    types = np.array([name.type for name in names], str)
    extends = (shared > 0) & (shared < n_words)  # the column has a word that the row lacks
    differ_in_part = extends & extends.T  # "Corvane Motors" and "Pellam Motors"
    named_after = extends & (types == "location")[:, None]  # "Leeds" and "Leeds Police"
    full_name = (types == "person") & (n_words > 1)
    return differ_in_part | named_after | named_after.T | (full_name & full_name[:, None])
