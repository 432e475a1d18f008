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
_LEAST_SHARE = 0.3  # of either text, the least that the two must share
_KEYS = 8  # from the whole text, and as many again from its top
_POSTINGS, _CANDIDATES = 8, 4  # originals kept under a key, and compared with a text


def originals(
    texts: Iterable[str], dates: Iterable[date | None], each: Map = map, n_settled: int = 0
) -> list[int]:
    """For each document, the number of its original, or its own. The earliest is the original,
    and of two on one day the longer. The first `n_settled` documents go before all others."""
    documents = list(zip(texts, dates, strict=True))
    index: dict[int, tuple[int, ...]] = {}  # the latest originals under each key
    shingles_of: dict[int, np.ndarray] = {}  # for each original
    found = list(range(len(documents)))

    def precedence(number: int) -> tuple[bool, date, int, str]:
        text, day = documents[number]
        return number >= n_settled, day or date.max, -len(text), text

    in_order = sorted(found, key=precedence)
    identical = [list(numbers) for _, numbers in groupby(in_order, documents.__getitem__)]
    sketches = each(_sketch, (documents[number][0] for number, *_ in identical))
    for (number, *repeats), (shingles, keys) in zip(identical, sketches, strict=True):
        text, day = documents[number]
        votes = Counter(other for key in keys for other in index.get(key, ()))
        # The first key stands for the whole text, and boilerplate cannot crowd it out.
        votes.update(dict.fromkeys(index.get(keys[0], ()), len(keys)))
        for other, _ in votes.most_common(_CANDIDATES):
            # Most candidates fail this, which spares reading them again.
            near = not len(shingles) or _share(shingles, shingles_of[other]) >= _LEAST_SHARE
            if near and is_copy(text, day, *documents[other]):
                found[number] = other
                break
        else:
            shingles_of[number] = shingles
            for key in keys:
                index[key] = (number, *index.get(key, ()))[:_POSTINGS]
        for repeat in repeats:
            found[repeat] = found[number]
    return found


def signature(text: str) -> list[int]:
    """Up to 17 keys of 63 bits, the same on any machine. A copy shares some with its original."""
    return _sketch(text)[1]


def _sketch(text: str) -> tuple[np.ndarray, list[int]]:
    """A text's shingles, and its signature."""
    shingles = _shingles(words := words_of(text))
    # The smallest hashes are a sample that two texts draw alike. A cut text keeps its top's.
    sample = [*np.unique(shingles)[:_KEYS], *np.unique(shingles[:_SHORT])[:_KEYS]]
    whole = crc32(" ".join(words).lower().encode())
    return shingles, list(dict.fromkeys([whole, *map(int, sample)]))


def is_copy(text: str, day: date | None, original: str, original_day: date | None) -> bool:
    words = [word.lower() for word in words_of(text)]
    original_words = [word.lower() for word in words_of(original)]
    if not words:
        return text == original
    is_verbatim = words == original_words
    n_shared = len(words) if is_verbatim else reprinted(text, original)
    if n_shared < _SHORT and day and original_day and abs((day - original_day).days) > _NEAR_DAYS:
        return False
    longer = max(len(words), len(original_words))
    return is_verbatim or n_shared >= max(_SHORTEST, _LEAST_SHARE * longer)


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
    """How much of the first is in the second, from 0 to 1."""
    distinct = set(shingles.tolist())
    return len(distinct.intersection(other.tolist())) / max(len(distinct), 1)
