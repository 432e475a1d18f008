"""Sentences as bags of word stems, weighted by how rare each is in their story."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=...)(?:e?ments?|ings?|ed|ions?|ie[sd]|es|e|y|(?<!s)s)$")
_COMMON = frozenset(
    "about after also an and are as at be been before but by did do for from had has have he her "
    "his in into is it its mr mrs ms of on or said says she that the their them they this to was "
    "we were when which while who with today yesterday morning afternoon evening night monday "
    "tuesday wednesday thursday friday saturday sunday".split()
)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    return word if word[0].isdigit() else _ENDING.sub("", word)[:6]


def stems(text: str) -> list[str]:
    return sorted({_stem(word) for word in _WORD.findall(text.lower()) if word not in _COMMON})


def weighted_stems(texts: Sequence[str]) -> csr_array:
    """[n_texts, n_stems], with rows of length 1."""
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(stem, len(numbers)) for stem in stems(text)] for text in texts]
    columns = np.array([number for row in rows for number in row], int)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    # In a handful of sentences, a word that all of them share may still be a rare one.
    rarity = np.log((len(texts) + 50) / (np.bincount(columns)[columns] + 1))
    weights = rarity / np.sqrt(np.bincount(owners, rarity**2))[owners]
    shape = len(texts), len(numbers)
    return csr_array((weights.astype(np.float32), (owners, columns)), shape=shape)


def hashed_stems(texts: Sequence[str], dim: int) -> np.ndarray:
    """[n_texts, dim], with rows of length 1. They stand in for a sentence encoder's vectors."""
    vectors = np.zeros((len(texts), dim), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for stem in stems(text):
            sign, place = divmod(zlib.crc32(stem.encode()) % (2 * dim), dim)
            vector[place] += 2 * sign - 1
    return unit(vectors)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
