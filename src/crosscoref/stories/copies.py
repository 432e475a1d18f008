"""Finds copies and reprints, which must count once as evidence.

A missed copy is only resolved on its own, while a false one loses what it alone says. So a text
that changes one word of substance is no copy, however much else it shares.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from zlib import crc32

import numpy as np

from crosscoref.stories.linking import Map
from crosscoref.stories.reprints import reprinted, words_of

_SHORT = 60  # words; a shorter text is a copy only within days
_SHORTEST = 20  # and one shorter than this, only word for word
_NEAR_DAYS = 3
_KEPT = 0.3  # of either text, the least that the two must share
_KEYS, _POSTINGS, _CANDIDATES = 8, 8, 4


def originals(texts: Iterable[str], dates: Iterable[date | None], each: Map = map) -> list[int]:
    """Each document's original, or itself: the earliest, then the longest, then by its text."""
    documents = list(zip(texts, dates, strict=True))
    index: dict[int, tuple[int, ...]] = {}  # the latest originals under each key
    kept: dict[int, np.ndarray] = {}  # their shingles
    found = list(range(len(documents)))

    def precedence(number: int) -> tuple[date, int, str]:
        text, day = documents[number]
        return day or date.max, -len(text), text

    alike = [[*own] for _, own in groupby(sorted(found, key=precedence), documents.__getitem__)]
    sketches = each(_sketch, (documents[number][0] for number, *_ in alike))
    for (number, *repeats), (shingles, keys) in zip(alike, sketches, strict=True):
        text, day = documents[number]
        votes = Counter(other for key in keys for other in index.get(key, ()))
        # The first key stands for the whole text, and boilerplate cannot crowd it out.
        votes.update(dict.fromkeys(index.get(keys[0], ()), len(keys)))
        for other, _ in votes.most_common(_CANDIDATES):
            # Most candidates fail this, which spares reading them again.
            near = not len(shingles) or _share(shingles, kept[other]) >= _KEPT
            if near and is_copy(text, day, *documents[other]):
                found[number] = other
                break
        else:
            kept[number] = shingles
            for key in keys:
                index[key] = (number, *index.get(key, ()))[:_POSTINGS]
        for repeat in repeats:
            found[repeat] = found[number]
    return found


def signature(text: str) -> list[int]:
    """Up to 17 keys of 63 bits, the same on any machine. A copy shares some with its original."""
    return _sketch(text)[1]


def _sketch(text: str) -> tuple[np.ndarray, list[int]]:
    shingles = _shingles(words := words_of(text))
    # The smallest hashes are a sample that two texts draw alike. A cut leaves the top's intact.
    sample = [*np.unique(shingles)[:_KEYS], *np.unique(shingles[:_SHORT])[:_KEYS]]
    return shingles, [*dict.fromkeys([crc32(" ".join(words).lower().encode()), *map(int, sample)])]


def is_copy(text: str, day: date | None, original: str, original_day: date | None) -> bool:
    mine, theirs = ([word.lower() for word in words_of(own)] for own in (text, original))
    if not mine:
        return text == original
    shared = len(mine) if mine == theirs else reprinted(text, original)
    if shared < _SHORT and day and original_day and abs((day - original_day).days) > _NEAR_DAYS:
        return False
    return mine == theirs or shared >= max(_SHORTEST, _KEPT * len(mine), _KEPT * len(theirs))


def related(a: str, b: str) -> bool:
    """Whether one may be a version of the other: half of the shorter is in the longer."""
    short, long = sorted((_shingles(words_of(text)) for text in (a, b)), key=len)
    return a == b or _share(short, long) >= 0.5


def _shingles(words: list[str]) -> np.ndarray:
    """A hash of each run of three words: [n_words - 2]."""
    hashes = np.array([crc32(word.lower().encode()) for word in words], np.uint64)
    mixed = np.zeros(max(len(words) - 2, 0), np.uint64)
    for offset in range(3):
        mixed = (mixed + hashes[offset : offset + len(mixed)]) * np.uint64(0x9E3779B97F4A7C15)
    return mixed >> np.uint64(1)


def _share(shingles: np.ndarray, other: np.ndarray) -> float:
    own = set(shingles.tolist())
    return len(own.intersection(other.tolist())) / max(len(own), 1)
