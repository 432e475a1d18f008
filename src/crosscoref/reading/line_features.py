"""Describes lines for the furniture model: each by its wording, and by its place in its text."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from crosscoref.reading.lines import is_opening

BUCKETS = 2**17
_TOKEN = re.compile(r"\w+|\S")
_CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")
_CAPITAL = re.compile(r"(?<![^ ])[A-Z]")
_FIGURE = re.compile(r"(?<![^ ])\W?\d")
_FULL_STOP = re.compile(r"[.!?…][\"'”’]?$")
_PLAIN_SIGNS = str.maketrans("“”‘’—–", "\"\"''--")
_FIRST, _LAST = 28, 12  # tokens; what gives furniture away stands at either end of a line
_MIX = np.uint64(0x9E3779B97F4A7C15)
_WORD, _SHAPE, _KIND = 0, 1, 2
# A run is a feature: a word, two words, shapes such as "Xx , Xx", or kinds such as "Name -s at".
_RUNS = (
    [_WORD],
    [_WORD, _WORD],
    [_WORD, _SHAPE],
    [_SHAPE] * 2,
    [_SHAPE] * 4,
    [_KIND] * 2,
    [_KIND] * 3,
)
_NAME = 1  # the kind of a word with a capital that is not a common word
_ENDING = re.compile(r"(?:[^s]s|ed|ing)$")
_CAPITALIZED = re.compile(r"\b[A-Z][a-z]+")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?][\"'”’]? ")

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]  # a sparse matrix's rows, columns and values


def wording(lines: Sequence[str], common: np.ndarray) -> Cells:
    """Hashed runs of tokens, [n_lines, BUCKETS].

    common: [BUCKETS], 1 for a common word. It tells a byline from a headline in capitals.
    """
    tokens = [_tokens(line) for line in lines]
    sizes = np.array([len(line) for line in tokens])
    rows = np.repeat(np.arange(len(lines)), sizes)  # [n_tokens]
    hashes = np.array([_hashes(token) for line in tokens for token in line], np.uint64)
    capitalized = hashes[:, _KIND] == _hashes("Word")[_KIND]
    hashes[capitalized & (common[hashes[:, _WORD] % np.uint64(BUCKETS)] == 0), _KIND] = _NAME
    cells = []
    for number, run in enumerate(_RUNS):
        n_runs = max(len(rows) - len(run) + 1, 0)
        mixed = np.full(n_runs, number, np.uint64)
        for offset, part in enumerate(run):
            mixed = (mixed + hashes[offset : offset + n_runs, part]) * _MIX
        in_one_line = rows[:n_runs] == rows[len(run) - 1 :]
        columns = (mixed >> np.uint64(40)).astype(np.int64) % BUCKETS
        cells.append((rows[:n_runs] * BUCKETS + columns)[in_one_line])
    ordered = np.sort(np.concatenate(cells))  # `np.unique` is many times slower
    rows, columns = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], BUCKETS)
    return rows, columns, sizes[rows] ** -0.3  # a long line dilutes a cue, but only a little


def wording_scores(cells: Cells, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """Each line's log odds of being furniture, and its strongest cue's weight: [n_lines, 2]."""
    rows, columns, values = cells
    starts, cues = np.flatnonzero(np.diff(rows, prepend=-1)), weights[columns]
    return np.c_[np.add.reduceat(cues * values, starts) + bias, np.maximum.reduceat(cues, starts)]


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if len(tokens) > _FIRST + _LAST:
        tokens[_FIRST:-_LAST] = ["<cut>"]
    return ["<start>", *tokens, "<end>"]


@lru_cache(maxsize=2**16)
def _hashes(token: str) -> tuple[int, ...]:
    """Hashes a token's word, shape and kind. A kind keeps endings and short words, for tense."""
    word = shape = kind = re.sub(r"\d", "0", token.lower().translate(_PLAIN_SIGNS))
    if token[0].isupper():
        shape = kind = "X" if token.isupper() else "Xx"
    elif token[0].isalpha():
        shape = "x"
        if len(word) > 3:
            kind = f"-{word[-1]}" if _ENDING.search(word) else "x"
    return tuple(crc32(part.encode(errors="replace")) for part in (word, shape, kind))


def bucket_of(word: str) -> int:
    return _hashes(word)[_WORD] % BUCKETS


def placement(lines: Sequence[str], by_wording: np.ndarray, common: np.ndarray) -> np.ndarray:
    """Features of each line's position and neighbours in its text: [n_lines, n_features].

    by_wording: [n_lines, 2], from `wording_scores`.
    """
    numbers, times = np.arange(len(lines)), Counter(lines)
    scores, cues = by_wording.T.clip(-8, 8) / 4
    sentences = np.array([is_sentence(line) for line in lines])
    lengths = np.log([len(line) for line in lines]) - 4
    n_words = np.array([line.count(" ") + 1 for line in lines])
    openings = np.array([is_opening(line) for line in lines])
    n_sentences_before = np.cumsum(sentences) - sentences
    in_head = n_sentences_before == 0
    n_names, n_strangers, by_stranger = _names(lines, common).T
    columns = [
        scores,
        cues,
        sentences,
        lengths,
        openings,
        openings & in_head,
        relevance(lines),
        n_names / n_words,
        n_strangers / n_words,
        by_stranger,
        [len(_CAPITAL.findall(line)) for line in lines] / n_words,
        [len(_FIGURE.findall(line)) for line in lines] / n_words,
        [times[line] > 1 for line in lines],
        [line.endswith(":") for line in lines],
        [not is_sentence(line) and bool(_INNER_STOP.search(line)) for line in lines],
        *(_shifted(scores, by, -1) for by in (-2, -1, 1, 2, 3)),
        *(_shifted(values, by, 1) for values in (sentences, lengths) for by in (-1, 1)),
        _shifted(openings, 1, 0),
        in_head,
        in_head * np.maximum.accumulate(cues),
        n_sentences_before + sentences == sentences.sum(),
        numbers == 0,
        numbers == 1,
        numbers < 4,
        numbers == numbers[-1],
        numbers > numbers[-1] - 3,
    ]
    return np.array(columns, np.float32).T


def _names(lines: Sequence[str], common: np.ndarray) -> np.ndarray:
    """Each line's count of names, its count of strangers, and whether it opens with a stranger.

    A stranger is named in no other line, as authors and photographers are. Returns [n_lines, 3].
    """
    words = {line: {*_CAPITALIZED.findall(line)} for line in lines}
    n_lines_with = Counter(word for found in words.values() for word in found)
    all_names = {word for word in n_lines_with if not common[bucket_of(word)]}
    counts = []
    for line in lines:
        names = words[line] & all_names
        strangers = {name for name in names if n_lines_with[name] == 1}
        counts.append((len(names), len(strangers), line.partition(" ")[0] in strangers))
    return np.array(counts)


def is_sentence(line: str) -> bool:
    return bool(_FULL_STOP.search(line[-2:]))


def relevance(lines: Sequence[str]) -> np.ndarray:
    """The share of each line's longer words that a different line has too: [n_lines]."""
    words = {line: {word[:6] for word in _CONTENT_WORD.findall(line.lower())} for line in lines}
    n_lines_with = Counter(word for found in words.values() for word in found)
    shared = [sum(n_lines_with[word] > 1 for word in words[line]) for line in lines]
    return np.array(shared) / [max(len(words[line]), 1) for line in lines]


def _shifted(values: np.ndarray, by: int, outside: float) -> np.ndarray:
    """For each line, the value of the line so many before it."""
    padding = np.full(abs(by), outside)
    return np.r_[padding, values][: len(values)] if by > 0 else np.r_[values, padding][-by:]
