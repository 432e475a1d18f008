"""Sorts documents into stories: first into tight groups, and then those into running stories."""

import math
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
from crosscoref.lexicon.model_formats import SHIPPED_FOLDER
from crosscoref.stories.features import FEATURES, PAIR_FEATURES, Overlaps, view_rows
from crosscoref.stories.linking import Map, link, normalize
from crosscoref.stories.terms import NAMES, SUBJECT, WORDS, Description, Vocabulary
from crosscoref.weights import load_weights, save_weights

_BLOCK = 1000  # clusters that are compared all against all
_SAMPLE = 4  # documents that stand for a tight group, once a pile is larger than a block
_TIGHT = 2.2  # log odds above the threshold
# Each round's margin, in log odds: the surest groups join first, and are then compared anew.
_MARGINS = {"groups": (1.0, 0.0, 0.0, 0.0), "major": (1.0, 0.0, 0.0)}
MAJOR_SIZE = 3  # documents, from which a story may be major
_STEM = "stories"
Levels = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class StoryModel:
    """Up to four logistic regressions, or levels, each as coefficients by names of `FEATURES`.

    - "pairs": are two documents reports of one event?
    - "groups": are two groups of documents one running story?
    - "major": is a group part of a story that is told at length and from many sides?
    - "subjects": do two documents or groups have one subject? It can overrule the others.
    """

    vocabulary: Vocabulary
    levels: Levels

    def group(
        self,
        texts: Iterable[str],
        dates: Iterable[date | None],
        threshold: float = 0.5,
        block: int = _BLOCK,
        start: np.ndarray | None = None,
        each: Map = map,
    ) -> np.ndarray:
        """Story numbers, [n_documents], by average linkage. Exact up to `block` documents.

        Documents with one number in `start` stay together.
        """
        described = self.describe(texts, dates, each)
        return self.group_described(described, threshold, block, start, each)

    def describe(
        self, texts: Iterable[str], dates: Iterable[date | None], each: Map = map
    ) -> list[Description]:
        return [*each(self._describe, zip(texts, dates, strict=True))]

    def _describe(self, document: tuple[str, date | None]) -> Description:
        return self.vocabulary.describe(*document)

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
        # Sorting by content keeps the order of input from deciding ties and samples.
        keys = [(crc32(document.terms.tobytes()), document.day) for document in documents]
        order = sorted(range(len(documents)), key=keys.__getitem__)
        ordered = [documents[row] for row in order]

        def into_tight_groups(members: sparse.csr_matrix, _: object) -> Callable[[], np.ndarray]:
            clusters = np.split(members.indices, members.indptr[1:-1])
            sampled = (rows[:: math.ceil(len(rows) / _SAMPLE)] for rows in clusters)
            samples = [[ordered[row] for row in rows] for rows in sampled]
            return partial(_tight_groups, self.levels, samples, threshold)

        def into_stories(members: sparse.csr_matrix, _: object) -> Callable[[], np.ndarray]:
            groups, rows = members.nonzero()
            chosen = [ordered[row] for row in rows]
            return partial(_running_stories, self.levels, chosen, groups, threshold)

        vectors = normalize(sparse.hstack([view_rows(ordered, view) for view in (WORDS, NAMES)]))
        start = None if start is None else start[order]
        labels = link(vectors, into_tight_groups, block, start, each)
        if "groups" in self.levels:
            vectors = sparse.hstack([vectors, normalize(view_rows(ordered, SUBJECT))])
            labels = link(vectors, into_stories, block, labels, each)
        return renumber(labels[np.argsort(order)])

    def save(self, folder: Path) -> None:
        coefficients = [weight for level in self.levels.values() for weight in level.values()]
        arrays = vars(self.vocabulary) | {"coefficients": coefficients}
        state = {name: torch.tensor(array) for name, array in arrays.items()}
        levels = [{"name": name, "features": list(level)} for name, level in self.levels.items()]
        save_weights(folder / _STEM, {"levels": levels}, state, half=True)

    @classmethod
    def load(cls, folder: Path) -> "StoryModel":
        config, state = load_weights(folder / _STEM)
        if "levels" not in config:
            # Format 2 has one regression. It hashed names otherwise, so takes the shipped terms.
            config["levels"] = [{"name": "pairs", "features": PAIR_FEATURES}]
            _, shipped = load_weights(SHIPPED_FOLDER / _STEM)
            state |= {"terms": shipped["terms"], "weights": shipped["weights"]}
        listed = config["levels"]
        try:
            vocabulary = Vocabulary(state["terms"].numpy(), state["weights"].numpy())
            names = [(level["name"], name) for level in listed for name in level["features"]]
            levels: Levels = {}
            for (level, name), weight in zip(names, state["coefficients"].tolist(), strict=True):
                levels.setdefault(level, {})[name] = weight
        except (KeyError, TypeError, ValueError):
            raise CrosscorefError(f"{folder / _STEM}.safetensors: not a story model") from None
        if unknown := {name for _, name in names} - set(FEATURES):
            cause = f"the feature {min(unknown)!r} needs a newer crosscoref; upgrade it"
            raise CrosscorefError(f"{folder / _STEM}.json: {cause}")
        return cls(vocabulary, levels)


def scores_of(levels: Levels, overlaps: Overlaps, level: str = "pairs") -> np.ndarray:
    """The chance that two groups belong together, whatever the size of the pile: [n, n]."""
    scores = overlaps.chance(levels[level])
    if "subjects" not in levels:
        return scores
    # Two firms' results can share so many words that no sum of evidence would part them.
    same_subject = overlaps.chance(levels["subjects"])
    return np.where(same_subject > 0.5, scores, scores * same_subject)


def _tight_groups(levels: Levels, samples: list[list[Description]], threshold: float) -> np.ndarray:
    """Labels, [n], for n clusters that are each given as a sample of their documents."""
    scores = scores_of(levels, Overlaps.of([document for sample in samples for document in sample]))
    sizes = np.array([len(sample) for sample in samples])
    starts = np.cumsum(sizes) - sizes
    totals = np.add.reduceat(np.add.reduceat(scores, starts), starts, axis=1)  # [n, n]
    margin = _TIGHT if "groups" in levels else 0
    return average_linkage(totals / np.outer(sizes, sizes), expit(logit(threshold) + margin))


def _running_stories(
    levels: Levels, documents: list[Description], groups: np.ndarray, threshold: float
) -> np.ndarray:
    """Merges tight groups into stories. groups: [n_documents]. Returns labels, [n_groups]."""
    overlaps, labels = Overlaps.of(documents, groups), np.arange(groups.max() + 1)
    for level, margins in _MARGINS.items():
        for margin in margins if level in levels else ():
            merged = overlaps.merged(labels)
            scores = scores_of(levels, merged, level)
            if level == "major":
                scores *= np.maximum.outer(merged.sizes, merged.sizes) >= MAJOR_SIZE
            labels = average_linkage(scores, expit(logit(threshold) + margin))[labels]
    return labels
