"""Chooses what happened, and then the sentence that tells it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crosscoref.chronology.display import trimmed
from crosscoref.chronology.story import Story

_SAME = 0.5  # the chance from which a neighbour belongs to a statement's group
_SAME_DAY, _NEXT_DAY = 0.6, 0.9  # what is left of a score for each row of its day, or beside it
_SURELY_SAME = 0.6  # the chance from which a statement outside the group only repeats its row
_LONG, _PER_WORD = 36, 0.98  # what is left of a quotation's merit for each further word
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
    alone = _standing_alone(story) * story.quotable
    score, merit = importance * np.sqrt(alone), importance * alone
    while score[leader := int(score.argmax())] > 0:
        neighbours, gap = story.neighbours[leader], np.abs(days - days[leader])
        members = [leader, *neighbours[(same[leader] > _SAME) & (gap[neighbours] == 0)]]
        quoted = int(members[merit[members].argmax()])
        others = dict(zip(story.neighbours[quoted].tolist(), same[quoted].tolist(), strict=True))
        yield Group(quoted, others, float(score[leader]))

        if days[leader]:
            score *= np.select([gap == 0, gap == 1], [_SAME_DAY, _NEXT_DAY], 1)
        score[neighbours] *= 1 - same[leader]
        score[story.neighbours[quoted][same[quoted] > _SURELY_SAME]] = 0
        repeats = ((story.neighbours == quoted) & (same > _SURELY_SAME)).any(1) & (gap == 0)
        score[members] = merit[members] = score[repeats] = 0


def _standing_alone(story: Story) -> np.ndarray:
    """From 0 to 1, for each statement."""
    lengths = np.array([len(trimmed(statement.text).split()) for statement in story.statements])
    factors = [np.where(story.wording[name], left, 1) for name, left in _LEANING.items()]
    return np.prod(factors, 0) * _PER_WORD ** (lengths - _LONG).clip(0)
