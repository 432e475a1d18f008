"""Finds copies and reprints, which must count once as evidence.

A missed copy is only resolved on its own, while a false one loses what it alone says. So a text
that changes a name, a number or a "not" is no copy, however much else it shares.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from zlib import crc32

import numpy as np

_SHORT = 60  # words; a shorter text is a copy only word for word, and only within days
_SHORTEST_EXCERPT = 20
_NEAR_DAYS = 3
_SHARED = 0.75  # of a copy, the least that its original must hold
_KEPT = 0.3  # of an original, the least that a copy must keep
_WORDS_PER_CHANGE = 300  # a long reprint may restyle a name or a number this often
_KEYS, _POSTINGS, _CANDIDATES = 8, 8, 4
_CREDIT = re.compile(
    r"^[ \t]*(?:By|BY)(?:,? (?:[A-Z][\w.'’-]*|and)){1,10}[ \t\r]*$|\([A-Z]\w+\)(?= ?[—–-])", re.M
)
_WORD = re.compile(r"(?<![\w-])-\d+|\w+|[$€£¥%]")
_SENTENCE_END = re.compile(r"[.!?][\"'”’]?\s|\n\s*\n|\s[—–-]+\s|—")
_FACT = re.compile(r"[A-Z\d$€£¥-]|(?:no|not|never|t|yesterday|today|tomorrow)$")


def originals(texts: Iterable[str], dates: Iterable[date | None]) -> list[int]:
    """Each document's original, or itself: the earliest, then the longest, then by its text."""
    documents = list(zip(texts, dates, strict=True))
    index: dict[int, tuple[int, ...]] = {}  # the latest originals under each key
    kept: dict[int, np.ndarray] = {}  # their shingles
    found = list(range(len(documents)))

    def precedence(number: int) -> tuple[date, int, str]:
        text, day = documents[number]
        return day or date.max, -len(text), text

    previous = None
    for number in sorted(found, key=precedence):
        text, day = documents[number]
        if previous is not None and documents[previous] == (text, day):
            found[number] = found[previous]
            continue
        words = _words(text)
        previous, shingles = number, _shingles(words)
        keys = _keys(words, shingles)
        votes = Counter(other for key in keys for other in index.get(key, ()))
        # The first key stands for the whole text, and boilerplate cannot crowd it out.
        votes.update(dict.fromkeys(index.get(keys[0], ()), len(keys)))
        for other, _ in votes.most_common(_CANDIDATES):
            # Most candidates fail this, which spares reading them again.
            alike = len(words) < _SHORT or _covered(shingles, kept[other]).mean() >= _SHARED
            if alike and is_copy(text, day, *documents[other]):
                found[number] = other
                break
        else:
            kept[number] = shingles
            for key in keys:
                index[key] = (number, *index.get(key, ()))[:_POSTINGS]
    return found


def signature(text: str) -> list[int]:
    """Up to 17 keys of 63 bits, the same on any machine. A copy shares some with its original."""
    words = _words(text)
    return _keys(words, _shingles(words))


def _keys(words: list[str], shingles: np.ndarray) -> list[int]:
    # The smallest hashes are a sample that two texts draw alike. A cut leaves the top's intact.
    sample = [*np.unique(shingles)[:_KEYS], *np.unique(shingles[:_SHORT])[:_KEYS]]
    return list(dict.fromkeys([crc32(" ".join(words).lower().encode()), *map(int, sample)]))


def is_copy(text: str, day: date | None, original: str, original_day: date | None) -> bool:
    mine, theirs = _words(text), _words(original)
    if not _KEPT * len(theirs) <= len(mine) <= len(theirs) / _SHARED or not mine:
        return text == original
    if min(len(mine), len(theirs)) < _SHORT:
        if day and original_day and abs((day - original_day).days) > _NEAR_DAYS:
            return False
        inner, outer = sorted((f" {' '.join(words)} ".lower() for words in (mine, theirs)), key=len)
        return inner == outer or (inner.count(" ") > _SHORTEST_EXCERPT and inner in outer)
    a, b = _shingles(mine), _shingles(theirs)
    shared, kept = _covered(a, b), _covered(b, a)
    if shared.mean() < _SHARED:
        return False
    if shared[-1]:  # what follows in the original was cut, perhaps within a sentence
        kept[np.flatnonzero(kept)[-1] :] = True
    return max(_changes(text, shared), _changes(original, kept)) <= len(mine) // _WORDS_PER_CHANGE


def _plain(text: str) -> str:
    return _CREDIT.sub("", unicodedata.normalize("NFKC", text))


def _words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def _shingles(words: list[str]) -> np.ndarray:
    """A hash of each run of three words: [n_words - 2]."""
    hashes = np.array([crc32(word.lower().encode()) for word in words], np.uint64)
    mixed = np.zeros(max(len(words) - 2, 0), np.uint64)
    for offset in range(3):
        mixed = (mixed + hashes[offset : offset + len(mixed)]) * np.uint64(0x9E3779B97F4A7C15)
    return mixed >> np.uint64(1)


def _covered(shingles: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Which words lie in a run of three that the other text has too: [n_words]."""
    other = np.sort(other)
    found = np.searchsorted(other, shingles, "right") > np.searchsorted(other, shingles)
    return np.convolve(found, [1, 1, 1]) > 0


def _changes(text: str, covered: np.ndarray) -> int:
    """Facts of its own in sentences that it mostly shares. A new headline or footer has none."""
    count = first = 0
    for words in map(_WORD.findall, _SENTENCE_END.split(_plain(text))):
        shared = covered[first : first + len(words)]
        first += len(words)
        if len(words) > 5 and shared.mean() >= 0.5:
            count += sum(bool(_FACT.match(w)) for w, s in zip(words, shared, strict=False) if not s)
    return count
