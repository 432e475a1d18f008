"""Finds each statement's neighbours, and the chance that each tells the same thing as it does.

Unless a comment says otherwise, an array here is [n_statements, n_neighbours].
"""

import re

import numpy as np
from scipy.sparse import csr_array

from crosscoref.chronology.ranker import Features, Network
from crosscoref.chronology.story import STATED, Story
from crosscoref.chronology.words import unit_rows, weighted_stems

SAME = 0.5  # the chance from which a neighbour belongs to a statement's group
_NEIGHBOURS = 48
_USUAL = 5  # the rank of the neighbour that shows how crowded a statement's surroundings are
_BLOCK = 512  # statements that are compared with all the others at once
_FORETELLS = re.compile(
    r"\b(?:will|won['’]t|plans? to|ahead of|(?:is|are|was|were) (?:\w+ )?"
    r"(?:expected|set|scheduled|due|poised|likely|slated|preparing) to)\b"
)


class Neighbours:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.numbers, likeness = _nearest(story)  # the likest comes first
        self.features = self._pair_features(likeness | self._shared_words())

    def sameness(self, network: Network) -> np.ndarray:
        """The chance that each neighbour tells the same thing."""
        return network.chances(self.features) * ~self._days_conflict()

    def source_features(self, same: np.ndarray, days: np.ndarray) -> Features:
        """The signs that a neighbour could be cited for a statement. days: [n_statements]."""
        gap = np.abs(days[self.numbers] - days[:, None])
        published = self.story.published[self.numbers]
        shared = "cosine", "other_margin", "front_covered", "later", "foretells", "other_foretells"
        return {name: self.features[name] for name in shared} | {
            "sameness": np.log((same + 0.01) / (1.01 - same)),
            "same_day": gap == 0,
            "both_state_it": (gap == 0) & self.features["stated"] & self.features["other_stated"],
            "size": self.features["size"],
            "gap": np.log1p(gap.clip(max=30)),
            "published_before": (published > 0) & (published < days[:, None]),
        }

    def _days_conflict(self) -> np.ndarray:
        """Whether both state days, which cannot be one. Time zones put sources a day apart, and a
        weekday may have been taken for that of the week beside it."""
        story, other = self.story, self.numbers
        stated = (story.day_from == STATED) & (story.day > 0)
        gap = np.abs(story.day[:, None] - story.day[other])
        week_off = (gap == 7) & (story.by_weekday[:, None] | story.by_weekday[other])
        return stated[:, None] & stated[other] & (gap > 1) & ~week_off

    def _shared_words(self) -> Features:
        story = self.story
        present = story.stems.sign()
        # A sentence tells its own news in its first words, and recalls other news after them.
        front = unit_rows(story.stems.multiply(story.earliness)).power(2)
        # The same people do many things, so the words that are not names count by themselves too.
        acts, _ = weighted_stems(
            [
                " ".join(word for word in s.text.split() if s.depth == 0 or not word[0].isupper())
                for s in story.statements
            ]
        )
        return {
            "covers": self._products(present, story.stems.power(2)),
            "covers_front": self._products(present, front),
            "front_covered": self._products(front, present),
            "acts": self._products(acts, acts),
        }

    def _products(self, first: csr_array, second: csr_array) -> np.ndarray:
        """Dot products of each statement's row of `first` with its neighbours' rows of `second`."""
        rows = np.indices(self.numbers.shape)[0].ravel()
        products = first[rows].multiply(second[self.numbers.ravel()])
        return products.sum(1).reshape(self.numbers.shape)

    def _pair_features(self, likeness: Features) -> Features:
        story, other = self.story, self.numbers
        day, stated = story.day[:, None], story.day_from == STATED
        both_dated = (day > 0) & (story.day[other] > 0)
        gap = np.abs(story.day[other] - day) * both_dated
        delay = (story.published[other] - day) * both_dated * (story.published[other] > 0)
        closeness = likeness["centred"] + likeness["stems"]
        usual = closeness[:, :_USUAL].min(1, initial=2)  # [n_statements]
        foretells = np.array([bool(_FORETELLS.search(s.text)) for s in story.statements])
        features = likeness | {
            "margin": closeness - usual[:, None],
            "other_margin": closeness - usual[other],
            "same_day": both_dated & (gap == 0),
            "gap": np.log1p(gap.clip(max=60)),
            "later": np.log1p(delay.clip(0, 60)),
            "earlier": np.log1p((-delay).clip(0, 7)),
            "stated": stated[:, None],
            "other_stated": stated[other],
            "clarity": story.clarity[:, None],
            "other_clarity": story.clarity[other],
            "foretells": foretells[:, None],
            "other_foretells": foretells[other],
            "other_headline": story.depth[other] == 0,
            "other_lead": story.depth[other] == 1,
            "same_article": story.article[other] == story.article[:, None],
            "size": np.log(min(len(other), 500)),
        }
        return {name: np.broadcast_to(values, other.shape) for name, values in features.items()}


def _nearest(story: Story) -> tuple[np.ndarray, Features]:
    """The neighbours' numbers, and three cosines with each."""
    n_statements = len(story.statements)
    width = min(_NEIGHBOURS, n_statements - 1)
    blocks = []
    for start in range(0, n_statements, _BLOCK):
        rows = slice(start, start + _BLOCK)
        centred = story.centred[rows] @ story.centred.T  # [block, n_statements]
        stems = (story.stems[rows] @ story.stems.T).toarray()
        distance = -(centred + stems)
        np.fill_diagonal(distance[:, rows], np.inf)
        nearest = np.argpartition(distance, width, axis=1)[:, :width]
        nearest = np.take_along_axis(nearest, np.take_along_axis(distance, nearest, 1).argsort(), 1)
        cosine = np.einsum("sd,snd->sn", story.vectors[rows], story.vectors[nearest])
        blocks.append(
            [
                nearest,
                cosine,
                *(np.take_along_axis(table, nearest, 1) for table in (centred, stems)),
            ]
        )
    numbers, cosine, centred, stems = map(np.concatenate, zip(*blocks, strict=True))
    return numbers, {"cosine": cosine, "centred": centred, "stems": stems}
