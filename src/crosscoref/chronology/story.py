"""Holds, as arrays, those of a story's statements that could become rows or sources."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from crosscoref.chronology.clarity import Clarity
from crosscoref.chronology.statements import Statement
from crosscoref.chronology.words import unit, weighted_stems

STATED, OPENING, RECALLED, PUBLISHED = range(4)  # where a statement's day comes from
_TOP = 3  # sentences that make an article's opening
_LEAST_CLARITY = 0.12  # by wording alone
_LEAST_BELOW_TOP = 0.35  # the same, for a sentence below the opening that states no day
_SAME_NEWS = 0.5  # the cosine from which two sentences of an opening share their day
_FRESH = 7  # days for which an opening's day is that of its news


def worth_encoding(statements: Sequence[Statement], by_wording: np.ndarray) -> list[bool]:
    """Whether each statement could be quoted, and so is worth the slow step of encoding.

    by_wording: each statement's clarity, [n_statements].
    """

    def is_worth(statement: Statement, clarity: float) -> bool:
        if statement.depth == 0:  # a headline shows what its article's news is
            return True
        placed = statement.states_a_day or statement.depth <= _TOP
        least = _LEAST_CLARITY if placed else _LEAST_BELOW_TOP
        return statement.quotable and (statement.depth == 1 or clarity > least)

    return [*map(is_worth, statements, by_wording)]


class Story:
    """Every array has a row for each of `statements`."""

    def __init__(
        self,
        all_statements: Sequence[Statement],
        clarity: Clarity,
        vectors_of: Callable[[Sequence[str]], np.ndarray],
    ) -> None:
        by_wording = clarity.from_wording(all_statements)
        kept = worth_encoding(all_statements, by_wording)
        self.all_statements = all_statements  # the days that the others state still count
        self.statements = statements = [*compress(all_statements, kept)]
        texts = [statement.text for statement in statements]

        self.vectors = vectors_of(texts)  # [n, dim]
        # What all of a story's sentences share does not tell them apart.
        self.centred = unit(self.vectors - self.vectors.sum(0) / (len(texts) + 30))
        self.stems, self.earliness = weighted_stems(texts)  # both [n, n_stems]
        self.clarity = by_wording[kept] + clarity.from_vectors(self.vectors)

        self.n_articles = len({statement.article for statement in all_statements})
        self.article = np.array([s.article for s in statements], int)
        self.published = np.array([s.published for s in statements], int)
        self.depth = np.array([s.depth for s in statements], int)
        self.quotable = np.array([s.quotable for s in statements], bool)
        self.by_weekday = np.array([bool(s.stated and s.stated.weekday) for s in statements], bool)
        self.day, self.day_from = np.array(self._own_days(), int).reshape(-1, 2).T

    def _own_days(self) -> list[tuple[int, int]]:
        """Each statement's day by its own article alone, and where that comes from."""
        dating: dict[int, tuple[int, np.ndarray]] = {}  # by article: its opening's day and sentence
        for s, vector in zip(self.statements, self.vectors, strict=True):
            if s.depth <= _TOP and s.stated and 0 < s.stated.day >= s.published - _FRESH:
                dating.setdefault(s.article, (s.stated.day, vector))

        def own_day(s: Statement, vector: np.ndarray) -> tuple[int, int]:
            if s.stated:
                return s.stated.day, STATED  # 0 for a month or a year
            if s.depth <= _TOP and s.article in dating:
                day, dated_vector = dating[s.article]
                if s.depth == 0 or vector @ dated_vector > _SAME_NEWS:
                    return day, OPENING
            asides = [date.day for date in s.dates if date.day and not date.ahead]
            return (asides[0], RECALLED) if asides and s.depth > _TOP else (s.published, PUBLISHED)

        return [*map(own_day, self.statements, self.vectors)]
