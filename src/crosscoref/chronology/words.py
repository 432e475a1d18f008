"""Turns sentences into bags of word stems, weighted by how rare each is in their story."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosscoref.lexicon.words import stem

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")
_FRONT = 9  # stems in which a sentence usually tells its own news
_COMMON = frozenset(
    "about after also an and are as at be been before but by did do for from had has have he her "
    "his in into is it its mr mrs ms of on or said says she that the their them they this to was "
    "we were when which while who with today yesterday morning afternoon evening night monday "
    "tuesday wednesday thursday friday saturday sunday".split()
)


def stems(text: str) -> list[str]:
    """The stems of a text's uncommon words, each once, in the order of the text."""
    words = _WORD.findall(text.lower())
    return list(dict.fromkeys(stem(word) for word in words if word not in _COMMON))


def weighted_stems(texts: Sequence[str]) -> tuple[csr_array, csr_array]:
    """Their weights, in rows of length 1; and how early each comes in its text, from 1 down to 0.

    Both are [n_texts, n_stems].
    """
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(word, len(numbers)) for word in stems(text)] for text in texts]
    columns = np.array([number for row in rows for number in row], int)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    # In a handful of sentences, a word that all of them share may still be a rare one.
    rarity = np.log((len(texts) + 50) / (np.bincount(columns)[columns] + 1))
    weights = rarity / np.sqrt(np.bincount(owners, rarity**2))[owners]
    earliness = 1 / (1 + (np.array([n for row in rows for n in range(len(row))]) / _FRONT) ** 4)

    def table(values: np.ndarray) -> csr_array:
        return csr_array((values.astype(np.float32), (owners, columns)), (len(texts), len(numbers)))

    return table(weights), table(earliness)


def hashed_stems(texts: Sequence[str], dim: int) -> np.ndarray:
    """Stand-ins for a sentence encoder's vectors: [n_texts, dim], with rows of length 1."""
    vectors = np.zeros((len(texts), dim), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in stems(text):
            sign, place = divmod(zlib.crc32(word.encode()) % (2 * dim), dim)
            vector[place] += 2 * sign - 1
    return unit(vectors)


def unit_rows(table: csr_array) -> csr_array:
    lengths = np.sqrt(table.power(2).sum(1)).clip(1e-6)
    return csr_array(table.multiply(1 / lengths[:, None]))


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
