"""A story's statements as arrays: their days, their wording, and which are like which."""

import re
from collections.abc import Sequence

import numpy as np

from crosscoref.chronology.ranker import Network
from crosscoref.chronology.statements import Statement
from crosscoref.chronology.words import unit, weighted_stems

STATED, OPENING, PUBLISHED = 0, 1, 2  # where a statement's day comes from
_NEIGHBOURS = 48
_ROWS = 512  # statements that are compared with all the others at once
_TOP, _WEEK = 3, 7
_WORDING = {
    "foretells": r"\b(?:will|won['’]t|(?:is|are|was|were) (?:\w+ )?(?:expected|set|scheduled|due|"
    r"poised|likely|slated|preparing) to|plans? to|ahead of)\b",
    "doubts": r"\b(?:would|could|might|may|should|must|if|whether)\b",
    "denies": r"\b(?:not|no|never)\b|n['’]t\b",
    "says": r"\b(?:said|says|told|added|wrote|tweeted|asked|according)\b",
    "quotes": r"^[\"“‘']|[\"”’]$",
    "asks": r"\?\W*$",
    "speaks": r"\b(?:I|[Ww]e|[Yy]ou|[Oo]ur|[Mm]y|me)\b",
    "pronoun": r"^(?:[^,]{0,30}, )?(?i:he|she|it|they|his|her|its|their)\b",
    "refers": r"^(?:This|That|These|Those|Such|Both|Others?|Some)\b|\b(?:also|too|again)\b",
    "joins": r"^(?:But|And|Yet|So|Still|However|Meanwhile|Then|Instead|Also)\b",
    "follows": r"\b(?:came|comes?|follow(?:s|ed)) (?:\w+ ){0,4}(?:after|as|amid|before)\b",
    "delays": r"^(?:As|When|While|After|With|In|At|For|During|Although|Despite|\w+ing)\b",
    "past": r"^(?:\S+ ){1,10}[a-z]+ed\b",
    "present": r"^(?:\S+ ){1,8}(?:is|are)\b",
    "perfect": r"\b(?:has|have) (?:\w+ )?\w+(?:ed|en)\b",
    "earlier": r"\bhad (?:\w+ )?\w+(?:ed|en)\b|\b(?:ago|last (?:week|month|year)|earlier this)\b",
    "counts": r"\d",
    "labels": r"[:|]|\b(?:Photo|Getty|Caption)",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _WORDING.items()}


class Story:
    """Every array has a row for each statement."""

    def __init__(self, statements: Sequence[Statement], vectors: np.ndarray) -> None:
        self.statements, self.vectors = statements, vectors  # [n, dim]
        self.article = np.array([s.article for s in statements])
        self.published = np.array([s.published for s in statements])
        self.depth = np.array([s.depth for s in statements])
        self.quotable = np.array([s.quotable for s in statements])
        self.n_articles = len(set(self.article))
        self.day, self.day_from = np.array(_first_days(statements)).T
        self.by_weekday = np.array([bool(s.stated and s.stated.weekday) for s in statements])
        self.wording = {
            name: np.array([bool(pattern.search(s.text)) for s in statements])
            for name, pattern in _PATTERNS.items()
        }
        # What all of a story's sentences share does not tell them apart.
        self.centred = unit(vectors - vectors.sum(0) / (len(vectors) + 30))
        self.stems = weighted_stems([s.text for s in statements])
        self.neighbours, self.likeness = self._nearest()

    def _nearest(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Each statement's likest others, and measures of their likeness: all [n, n_neighbours]."""
        n, parts = len(self.statements), []
        shares, present = self.stems.power(2), self.stems.sign()
        for start in range(0, n, _ROWS):
            rows = slice(start, start + _ROWS)
            measures = (
                self.centred[rows] @ self.centred.T,
                (self.stems[rows] @ self.stems.T).toarray(),
                self.vectors[rows] @ self.vectors.T,
                (shares[rows] @ present.T).toarray(),
                (present[rows] @ shares.T).toarray(),
            )
            distance = -(measures[0] + measures[1])
            np.fill_diagonal(distance[:, rows], np.inf)
            width = min(_NEIGHBOURS, n - 1)
            nearest = np.argpartition(distance, width, axis=1)[:, :width]
            parts.append([nearest, *(np.take_along_axis(m, nearest, 1) for m in measures)])
        neighbours, *joined = map(np.concatenate, zip(*parts, strict=True))
        names = "centred", "stems", "cosine", "covered", "covers"
        return neighbours, dict(zip(names, joined, strict=True))

    def apart(self, one: np.ndarray | int, other: np.ndarray) -> np.ndarray:
        """Whether statements, by their numbers, state days that cannot be one. Time zones put
        sources a day apart, and a weekday may have been taken for that of the week beside it."""
        stated = (self.day_from == STATED) & (self.day > 0)
        gap = np.abs(self.day[one] - self.day[other])
        weekday = self.by_weekday[one] | self.by_weekday[other]
        return stated[one] & stated[other] & (gap > 1) & ~(weekday & (gap == 7))

    def sameness(self, network: Network) -> np.ndarray:
        """The chance that each neighbour tells the same thing: [n, n_neighbours]."""
        numbers = np.arange(len(self.statements))[:, None]
        return network.chances(self.pair_features()) * ~self.apart(numbers, self.neighbours)

    def pair_features(self) -> dict[str, np.ndarray]:
        """Of each statement with each of its neighbours: all [n, n_neighbours]."""
        other = self.neighbours
        known = (self.day[:, None] > 0) & (self.day[other] > 0)
        gap = np.abs(self.day[other] - self.day[:, None]) * known
        delay = (self.published[other] - self.day[:, None]) * known * (self.published[other] > 0)
        stated = self.day_from == STATED
        features = self.likeness | {
            "same_day": known & (gap == 0),
            "gap": np.log1p(gap.clip(max=60)),
            "stated_gap": np.log1p(gap.clip(max=60)) * stated[:, None] * stated[other],
            "later": np.log1p(delay.clip(0, 60)),
            "earlier": np.log1p((-delay).clip(0, 7)),
            "stated": stated[:, None],
            "other_stated": stated[other],
            "other_headline": self.depth[other] == 0,
            "other_lead": self.depth[other] == 1,
            "same_article": self.article[other] == self.article[:, None],
            "foretells": self.wording["foretells"][:, None],
            "size": np.log(min(len(self.statements), 500)),
        }
        for name in ("foretells", "doubts", "quotes", "pronoun"):
            features[f"other_{name}"] = self.wording[name][other]
        return {name: np.broadcast_to(value, other.shape) for name, value in features.items()}


def _first_days(statements: Sequence[Statement]) -> list[tuple[int, int]]:
    """Each statement's day by its own article alone, and where that comes from."""
    openings: dict[int, int] = {}
    for s in statements:
        if s.depth <= _TOP and s.stated and 0 < s.stated.day >= s.published - _WEEK:
            openings.setdefault(s.article, s.stated.day)

    def first_day(s: Statement) -> tuple[int, int]:
        if s.stated:
            return s.stated.day, STATED  # 0 for a month or a year
        if s.article in openings and s.depth <= _TOP:
            return openings[s.article], OPENING
        past = [date.day for date in s.dates if date.day and not date.ahead]
        return (past[0], OPENING) if past and s.depth > _TOP else (s.published, PUBLISHED)

    return [first_day(statement) for statement in statements]
