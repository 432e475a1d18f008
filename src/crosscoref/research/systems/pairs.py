"""Pairs of mentions, and the comparisons that pair features are made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy import sparse

from crosscoref.reading.table import Table

Columns = list[np.ndarray]  # each [n_pairs]
_FEW = 200  # up to this many rows, a dense product is quicker than a sparse one


def gram(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a @ b.T. NumPy's BLAS would start a second thread pool that fights PyTorch's."""
    return (torch.from_numpy(a).float() @ torch.from_numpy(b).float().T).numpy()


def products(a: sparse.csr_matrix, b: sparse.csr_matrix) -> np.ndarray:
    """a @ b.T as a dense array, for sparse bags of shape [n, BUCKETS]."""
    if a.shape[0] > _FEW:
        return (a @ b.T).toarray()
    used = np.unique(np.concatenate([a.indices, b.indices]))

    def dense(bag: sparse.csr_matrix) -> np.ndarray:
        rows = np.repeat(np.arange(bag.shape[0]), np.diff(bag.indptr))
        matrix = np.zeros((bag.shape[0], len(used)), np.float32)
        matrix[rows, np.searchsorted(used, bag.indices)] = bag.data
        return matrix

    return gram(dense(a), dense(b))


@dataclass(frozen=True, eq=False)
class Pairs:
    table: Table
    left: np.ndarray  # [n_pairs]
    right: np.ndarray

    @classmethod
    def every(cls, table: Table) -> "Pairs":
        return cls(table, *np.triu_indices(len(table["id/lemma"]), 1))

    def __len__(self) -> int:
        return len(self.left)

    def where(self, keep: np.ndarray) -> "Pairs":
        return Pairs(self.table, self.left[keep], self.right[keep])

    @cached_property
    def n_mentions(self) -> int:
        return len(self.table["id/lemma"])

    @cached_property
    def _flat(self) -> np.ndarray:
        return self.left * self.n_mentions + self.right

    def of(self, matrix: np.ndarray) -> np.ndarray:
        """[n_mentions, n_mentions] to [n_pairs]"""
        return matrix.take(self._flat)

    def matrix(self, values: np.ndarray, fill: float = 0) -> np.ndarray:
        """[n_pairs] to a symmetric [n_mentions, n_mentions]"""
        matrix = np.full((self.n_mentions, self.n_mentions), fill, dtype=np.float32)
        matrix[self.left, self.right] = matrix[self.right, self.left] = values
        return matrix

    def sides(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A column's values for the left and for the right mention of each pair."""
        return self.table[name][self.left], self.table[name][self.right]

    def cosines(self, view: str, layers: slice = slice(None)) -> Columns:
        """One column for each encoder and layer."""
        views = [self.table[name] for name in self.table if name.startswith(f"vector/{view}")]
        return [self.of(gram(v, v)) for vectors in views for v in vectors[:, layers].swapaxes(0, 1)]

    def overlap(self, bag: str, unit: str | None = None) -> Columns:
        """The TF-IDF cosine. Rows that share a `unit` share their bag, which saves work."""
        rows = self.table[f"bag/{bag}"]
        if unit is None:
            return [self.of(products(rows, rows))]
        _, first, index = np.unique(
            self.table[f"id/{unit}"], return_index=True, return_inverse=True
        )
        distinct = rows[first]
        return [products(distinct, distinct)[index[self.left], index[self.right]]]

    def agreement(self, bag: str, unit: str | None = None) -> Columns:
        """The overlap, and whether both have any term, so that a clash differs from silence."""
        filled = np.diff(self.table[f"bag/{bag}"].indptr) > 0
        return [*self.overlap(bag, unit), filled[self.left] & filled[self.right]]

    def containment(self, bag: str) -> Columns:
        """How much of one bag lies in the other."""
        rows = self.table[f"bag/{bag}"]
        return self.extremes(products(rows.power(2), rows.sign()))

    def same(self, name: str) -> Columns:
        a, b = self.sides(f"id/{name}")
        return [(a == b) & (a != 0)]

    def each(self, *names: str) -> Columns:
        """The lesser and the greater of the two mentions' values, for each named number."""
        values = (self.sides(f"number/{name}") for name in names)
        return [pick(a, b) for a, b in values for pick in (np.minimum, np.maximum)]

    def count(self, *names: str) -> Columns:
        """How many of the two have each trait."""
        return [np.add(*self.sides(f"number/{name}")) for name in names]

    def extremes(self, matrix: np.ndarray) -> Columns:
        """The lesser and the greater direction of an asymmetric [n_mentions, n_mentions]."""
        a, b = self.of(matrix), matrix[self.right, self.left]
        return [np.minimum(a, b), np.maximum(a, b)]

    def closeness(self, name: str) -> Columns:
        """Falls with distance in `name`: 1 for the same position, and 0 across documents."""
        a, b = self.sides(f"id/{name}")
        return [self.same("document")[0] / np.sqrt(1 + np.abs(a - b), dtype=np.float32)]

    def attached(self, name: str) -> Columns:
        """Whether either mention is the other's `name`: its "governor" or "grandparent"."""
        (a, b), (above_a, above_b) = self.sides("id/token"), self.sides(f"id/{name}")
        return [(a == above_b) | (b == above_a)]

    def anaphoric(self) -> Columns:
        """Whether the later of two mentions in one document is a pronoun, or indefinite."""
        later = np.where(np.less(*self.sides("id/token")), self.right, self.left)
        within = self.same("document")[0]
        return [within * self.table[f"number/{name}"][later] for name in ("pronoun", "indefinite")]


Feature = Callable[[Pairs], Columns]


def stack(columns: Iterable[np.ndarray]) -> np.ndarray:
    """[n_pairs, n_features]"""
    return np.array(list(columns), dtype=np.float32).T
