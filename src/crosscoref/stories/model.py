"""Finds tight groups of documents, and joins those into running stories."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from scipy import sparse
from scipy.special import expit, logit

from crosscoref.clustering.linkage import average_linkage, renumber
from crosscoref.errors import CrosscorefError
from crosscoref.stories.features import FEATURES, PAIR_FEATURES, Overlaps, view_rows
from crosscoref.stories.linking import Map, link, normalize
from crosscoref.stories.terms import NAMES, SUBJECT, WORDS, Description, Vocabulary
from crosscoref.weights import load_weights, save_weights

_BLOCK = 1000  # clusters compared all against all
_SAMPLE = 4  # documents that stand for a tight group, once a pile is larger than a block
_CORE_SIZE, _CORE_MARGIN = 4, 1.5  # documents, and log odds; chosen on ECB+ train and dev
_TIGHT = 2.2  # log odds above the threshold
# Each round's margin, in log odds: the surest groups join first, and are then compared anew.
_MARGINS = {"groups": (1.0, 0.0, 0.0, 0.0), "major": (1.0, 0.0, 0.0)}
MAJOR_SIZE = 3  # documents, from which a story may be major
_STEM = "stories"
Levels = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class StoryModel:
    """Logistic regressions, each as coefficients by the names of `FEATURES`.

    "pairs" scores two documents as reports of one event, "groups" two groups as one running
    story, and "subjects" either as having one subject. "major" scores a group as part of a story
    that is told at length and from many sides. A model may have "pairs" alone, or lack "major".
    """

    vocabulary: Vocabulary
    levels: Levels

    def describe(
        self, texts: Iterable[str], dates: Iterable[date | None], each: Map = map
    ) -> list[Description]:
        return [*each(self._describe, zip(texts, dates, strict=True))]

    def _describe(self, document: tuple[str, date | None]) -> Description:
        return self.vocabulary.describe(*document)

    def scores(self, overlaps: Overlaps, level: str = "pairs") -> np.ndarray:
        """From 0 to 1, the same among six documents as among sixty thousand: [n, n]."""
        return _scores(self.levels, overlaps, level)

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
        each: Map = map,
    ) -> np.ndarray:
        if not documents:
            return np.zeros(0, dtype=np.int64)
        # Ties and samples then depend on content, not on the order of input.
        keys = [(crc32(d.terms.tobytes()), d.day) for d in documents]
        order = sorted(range(len(documents)), key=keys.__getitem__)
        ordered = [documents[row] for row in order]

        def tight(members: sparse.csr_matrix, _: object) -> Callable[[], np.ndarray]:
            clusters = np.split(members.indices, members.indptr[1:-1])
            samples = [[ordered[n] for n in own[:: -(-len(own) // _SAMPLE)]] for own in clusters]
            return partial(_tight_groups, self.levels, samples, np.diff(members.indptr), threshold)

        def whole(members: sparse.csr_matrix, _: object) -> Callable[[], np.ndarray]:
            groups, rows = members.nonzero()
            return partial(
                _running_stories, self.levels, [ordered[n] for n in rows], groups, threshold
            )

        vectors = normalize(sparse.hstack([view_rows(ordered, view) for view in (WORDS, NAMES)]))
        labels = link(vectors, tight, block, start if start is None else start[order], each)
        if "groups" in self.levels:
            vectors = sparse.hstack([vectors, normalize(view_rows(ordered, SUBJECT))])
            labels = link(vectors, whole, block, labels, each)
        return renumber(labels[np.argsort(order)])

    def save(self, folder: Path) -> None:
        coefficients = [weight for level in self.levels.values() for weight in level.values()]
        arrays = {"terms": self.vocabulary.terms, "weights": self.vocabulary.weights}
        state = {k: torch.tensor(v) for k, v in (arrays | {"coefficients": coefficients}).items()}
        levels = [{"name": name, "features": list(level)} for name, level in self.levels.items()]
        save_weights(folder / _STEM, {"levels": levels}, state, half=True)

    @classmethod
    def load(cls, folder: Path) -> "StoryModel":
        config, state = load_weights(folder / _STEM)
        listed = config.get("levels", [{"name": "pairs", "features": PAIR_FEATURES}])
        try:
            terms, weights = state["terms"].numpy(), state["weights"].numpy()
            names = [(level["name"], name) for level in listed for name in level["features"]]
            levels: Levels = {}
            for (level, name), weight in zip(names, state["coefficients"].tolist(), strict=True):
                levels.setdefault(level, {})[name] = weight
        except (KeyError, TypeError, ValueError):
            raise CrosscorefError(f"{folder / _STEM}.safetensors: not a story model") from None
        if unknown := {name for _, name in names} - set(FEATURES):
            cause = f"the feature {min(unknown)!r} needs a newer crosscoref; upgrade it"
            raise CrosscorefError(f"{folder / _STEM}.json: {cause}")
        return cls(Vocabulary(terms, weights, "subjects" in levels), levels)


def _scores(levels: Levels, overlaps: Overlaps, level: str = "pairs") -> np.ndarray:
    scores = overlaps.chance(levels[level])
    if "subjects" not in levels:
        return scores
    # Two firms' results can share so many words that no sum of evidence would part them.
    alike = overlaps.chance(levels["subjects"])
    return np.where(alike > 0.5, scores, scores * alike)


def _tight_groups(
    levels: Levels, samples: list[list[Description]], members: np.ndarray, threshold: float
) -> np.ndarray:
    """Of clusters with these samples, and so many members, [n]."""
    scores = _scores(levels, Overlaps.of([document for own in samples for document in own]))
    sizes = np.array([len(sample) for sample in samples])
    starts = np.cumsum(sizes) - sizes
    totals = np.add.reduceat(scores, starts)
    scores = np.add.reduceat(totals, starts, axis=1) / np.outer(sizes, sizes)
    if "groups" in levels:
        return average_linkage(scores, expit(logit(threshold) + _TIGHT))
    return average_linkage(keep_cores_apart(scores, members, threshold), threshold)


def _running_stories(
    levels: Levels, documents: list[Description], groups: np.ndarray, threshold: float
) -> np.ndarray:
    overlaps, labels = Overlaps.of(documents, groups), np.arange(groups.max() + 1)
    for level, margins in _MARGINS.items():
        for margin in margins if level in levels else ():
            merged = overlaps.merged(labels)
            scores = _scores(levels, merged, level)
            if level == "major":
                scores *= np.maximum.outer(merged.sizes, merged.sizes) >= MAJOR_SIZE
            labels = average_linkage(scores, expit(logit(threshold) + margin))[labels]
    return labels


def keep_cores_apart(scores: np.ndarray, sizes: np.ndarray, threshold: float) -> np.ndarray:
    """Two sets of documents that are each plainly a story need more than `threshold` to merge.

    Two quakes in one country look alike enough, but their many reports show the difference.
    scores: [n, n], of clusters with these sizes, [n].
    """
    labels = average_linkage(scores, expit(logit(threshold) + _CORE_MARGIN))
    core = np.bincount(labels, sizes)[labels] >= _CORE_SIZE
    return np.where(np.outer(core, core) & (labels[:, None] != labels), -scores.size, scores)
