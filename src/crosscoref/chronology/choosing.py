"""Chooses what happened, and then the sentence that tells it."""

import re
from collections.abc import Iterator

import numpy as np

from crosscoref.chronology.likeness import SAME, Neighbours
from crosscoref.chronology.story import RECALLED

_SAME_DAY = 0.8  # what is left of a score for each row of its day
_RECALLED = 0.5  # what is left of it if its day is that of something which it only recalls
_PRONOUN_FIRST = 0.5  # the same, if it opens with a pronoun
_MOST_LIFT = 4
_OTHER_DAY = 0.5  # how far a like statement of another day counts as a repeat
_LEAD = 1.5  # how much an article's lead is preferred as the quotation
_PRONOUN = re.compile(r"(?:He|She|It|They|His|Her|Its|Their)\b")
# What a page has run into a sentence: a gallery's label, a credit, or a button's "CLOSE".
_PAGE_LABEL = re.compile(
    r"\b(?:Photos?|Pictures?|Video|Watch|Read more|Related):| \| |Hide Caption|Getty Images"
    r"|^[A-Z]{4,} (?:A|An|The|On|In|As|After|Even|When|While)\b(?![\w.])|\w MORE\b"
)


def chosen_rows(
    neighbours: Neighbours,
    same: np.ndarray,
    days: np.ndarray,
    importance: np.ndarray,
    recalled: np.ndarray,
    cited: np.ndarray,
) -> Iterator[tuple[int, float]]:
    """The number of each statement to quote, and its score, with the best first.

    same, and whether a neighbour would be cited: [n_statements, n_neighbours].
    days, importance, and how much each one's day is recalled, from 0 to 1: [n_statements].
    """
    story, numbers = neighbours.story, neighbours.numbers
    clear = np.exp(story.clarity.clip(0, 1) - 1)
    scores = importance * clear * story.quotable
    scores[story.day_from == RECALLED] *= _RECALLED
    scores[[bool(_PRONOUN.match(s.shown)) for s in story.statements]] *= _PRONOUN_FIRST
    scores[[bool(_PAGE_LABEL.search(s.shown)) for s in story.statements]] = 0
    # Within a group, wording matters more than importance does.
    preference = clear**2 * np.where(story.depth == 1, _LEAD, 1)
    # A day that the whole story looks back on needs a row, even if nobody reported it plainly.
    lift = 1 + _MOST_LIFT * recalled**4
    while scores.any():
        lifted = scores * lift / (1 - scores + scores * lift)  # the odds are multiplied
        leader = int(lifted.argmax())
        on_day = days == days[leader]
        group = [leader, *numbers[leader][(same[leader] > SAME) & on_day[numbers[leader]]]]
        quoted = int(group[(scores[group] * preference[group]).argmax()])
        yield quoted, float(lifted[leader])

        scores *= 1 - _repeating(quoted, numbers, same) * np.where(on_day, 1, _OTHER_DAY)
        lift[on_day] = 1
        scores[on_day & (days > 0)] *= _SAME_DAY
        scores[[leader, quoted, *numbers[quoted][cited[quoted]]]] = 0


def _repeating(quoted: int, numbers: np.ndarray, same: np.ndarray) -> np.ndarray:
    """The chance that each statement repeats the quoted one, the higher of both directions: [n]."""
    chances = np.zeros(len(numbers))
    chances[numbers[quoted]] = same[quoted]
    rows, places = np.nonzero(numbers == quoted)
    chances[rows] = np.maximum(chances[rows], same[rows, places])
    return chances
