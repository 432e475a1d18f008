"""Measures what two documents, or two groups of them, have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from crosscoref.stories.linking import membership, normalize
from crosscoref.stories.terms import (
    NAMES,
    NUMBERS,
    PAIRS,
    SUBJECT,
    VIEW_SIZE,
    VIEWS,
    WORDS,
    Description,
)

_NEAR_DAYS, _FAR_DAYS = 7, 365  # a shorter gap says nothing, and a longer one no more
_FEWEST_WORDS = 8  # shorter texts than were trained on get no more benefit of the doubt
_FAINT = 0.05  # squared weight; a subject this faint counts half


@dataclass(frozen=True, eq=False)
class Overlaps:
    """What n groups share, as sums over their documents. Merging groups only adds these up."""

    cosines: list[np.ndarray]  # [n, n] for each view but SUBJECT
    subjects_named: np.ndarray  # [n, n], how much of the row's subject the column names
    sizes: np.ndarray  # [n], documents
    words: np.ndarray  # [n], distinct ones
    subjects: np.ndarray  # [n], how clear a subject they have: up to 1 a document
    days: np.ndarray  # [n, 2], the first and the last; infinite and 0 without dates

    @classmethod
    def of(cls, documents: Sequence[Description], labels: np.ndarray | None = None) -> "Overlaps":
        """labels: [n_documents], numbered from 0. Without them, each document is a group."""
        labels = np.arange(len(documents)) if labels is None else labels
        members, views = membership(labels), [view_rows(documents, view) for view in VIEWS]
        sums = (members @ normalize(view) for view in views[:SUBJECT])
        subjects = views[SUBJECT].power(2)
        subjects.resize(views[NAMES].shape)  # it has the same names, or none
        subjects = members @ subjects.multiply(1 / (subjects.sum(1) + _FAINT)).tocsr()
        days = np.array([(d.day or np.inf, d.day) for d in documents], np.float32)
        return cls(
            [(rows @ rows.T).toarray() for rows in sums],
            (subjects @ (members @ views[NAMES].sign()).T).toarray(),
            members.sum(1).A1,
            members @ np.diff(views[WORDS].indptr).clip(min=_FEWEST_WORDS).astype(np.float32),
            subjects.sum(1).A1,
            _spans(days, labels),
        )

    def merged(self, labels: np.ndarray) -> "Overlaps":
        members = membership(labels)

        def summed(pairs: np.ndarray) -> np.ndarray:
            return members @ (members @ pairs.T).T

        cosines, named = [summed(sums) for sums in self.cosines], summed(self.subjects_named)
        sizes, words, subjects = (members @ v for v in (self.sizes, self.words, self.subjects))
        return Overlaps(cosines, named, sizes, words, subjects, _spans(self.days, labels))

    def chance(self, coefficients: Mapping[str, float]) -> np.ndarray:
        """A logistic regression over the features that it names: [n, n]."""
        return expit(sum(weight * FEATURES[name](self) for name, weight in coefficients.items()))

    @cached_property
    def likeness(self) -> list[np.ndarray]:
        """In each view, the root of the cosine between the groups' mean vectors."""
        lengths = [np.sqrt(sums.diagonal()).clip(min=1e-9) for sums in self.cosines]
        pairs = zip(self.cosines, lengths, strict=True)
        return [np.sqrt(sums / np.outer(length, length)) for sums, length in pairs]

    @cached_property
    def brevity(self) -> np.ndarray:
        """From 0 for long texts to 1 for empty ones, [n]. Short texts have less to share."""
        return 1 / np.sqrt(1 + self.words / self.sizes / 10)


def _gap(overlaps: Overlaps) -> np.ndarray:
    """The log of the days between two groups. Gaps up to a week count as none."""
    first, last = overlaps.days.T
    days = (_higher(first) - _lower(last)).clip(_NEAR_DAYS, _FAR_DAYS)
    return (_lower(last) > 0) * np.log(days / _NEAR_DAYS)


def _other_subject(overlaps: Overlaps) -> np.ndarray:
    """The share of one group's subject that the other does not name; the smaller of both ways."""
    named = overlaps.subjects_named / overlaps.sizes
    missing = (overlaps.subjects[:, None] - named) / overlaps.sizes[:, None]
    return np.minimum(missing, missing.T)


def _view_features(name: str, view: int) -> dict[str, Callable[[Overlaps], np.ndarray]]:
    return {
        name: lambda overlaps: overlaps.likeness[view],
        f"{name}_if_short": lambda overlaps: overlaps.likeness[view] * _higher(overlaps.brevity),
    }


# Each is [n, n], and symmetric. A model stores its features' names: a new form needs a new name.
FEATURES: dict[str, Callable[[Overlaps], np.ndarray]] = {
    "bias": lambda overlaps: np.ones_like(overlaps.subjects_named),
    "shorter": lambda overlaps: _higher(overlaps.brevity),
    "longer": lambda overlaps: _lower(overlaps.brevity),
    **_view_features("words", WORDS),
    **_view_features("pairs", PAIRS),
    **_view_features("names", NAMES),
    **_view_features("numbers", NUMBERS),
    "gap": _gap,
    "undated": lambda overlaps: (_lower(overlaps.days[:, 1]) == 0).astype(np.float32),
    # Means of many documents are more alike than the documents are.
    "smaller": lambda overlaps: _higher(overlaps.sizes**-0.5),
    "larger": lambda overlaps: _lower(overlaps.sizes**-0.5),
    "other_subject": _other_subject,
}
PAIR_FEATURES = tuple(FEATURES)[:12]  # those of the level "pairs"


def view_rows(documents: Sequence[Description], view: int) -> sparse.csr_matrix:
    """One view's weights, [n_documents, n_terms], with a column for each term that occurs."""
    masks = [document.terms // VIEW_SIZE == view for document in documents]
    terms = np.concatenate([d.terms[mask] for d, mask in zip(documents, masks, strict=True)])
    weights = np.concatenate([d.weights[mask] for d, mask in zip(documents, masks, strict=True)])
    used, columns = np.unique(terms, return_inverse=True)
    starts = np.cumsum([0, *map(np.count_nonzero, masks)])
    return sparse.csr_matrix((weights, columns, starts), (len(documents), max(len(used), 1)))


def _spans(days: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The first and last day of each group: [n_groups, 2]."""
    spans = np.tile(np.array([np.inf, 0], np.float32), (labels.max() + 1, 1))
    np.minimum.at(spans[:, 0], labels, days[:, 0])
    np.maximum.at(spans[:, 1], labels, days[:, 1])
    return spans


def _lower(values: np.ndarray) -> np.ndarray:
    return np.minimum.outer(values, values)


def _higher(values: np.ndarray) -> np.ndarray:
    return np.maximum.outer(values, values)
