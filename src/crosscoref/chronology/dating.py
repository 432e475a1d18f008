"""Settles each statement's day by a vote of the articles that tell the same thing."""

import numpy as np

from crosscoref.chronology.likeness import SAME, Neighbours
from crosscoref.chronology.story import OPENING, STATED

# By where a day comes from: STATED, OPENING, RECALLED and PUBLISHED.
_OWN_VOTE = np.array([1.5, 0.75, 0.75, 0.75])
_OTHERS_VOTE = np.array([1.0, 0.2, 0.2, 0.05])
_LEAST_COVERED = 0.25  # the share of a statement's first words that a voter must have


def voted_days(neighbours: Neighbours, same: np.ndarray) -> np.ndarray:
    """Each statement's day after the vote: [n_statements].

    same: the chance that each neighbour tells the same thing, [n, n_neighbours].
    A day that a sentence states, or that an article gives its lead, can only be outvoted by the
    day beside it, as time zones cause; or, if it is a weekday, by that of the week beside it.
    """
    story, other = neighbours.story, neighbours.numbers
    elsewhere = story.article[other] != story.article[:, None]
    # "Shares fell after the fire" must not take its day from the reports of the fire.
    tells_its_news = (same > SAME) & (neighbours.features["front_covered"] > _LEAST_COVERED)
    votes = same * _OTHERS_VOTE[story.day_from[other]] * (elsewhere & tells_its_news)
    votes = np.column_stack([_OWN_VOTE[story.day_from], votes])
    days = np.column_stack([story.day, story.day[other]])  # [n, 1 + n_neighbours]
    totals = np.stack([(votes * (days == day[:, None])).sum(1) for day in days.T], 1)

    own_day = story.day[:, None]
    gap = np.abs(days - own_day)
    dated_lead = (story.depth <= 1) & (story.day_from == OPENING)
    firm = ((story.day_from == STATED) | dated_lead)[:, None]
    movable = ~firm | (gap <= 1) | (story.by_weekday[:, None] & (gap == 7))
    # An article may have been updated on the day after its date.
    possible = (own_day > 0) & (days > 0) & (days <= story.published[:, None] + 1)
    winners = (totals * ((movable & possible) | (gap == 0))).argmax(1)
    return days[np.arange(len(days)), winners]
