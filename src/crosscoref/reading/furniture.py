"""Finds furniture: captions, credits, bylines, offers and links, which are not news."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from crosscoref.documents.fields import blanked
from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.sources import source_of
from crosscoref.documents.types import Document, Range
from crosscoref.reading.line_features import (
    is_sentence,
    placement,
    relevance,
    wording,
    wording_scores,
)
from crosscoref.reading.lines import is_opening, line_ranges

SHIPPED = Path(__file__).parents[1] / "models" / "furniture" / "furniture.safetensors"
# A correction looks like any note from the editor, but changes what the article says.
CORRECTION = re.compile(
    r"\b(?:correct(?:s|ed|ing|ions?)|to correct|clarifi\w+|retract\w+|errat\w+|misst[a-z]+"
    r"|incorrectly|(?:earlier|previous) version)\b",
    re.I,
)
_CAPITALIZED = re.compile(r"(?<=[\s)])[\"“]?[A-Z]")
# These are log odds of being furniture.
_THRESHOLD, _THRESHOLD_FOR_FIRST = -0.5, 1.0  # the first line may be the headline
_SURE_WORDING, _SURELY_NEWS = 3.0, -4.0
# What a line's wording must reach, wherever it stands, for it to be furniture.
_LEAST_FOR_OPENING, _LEAST_FOR_SENTENCE, _LEAST_FOR_PROSE = 0.0, -1.0, -2.0
_SHORTEST_PROSE = 60  # characters, such as a summary with no full stop
_LONG = 300  # characters; a longer line is seldom furniture throughout
_FEWEST_ARTICLES, _LEAST_SHARE = 3, 0.1  # of an outlet, that must have a line to make it a habit
_MOST_RELEVANCE = 0.25  # a line that shares more of its words with its article is about it
_SHORTEST_HABIT = 6  # words; a shorter line may be a row of a table


@dataclass(frozen=True, eq=False)
class FurnitureModel:
    """A logistic regression on a line's wording, then a small network on its place in the text."""

    common_words: np.ndarray  # [BUCKETS], 1 or 0
    wording_weights: np.ndarray  # [BUCKETS]
    wording_bias: np.ndarray  # [1]
    hidden_weights: np.ndarray  # [n_features, n_hidden]
    hidden_bias: np.ndarray  # [n_hidden]
    output_weights: np.ndarray  # [n_hidden]
    output_bias: np.ndarray  # [1]

    def wording_odds(self, lines: Sequence[str]) -> np.ndarray:
        """The log odds that each line is furniture, wherever it stands: [n_lines]."""
        return self._wording_scores(lines)[:, 0]

    def _wording_scores(self, lines: Sequence[str]) -> np.ndarray:
        cells = wording(lines, self.common_words)
        return wording_scores(cells, self.wording_weights, self.wording_bias)

    def is_furniture(self, lines: Sequence[str]) -> np.ndarray:
        """Judges all the lines of one text: [n_lines]."""
        scores = self._wording_scores(lines)
        hidden = placement(lines, scores, self.common_words) @ self.hidden_weights
        odds = np.maximum(hidden + self.hidden_bias, 0) @ self.output_weights + self.output_bias
        # Prose needs suspect wording too: position alone would mark a wire's last paragraph.
        least = np.select(
            [np.array([*map(test, lines)]) for test in (is_opening, is_sentence, _is_prose)],
            [_LEAST_FOR_OPENING, _LEAST_FOR_SENTENCE, _LEAST_FOR_PROSE],
            -np.inf,
        )
        needed = np.r_[_THRESHOLD_FOR_FIRST, np.full(len(lines) - 1, _THRESHOLD)]
        by_wording = scores[:, 0]
        return ((odds > needed) & (by_wording > least)) | (by_wording > _SURE_WORDING)


@cache
def shipped_furniture_model() -> FurnitureModel:
    """Loads the furniture model, which every coreference model shares."""
    return FurnitureModel(**{name: a.astype(np.float32) for name, a in load_file(SHIPPED).items()})


class Habits:
    """The lines that each outlet puts in many articles, whatever they are about.

    Wires repeat sentences of news too, but those share words with the articles around them.
    Documents whose outlet is unknown count as one outlet's.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self._n_articles: Counter[str] = Counter()
        self._n_unrelated: Counter[int] = Counter()  # by the hash of an outlet and a line
        self._n_related: Counter[int] = Counter()
        seen = set[int]()
        for document in documents:
            outlet = _outlet(document)
            lines = [document.text[start:end] for start, end in line_ranges(document.text)]
            keys = [_key(outlet, line) for line in lines]
            # Versions of one article repeat each other, and count once.
            repeated = (line for line, key in zip(lines, keys, strict=True) if key in seen)
            if 2 * sum(map(len, repeated)) > len(document.text):
                continue
            seen.update(keys)
            self._n_articles[outlet] += 1
            for key, share in dict(zip(keys, relevance(lines), strict=True)).items():
                (self._n_related if share > _MOST_RELEVANCE else self._n_unrelated)[key] += 1

    def has(self, outlet: str, line: str) -> bool:
        key = _key(outlet, line)
        needed = max(_FEWEST_ARTICLES, _LEAST_SHARE * self._n_articles[outlet])
        count = self._n_unrelated[key] - self._n_related[key]
        return count >= needed and len(line.split()) >= _SHORTEST_HABIT


def find_furniture(document: Document, habits: Habits, model: FurnitureModel) -> list[Range]:
    """The ranges of a document's furniture, in order, or none if no news would be left."""
    text, outlet, title = document.text, _outlet(document), source_of(document).title
    ranges = line_ranges(text)
    if not ranges:
        return []
    lines = [text[start:end] for start, end in ranges]
    # Under a known headline, a short first line is more likely to be a byline.
    headline = [title] if title and title not in text and lines[0] not in title else []
    judged = model.is_furniture([*headline, *lines])[len(headline) :]
    # A line just above long furniture, as in a gallery of captions, is furniture throughout.
    long_furniture = judged & np.array([_is_prose(line) for line in lines])
    in_series = [*long_furniture[1:], False]
    found = []
    for number, (span, line) in enumerate(zip(ranges, lines, strict=True)):
        if habits.has(outlet, line):
            found.append(span)
        elif judged[number] and " ".join(line.split()) != title and not CORRECTION.search(line):
            is_whole = in_series[number] and len(line) <= _LONG
            found += [span] if is_whole else _without_news(text, span, model)
    return found if blanked(text, found).strip() else []


def _without_news(text: str, line: Range, model: FurnitureModel) -> list[Range]:
    """The furniture in a line. A scraper often runs it into the paragraph beside it."""
    sentences = [*sentence_ranges(text, *line)]
    odds = model.wording_odds([text[start:end] for start, end in sentences])
    least = _LEAST_FOR_PROSE if line[1] - line[0] > _LONG else _SURELY_NEWS
    kept = [*compress(sentences, odds > least)]
    if len(kept) == len(sentences):
        kept = [line]
    return [(start, _start_of_news(text, start, end, model)) for start, end in kept]


def _start_of_news(text: str, start: int, end: int, model: FurnitureModel) -> int:
    """In "Watch the video Police said that...", the offset of "Police". Otherwise `end`."""
    cuts = [word.start() for word in _CAPITALIZED.finditer(text, start + 1, end - _SHORTEST_PROSE)]
    if not cuts or not is_sentence(text[start:end]):
        return end
    before = model.wording_odds([text[start:cut] for cut in cuts])
    after = model.wording_odds([text[cut:end] for cut in cuts])
    contrast = np.where((before > 0) & (after < _SURELY_NEWS), before - after, 0)
    return start + len(text[start : cuts[contrast.argmax()]].rstrip()) if contrast.any() else end


def _is_prose(line: str) -> bool:
    return len(line) >= _SHORTEST_PROSE


def _outlet(document: Document) -> str:
    return (source_of(document).outlet or "").casefold()


def _key(outlet: str, line: str) -> int:
    return hash((outlet, *line.split()))
