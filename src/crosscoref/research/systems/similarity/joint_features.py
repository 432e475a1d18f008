"""The second pass's features: what the first pass's scores say about a pair's surroundings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from crosscoref.clustering.linkage import LARGE, average_linkage
from crosscoref.documents.types import ROLES
from crosscoref.research.systems.pairs import Columns, Pairs, gram

LIKELY = 0.35  # the first-pass score that makes a likely cluster


def _indicator(labels: np.ndarray) -> sparse.csr_matrix:
    """[n_items, n_labels]"""
    shape = (len(labels), labels.max(initial=0) + 1)
    return sparse.csr_matrix((np.ones(len(labels), "f4"), (np.arange(len(labels)), labels)), shape)


def _averaging(matrix: sparse.spmatrix) -> sparse.csr_matrix:
    """Each row divided by its sum."""
    return sparse.csr_matrix(matrix.multiply(1 / np.maximum(matrix.sum(1), 1e-6)), dtype="f4")


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)


@dataclass(frozen=True, eq=False)
class Side:
    """One kind's mentions after the first pass."""

    scores: np.ndarray  # [n, n], with ones on the diagonal
    sentence: np.ndarray  # [n], numbered alike for both kinds
    document: np.ndarray
    n_sentences: int

    @cached_property
    def likely(self) -> np.ndarray:
        return average_linkage(self.scores, LIKELY)

    @cached_property
    def likely_means(self) -> sparse.csr_matrix:
        """Averages over each likely cluster: [n_clusters, n]."""
        return _averaging(_indicator(self.likely).T)

    def best_in(self, unit: np.ndarray, n_units: int) -> np.ndarray:
        """Each mention's best score, other than with itself, in each unit: [n, n_units]."""
        best = np.zeros((n_units, len(unit)), dtype=np.float32)
        others = self.scores - np.eye(len(unit), dtype=np.float32)
        for number in np.unique(unit):
            best[number] = others[unit == number].max(0)
        return best.T

    @cached_property
    def best_in_sentence(self) -> np.ndarray:
        return self.best_in(self.sentence, self.n_sentences)

    @cached_property
    def in_sentence(self) -> sparse.csr_matrix:
        """[n_sentences, n]"""
        members = _indicator(self.sentence)
        members.resize(len(self.sentence), self.n_sentences)
        return members.T.tocsr()


@dataclass(frozen=True, eq=False)
class Surroundings:
    pairs: Pairs
    own: Side
    other: Side
    links: np.ndarray  # (role, own mention, other mention), [n_links, 3]

    @cached_property
    def roles(self) -> list[sparse.csr_matrix]:
        """For each role, the other kind's mentions that each mention is tied to: [n, n_other]."""
        shape = (len(self.own.scores), len(self.other.scores))
        chosen = [self.links[self.links[:, 0] == role] for role in range(len(ROLES))]
        chosen.append(self.links)  # any role: active and passive, or a noun, swap them
        return [_averaging(sparse.csr_matrix((np.ones(len(c)), c.T[1:]), shape)) for c in chosen]

    def between(self, weights: sparse.csr_matrix, scores: np.ndarray) -> np.ndarray:
        """weights @ scores @ weights.T, for symmetric scores."""
        return weights @ np.ascontiguousarray((weights @ scores).T)

    def of_likely(self, matrix: np.ndarray) -> np.ndarray:
        """[n_likely_clusters, n_likely_clusters] to [n_pairs]"""
        return matrix[self.own.likely[self.pairs.left], self.own.likely[self.pairs.right]]


def _neighbours(around: Surroundings) -> Columns:
    """Do the two match the same mentions?"""
    profile = _unit(around.own.scores)
    sharp = around.own.scores**3
    average = sharp / sharp.sum(1, keepdims=True)
    return [
        around.pairs.of(gram(profile, profile)),
        *around.pairs.extremes(gram(average, around.own.scores)),
    ]


def _likely_clusters(around: Surroundings) -> Columns:
    a, b = around.own.likely[around.pairs.left], around.own.likely[around.pairs.right]
    spread = (_indicator(around.own.likely).T @ _indicator(around.own.document)).sign().sum(1).A1
    share = (spread - 1) / (
        around.own.document.max() + 1
    )  # of documents, so length does not matter
    alone = np.bincount(around.own.likely) == 1
    means = around.of_likely(around.between(around.own.likely_means, around.own.scores))
    sizes = [np.minimum(share[a], share[b]), np.maximum(share[a], share[b])]
    return [a == b, means, alone[a] * 1.0 + alone[b], *sizes]


def _rivals(around: Surroundings) -> Columns:
    """Has either a better match in the other's sentence?"""
    return around.pairs.extremes(
        around.own.scores - around.own.best_in_sentence[:, around.own.sentence]
    )


def _each(around: Surroundings, values: np.ndarray) -> Columns:
    """[n] to the lesser and the greater of each pair."""
    a, b = values[around.pairs.left], values[around.pairs.right]
    return [np.minimum(a, b), np.maximum(a, b)]


def _documents(around: Surroundings) -> Columns:
    """Has either a better match in the other's document, or anywhere? Do the documents match?"""
    scores, document = around.own.scores, around.own.document
    best = around.own.best_in(document, document.max() + 1)  # [n, n_documents]
    matched = _averaging(_indicator(document).T) @ best
    return [
        *around.pairs.extremes(scores - best[:, document]),
        *around.pairs.extremes(scores - best.max(1, keepdims=True)),
        *around.pairs.extremes(matched[document][:, document]),
        *_each(around, best.mean(1)),
    ]


def _side_by_side(around: Surroundings) -> Columns:
    """How often two likely clusters share a sentence or document, which suggests that they
    differ."""
    columns: Columns = []
    for unit in (around.own.sentence, around.own.document):
        found = (_indicator(around.own.likely).T @ _indicator(unit)).sign()
        shared = (found @ found.T).toarray()
        n_units = shared.diagonal().copy()
        np.fill_diagonal(shared, 0)
        columns += map(
            around.of_likely, (shared / np.minimum(n_units, n_units[:, None]), np.log1p(shared))
        )
    return columns


def _membership(around: Surroundings) -> Columns:
    """Each mention's mean score with the other's likely cluster, and with its own."""
    likely = around.own.likely
    size = np.bincount(likely)[likely].astype(np.float32)
    totals = _indicator(likely).T @ (around.own.scores - np.eye(len(likely), dtype=np.float32))
    means = totals[likely].T / np.maximum(size - (likely[:, None] == likely), 1)
    sizes = _each(around, np.log(size.clip(max=LARGE)))
    return [*around.pairs.extremes(means), *_each(around, means.diagonal()), *sizes]


def _pooled(around: Surroundings) -> Columns:
    """Cosines, with each mention replaced by the mean of those that it matches."""
    matches = _averaging(sparse.csr_matrix(around.own.scores**3 * (around.own.scores > 0.2)))
    table, views = around.pairs.table, ("vector/whitened", "vector/window")
    vectors = (_unit(matches @ table[n][:, -1].astype("f4")) for n in table if n.startswith(views))
    from sklearn.preprocessing import normalize  # slow to import, and `fast` never needs it

    bags = (normalize(matches @ table[f"bag/{n}"]) for n in ("tokens", "phrase", "window"))
    cosines = chain((gram(v, v) for v in vectors), ((b @ b.T).toarray() for b in bags))
    return list(map(around.pairs.of, cosines))


def _alignment(around: Surroundings, side: Side) -> Columns:
    """How well do the other mentions of the two sentences match?"""
    matched = side.in_sentence @ side.best_in_sentence  # [n_sentences, n_sentences]
    total = matched[around.own.sentence][:, around.own.sentence]
    count = side.in_sentence.sum(1).A[around.own.sentence]
    if side is around.own:
        total, count = total - side.best_in_sentence[:, around.own.sentence], count - 1
    return [*around.pairs.extremes(total / np.maximum(count, 1)), around.pairs.extremes(total)[0]]


def _fillers(around: Surroundings) -> Columns:
    """For each role: do the fillers corefer, directly and over the two likely clusters?"""
    columns = []
    for role in around.roles:
        filled = np.diff(role.indptr) > 0
        pooled = _averaging(around.own.likely_means @ role)
        columns += [
            filled[around.pairs.left] & filled[around.pairs.right],
            around.pairs.of(around.between(role, around.other.scores)),
            around.of_likely(around.between(pooled, around.other.scores)),
        ]
    return columns


def same_clusters(around: Surroundings, other: np.ndarray) -> Columns:
    """For each role: are the fillers in one of the other kind's current clusters, [n_other]?"""
    merged = len(np.unique(other)) < len(other)
    columns = [np.full(len(around.pairs), merged)]
    for role in around.roles:
        clusters = role @ _indicator(other)
        pooled = _averaging(around.own.likely_means @ clusters)
        columns += [around.pairs.of((clusters @ clusters.T).toarray())]
        columns += [around.of_likely((pooled @ pooled.T).toarray())]
    return columns


# The features that no merge changes. The `joint` ones look at the other kind.
SECOND: dict[str, Callable[[Surroundings], Columns]] = {
    "own/neighbours": _neighbours,
    "own/likely clusters": _likely_clusters,
    "own/rivals": _rivals,
    "own/sentence alignment": lambda s: _alignment(s, s.own),
    "joint/role fillers": _fillers,
    "joint/sentence alignment": lambda s: _alignment(s, s.other),
    "own/documents": _documents,
    "own/side by side": _side_by_side,
    "own/membership": _membership,
    "context/pooled": _pooled,
}
