"""Chooses what happened, and then the sentence that tells it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crosscoref.chronology.display import trimmed
from crosscoref.chronology.story import Story

_SAME = 0.5  # the chance from which a neighbour belongs to a statement's group
_SAME_DAY, _NEXT_DAY = 0.6, 0.9  # what is left of a score for each row of its day, or beside it
_ALIKE = 0.5  # the cosine from which a statement is taken to repeat a row
_LONG, _PER_WORD = 30, 0.98  # what is left of a quotation's merit for each further word
# What is left of it if the sentence leans on the text around it.
_LEANING = {"asks": 0.0, "pronoun": 0.4, "quotes": 0.6, "follows": 0.6, "speaks": 0.7}


class Group(NamedTuple):
    """Statements, by their numbers, that tell one development."""

    quoted: int
    others: dict[int, float]  # each with the chance that it tells what the quoted one does
    score: float


def groups_of(
    story: Story, same: np.ndarray, days: np.ndarray, importance: np.ndarray
) -> Iterator[Group]:
    """The best first. Each lowers the scores of its day, and of the statements that are like it.

    same: [n_statements, n_neighbours]. days and importance: [n_statements].
    """
    merit = importance * _standing_alone(story)
    score = merit * story.quotable
    while score[leader := int(score.argmax())] > 0:
        neighbours = story.neighbours[leader]
        members = neighbours[(same[leader] > _SAME) & (days[neighbours] == days[leader])]
        quoted = leader
        others = dict(zip(story.neighbours[quoted].tolist(), same[quoted].tolist(), strict=True))
        yield Group(quoted, others, float(score[leader]))

        if days[leader]:
            gap = np.abs(days - days[leader])
            score *= np.select([gap == 0, gap == 1], [_SAME_DAY, _NEXT_DAY], 1)
        cosines = story.centred @ story.centred[quoted] * ~story.apart(quoted, np.arange(len(days)))
        score *= 1 - ((cosines - _ALIKE) / (1 - _ALIKE)).clip(0, 0.9)
        score[neighbours] *= 1 - same[leader]
        score[[leader, *members]] = 0


def _standing_alone(story: Story) -> np.ndarray:
    """From 0 to 1, for each statement."""
    lengths = np.array([len(trimmed(statement.text).split()) for statement in story.statements])
    factors = [np.where(story.wording[name], left, 1) for name, left in _LEANING.items()]
    return np.prod(factors, 0) * _PER_WORD ** (lengths - _LONG).clip(0)
