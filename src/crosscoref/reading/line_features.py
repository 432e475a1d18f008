"""Describes lines for the furniture model: each by its wording, and by its place in its text."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

BUCKETS = 2**17
_TOKEN = re.compile(r"\w+|\S")
_CONTENT_WORD = re.compile(r"[^\W\d_]{4,}")
_CAPITAL = re.compile(r"(?<![^ ])[A-Z]")
_FIGURE = re.compile(r"(?<![^ ])\W?\d")
_FULL_STOP = re.compile(r"[.!?][\"'”’]?$")
_PLAIN_SIGNS = str.maketrans("“”‘’—–", "\"\"''--")
_FIRST, _LAST = 28, 12  # tokens; what gives furniture away stands at either end of a line
_MIX = np.uint64(0x9E3779B97F4A7C15)
_WORD, _SHAPE = 0, 1
# A run is a feature: a word, two words, a word and a shape, or shapes such as "Xx , Xx".
_RUNS = ([_WORD], [_WORD, _WORD], [_WORD, _SHAPE], [_SHAPE] * 2, [_SHAPE] * 4)


def wording(lines: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hashed runs of tokens, [n_lines, BUCKETS], as a sparse matrix's rows, columns and values."""
    tokens = [_tokens(line) for line in lines]
    sizes = np.array([len(line) for line in tokens])
    rows = np.repeat(np.arange(len(lines)), sizes)  # [n_tokens]
    hashes = np.array([_hashes(token) for line in tokens for token in line], np.uint64)
    cells = []
    for number, run in enumerate(_RUNS):
        n_runs = max(len(rows) - len(run) + 1, 0)
        mixed = np.full(n_runs, number, np.uint64)
        for offset, part in enumerate(run):
            mixed = (mixed + hashes[offset : offset + n_runs, part]) * _MIX
        in_one_line = rows[:n_runs] == rows[len(run) - 1 :]
        columns = (mixed >> np.uint64(40)).astype(np.int64) % BUCKETS
        cells.append((rows[:n_runs] * BUCKETS + columns)[in_one_line])
    rows, columns = np.divmod(np.unique(np.concatenate(cells)), BUCKETS)
    return rows, columns, sizes[rows] ** -0.3  # a long line dilutes a cue, but only a little


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    tokens[_FIRST:-_LAST] = ["<cut>"] * (len(tokens) > _FIRST + _LAST)
    return ["<start>", *tokens, "<end>"]


@lru_cache(maxsize=2**16)
def _hashes(token: str) -> tuple[int, int]:
    """Of its word and of its shape."""
    word = shape = re.sub(r"\d", "0", token.lower().translate(_PLAIN_SIGNS))
    if token[0].isalpha():
        shape = "X" if token.isupper() else "Xx" if token[0].isupper() else "x"
    return crc32(word.encode(errors="replace")), crc32(shape.encode(errors="replace"))


def placement(lines: Sequence[str], odds: np.ndarray) -> np.ndarray:
    """Each line among the others of its text, [n_lines, n_features].

    odds: [n_lines], the log odds that each is furniture, by its wording alone.
    """
    numbers, times = np.arange(len(lines)), Counter(lines)
    scores = odds.clip(-8, 8) / 4
    sentences = np.array([is_sentence(line) for line in lines])
    lengths = np.log([len(line) for line in lines]) - 4
    columns = [
        scores,
        sentences,
        lengths,
        relevance(lines),
        [len(_CAPITAL.findall(line)) / (line.count(" ") + 1) for line in lines],
        [len(_FIGURE.findall(line)) / (line.count(" ") + 1) for line in lines],
        [times[line] > 1 for line in lines],
        *(_shifted(scores, by, -1) for by in (-1, 1, 2, 3)),
        *(_shifted(values, by, 1) for values in (sentences, lengths) for by in (-1, 1)),
        numbers == 0,
        numbers < 4,
        numbers == numbers[-1],
        numbers > numbers[-1] - 3,
    ]
    return np.array(columns, np.float32).T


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
