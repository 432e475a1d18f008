"""Scores two documents as one story, the same among six documents as among sixty thousand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from scipy import sparse
from scipy.special import expit, logit
from sklearn.preprocessing import normalize

from crosscoref.clustering.linkage import average_linkage, renumber
from crosscoref.errors import CrosscorefError
from crosscoref.stories.groups import link
from crosscoref.stories.terms import NAMES, VIEW_SIZE, VIEWS, WORDS, Description, Vocabulary
from crosscoref.weights import load_weights, save_weights

_BLOCK = 1000  # clusters compared all against all
_SAMPLE = 4  # documents that stand for a cluster, once a pile is larger than a block
_NEAR_DAYS, _FAR_DAYS = 7, 365  # a shorter gap says nothing, and a longer one no more
_CORE_SIZE, _CORE_MARGIN = 4, 1.5  # documents, and log odds; chosen on ECB+ train and dev
_FEWEST_WORDS = 8  # shorter texts than were trained on get no more benefit of the doubt
_STEM = "stories"
N_FEATURES = 2 * len(VIEWS) + 4


@dataclass(frozen=True, eq=False)
class StoryModel:
    """A logistic regression over `pair_features`."""

    vocabulary: Vocabulary
    coefficients: np.ndarray  # [N_FEATURES]

    def describe(self, texts: Iterable[str], dates: Iterable[date | None]) -> list[Description]:
        return [self.vocabulary.describe(*document) for document in zip(texts, dates, strict=True)]

    def scores(self, left: Sequence[Description], right: Sequence[Description]) -> np.ndarray:
        """How likely each pair is to tell one story, from 0 to 1: [n_left, n_right]."""
        if not (left and right):
            return np.zeros((len(left), len(right)), np.float32)
        features = zip(self.coefficients, pair_features(left, right), strict=True)
        return expit(sum(weight * feature for weight, feature in features))

    def group(
        self,
        texts: Iterable[str],
        dates: Iterable[date | None],
        threshold: float = 0.5,
        block: int = _BLOCK,
        start: np.ndarray | None = None,
    ) -> np.ndarray:
        """Story numbers, [n_documents], by average linkage. Exact up to `block` documents."""
        return self.group_described(self.describe(texts, dates), threshold, block, start)

    def group_described(
        self,
        documents: Sequence[Description],
        threshold: float = 0.5,
        block: int = _BLOCK,
        start: np.ndarray | None = None,
    ) -> np.ndarray:
        if not documents:
            return np.zeros(0, dtype=np.int64)
        # Ties and samples then depend on content, not on the order of input.
        keys = [(crc32(d.terms.tobytes()), d.day) for d in documents]
        order = sorted(range(len(documents)), key=keys.__getitem__)

        def mean_scores(members: sparse.csr_matrix, means: sparse.csr_matrix) -> np.ndarray:
            clusters = np.split(members.indices, members.indptr[1:-1])
            samples = [rows[:: -(-len(rows) // _SAMPLE)] for rows in clusters]
            chosen = [documents[order[row]] for row in np.concatenate(samples)]
            sizes = np.array([len(sample) for sample in samples])
            starts = np.cumsum(sizes) - sizes
            totals = np.add.reduceat(self.scores(chosen, chosen), starts)
            scores = np.add.reduceat(totals, starts, axis=1) / np.outer(sizes, sizes)
            return keep_cores_apart(scores, np.diff(members.indptr), threshold)

        vectors = _unit_rows([documents[row] for row in order], WORDS, NAMES)
        labels = link(
            vectors, mean_scores, threshold, block, start if start is None else start[order]
        )
        return renumber(labels[np.argsort(order)])

    def save(self, folder: Path) -> None:
        arrays = {"coefficients": self.coefficients, **vars(self.vocabulary)}
        state = {name: torch.tensor(array) for name, array in arrays.items()}
        save_weights(folder / _STEM, {}, state, half=True)

    @classmethod
    def load(cls, folder: Path) -> "StoryModel":
        arrays = {name: value.numpy() for name, value in load_weights(folder / _STEM)[1].items()}
        if set(arrays) != {"terms", "weights", "coefficients"}:
            raise CrosscorefError(f"{folder / _STEM}.safetensors: not a story model")
        coefficients = arrays.pop("coefficients").astype(np.float32)
        return cls(Vocabulary(**arrays), coefficients)


def keep_cores_apart(scores: np.ndarray, sizes: np.ndarray, threshold: float) -> np.ndarray:
    """Two sets of documents that are each plainly a story need more than `threshold` to merge.

    Two quakes in one country look alike enough, but their many reports show the difference.
    scores: [n, n], of clusters with these sizes, [n].
    """
    labels = average_linkage(scores, expit(logit(threshold) + _CORE_MARGIN))
    core = np.bincount(labels, sizes)[labels] >= _CORE_SIZE
    return np.where(np.outer(core, core) & (labels[:, None] != labels), -scores.size, scores)


def pair_features(
    left: Sequence[Description], right: Sequence[Description]
) -> Iterator[np.ndarray]:
    """`N_FEATURES` arrays, [n_left, n_right], each the same whichever document comes first."""
    n, both = len(left), [*left, *right]
    sizes = np.array([np.searchsorted(d.terms, VIEW_SIZE) for d in both], np.float32)
    sizes = sizes.clip(min=_FEWEST_WORDS)
    # Short texts share little by chance, and little when they tell one story.
    short = 1 / np.sqrt(1 + np.minimum.outer(sizes[:n], sizes[n:]) / 10)
    yield from (np.ones_like(short), short)
    yield 1 / np.sqrt(1 + np.maximum.outer(sizes[:n], sizes[n:]) / 10)
    for view in VIEWS:
        vectors = _unit_rows(both, view)
        likeness = np.sqrt((vectors[:n] @ vectors[n:].T).toarray())
        yield from (likeness, likeness * short)
    days = np.array([document.day for document in both], np.float32)
    dated = np.minimum.outer(days[:n], days[n:]) > 0
    # Near dates earn nothing: all of a day's news has them.
    gap = np.abs(days[:n, None] - days[n:]).clip(_NEAR_DAYS, _FAR_DAYS)
    yield dated * np.log(gap / _NEAR_DAYS)


def _unit_rows(documents: Sequence[Description], *views: int) -> sparse.csr_matrix:
    """These views' weights, [n_documents, n_terms], with a column for each term that occurs."""
    wanted = np.isin(VIEWS, views)
    masks = [wanted[document.terms // VIEW_SIZE] for document in documents]
    terms = np.concatenate([d.terms[mask] for d, mask in zip(documents, masks, strict=True)])
    weights = np.concatenate([d.weights[mask] for d, mask in zip(documents, masks, strict=True)])
    used, columns = np.unique(terms, return_inverse=True)
    starts = np.cumsum([0, *map(np.count_nonzero, masks)])
    shape = (len(documents), max(len(used), 1))
    return normalize(sparse.csr_matrix((weights, columns, starts), shape), copy=False)
