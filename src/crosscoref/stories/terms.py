"""A document as weighted terms. The weights are fixed, so no other document changes them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from zlib import crc32

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from crosscoref.documents.dates import without_dateline

VIEWS = WORDS, PAIRS, NAMES, NUMBERS = range(4)
VIEW_SIZE = 2**28  # a term's id is its view, then its hash
_READ = 4000  # characters; a story is told at the top
_LEAD_WORDS = 30  # a word this far down counts half
_STEM = 6
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ions?|ies|es|e|y|(?<!s)s)$")
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True, eq=False)
class Description:
    """All that a pair's score reads of one document."""

    terms: np.ndarray  # [n_terms], int32, ascending
    weights: np.ndarray  # [n_terms], float32
    day: int  # the date's ordinal, or 0

    def strongest(self, k: int = 24) -> list[int]:
        """The ids of its most telling words and names, under which an index can list it."""
        rows = np.flatnonzero(np.isin(self.terms // VIEW_SIZE, (WORDS, NAMES)))
        return self.terms[rows[np.argsort(-self.weights[rows], kind="stable")[:k]]].tolist()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    terms: np.ndarray  # [n_terms], int32, ascending
    weights: np.ndarray  # [n_terms], from 0 to 1; a term that is not listed weighs 1

    @classmethod
    def count(cls, texts: Iterable[str], size: int) -> "Vocabulary":
        """Inverse document frequencies of the `size` commonest terms."""
        frequency: Counter[int] = Counter()
        small: Counter[int] = Counter()
        n_texts = 0
        for tokens in map(_tokens, texts):
            n_texts += 1
            frequency.update(_terms(tokens).keys())
            small.update({_id(NAMES, token) for token in tokens if token.islower()})
        seen = frequency + small
        terms = sorted(term for term, count in seen.most_common(size) if count > 1)
        rarity = 1 - np.log([seen[term] for term in terms]) / np.log(2 * n_texts + 1)
        # A word that is mostly written small is no name, even in a headline.
        named = [1 - small[term] / seen[term] for term in terms]
        return cls(np.array(terms, np.int32), (rarity * named).astype(np.float16))

    def describe(self, text: str, day: date | None) -> Description:
        counts = _terms(_tokens(text))
        terms = np.array(sorted(counts), np.int32)
        weights = np.log1p([counts[term] for term in terms.tolist()], dtype=np.float32)
        rows = np.searchsorted(self.terms, terms)
        known = rows < len(self.terms)
        known[known] = self.terms[rows[known]] == terms[known]
        weights[known] *= self.weights[rows[known]]
        return Description(terms[weights > 0], weights[weights > 0], day.toordinal() if day else 0)


def stems(text: str) -> list[str]:
    return [_of_token(token)[0] for token in _tokens(text)]


def _tokens(text: str) -> list[str]:
    """Content words and numbers, without accents."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", without_dateline(text[:_READ])))
    return [word for word in _TOKEN.findall(plain) if word.lower() not in ENGLISH_STOP_WORDS]


def _terms(tokens: list[str]) -> dict[int, float]:
    """How often each term occurs, counting early words most."""
    counts: dict[int, float] = defaultdict(float)
    previous = ""
    for position, token in enumerate(tokens):
        stem, terms = _of_token(token)
        for term in (*terms, _id(PAIRS, f"{previous} {stem}")) if previous else terms:
            counts[term] += _LEAD_WORDS / (_LEAD_WORDS + position)
        previous = stem
    return counts


@lru_cache(maxsize=2**16)
def _of_token(token: str) -> tuple[str, tuple[int, ...]]:
    if token[0].isdigit():
        return token, (_id(WORDS, token), _id(NUMBERS, token))
    stem = _ENDING.sub("", token.lower())[:_STEM]
    return stem, (_id(WORDS, stem), *[_id(NAMES, token.lower())] * token[0].isupper())


def _id(view: int, term: str) -> int:
    return view * VIEW_SIZE + crc32(term.encode()) % VIEW_SIZE
