"""Judges how plainly a sentence, read alone, says that something happened.

"A jury convicted Tom Bell on Monday" is near 1. Forecasts, comment, captions and sentences that
lean on those around them are near 0.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
from scipy.sparse import csr_array

from crosscoref.chronology.statements import Statement

N_CLUES = 2**14  # clues are hashed to this many columns
_TOKEN = re.compile(r"[^\W_]+(?:[.'’-][^\W_]+)*|[^\w\s.]")
# Words of a kind share a shape, so that what is learned of one holds for all.
_KINDS = {
    "he": "he she it they his her its their him them",
    "we": "i we you our my",
    "this": "this these those such both other another",
    "is": "is are",
    "was": "was were",
    "has": "has have",
    "will": "will would could might may should must can",
    "said": "said told",
    "after": "after before since following despite amid",
    "while": "while when although though because if whether",
    "who": "who which where",
    "why": "what why how",
    "Day": "monday tuesday wednesday thursday friday saturday sunday today yesterday tonight",
}
_OWN_SHAPE = (
    "a an the that some there be been had says not no also but and or as to of in on at by for "
    "with from according ago last next"
)
_SHAPES = {word: word for word in _OWN_SHAPE.split()} | {
    word: shape for shape, words in _KINDS.items() for word in words.split()
}
_VERBS = ("is", "was", "has", "had", "will", "said", "says", "-ed")  # shapes


@dataclass(frozen=True)
class Clarity:
    """A linear model in two parts. The first needs no encoder, and decides what is encoded."""

    weights: dict[str, np.ndarray]

    def from_wording(self, statements: Sequence[Statement]) -> np.ndarray:
        """Each statement's clarity by its words alone: [n_statements]."""
        return clue_table(statements) @ self.weights["clues"] + self.weights["bias"]

    def from_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """What the vectors add to `from_wording`: [n_statements, dim] to [n_statements]."""
        return (vectors - self.weights["mean"]) @ self.weights["vector"]


def clue_table(statements: Sequence[Statement]) -> csr_array:
    """[n_statements, N_CLUES], with 1 for each clue that a statement has."""
    rows = [
        sorted({zlib.crc32(clue.encode(errors="replace")) % N_CLUES for clue in _clues(s)})
        for s in statements
    ]
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), N_CLUES))


def _clues(statement: Statement) -> list[str]:
    words = _TOKEN.findall(statement.shown) or ["."]
    shapes = [*map(_shape, words)]
    outline = ["^", *(shape for shape, _ in groupby(shapes)), "$"]
    verbs = (n for n, shape in enumerate(shapes) if shape in _VERBS)
    opening = zip(words[: next(verbs, len(words)) + 3], shapes, strict=False)
    return [
        f"length {min(len(words) // 5, 10)}",
        f"depth {min(statement.depth, 4)}",
        f"first {words[0].lower()}",
        *(f"starts {' '.join(outline[:size])}" for size in (2, 3, 4)),
        *(f"opening {word if word[0].islower() else shape}" for word, shape in opening),
        *(f"shape {shape}" for shape in outline),
        *(f"shapes {one} {other}" for one, other in pairwise(outline)),
        *(f"word {word}" for word in words if word[0].islower()),
    ]


@lru_cache(maxsize=2**16)
def _shape(word: str) -> str:
    """What is left of a word without its topic: "the Name -ed a word on Day"."""
    lower = word.lower()
    if lower in _SHAPES and word not in ("May", "WHO"):
        return _SHAPES[lower]
    if not word[0].isalpha():
        return "9" if word[0].isdigit() else re.sub("[“”]", '"', word)
    if word[0].isupper():
        return "NAME" if word.isupper() and word.isalpha() and len(word) > 3 else "Name"
    if lower.endswith("ed") and "-" not in lower:
        return "-ed"
    return "-ing" if lower.endswith("ing") else "word"
