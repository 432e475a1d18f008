"""A document as weighted terms. The weights are fixed, so no other document changes them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from crosscoref.documents.datelines import without_dateline

VIEWS = WORDS, PAIRS, NAMES, NUMBERS, SUBJECT = range(5)
VIEW_SIZE = 2**28  # a term's id is its view, then its hash
# scikit-learn's, from the Glasgow Information Retrieval Group. Stored models depend on this list.
STOP_WORDS = frozenset(Path(__file__).with_name("stop-words.txt").read_text("ascii").split())
_READ = 4000  # characters; a story is told at the top
_LEAD_WORDS = 30  # a word this far down counts half
_SUBJECT_WORDS = 8  # and a name a quarter, towards the subject
_FIRST_WORDS = 3  # of a headline in capitals; a later word is a name only if the body agrees
_STEM = 6
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ions?|ies|es|e|y|(?<!s)s)$")
_OF_A_PLACE = re.compile(r"(?<=....)(?:ese|ish|[ie]?ans?|ia|[aeiosy])$")  # China, Chinese
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]+", re.I)
_ROW_HEADING = re.compile(r"^[A-Z][a-z]+(?= .{0,50}\w\s*$)")  # opens a short line, not a sentence
_TICKER = re.compile(r"(?<=[<(])[A-Z]+")
CALENDAR = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_OF_FIRMS = "co|corp|inc|ltd|plc|llc|ag|sa|nv|bancorp|holdings|industries"
_NO_NAME = re.compile(f"{CALENDAR}|{_OF_FIRMS}", re.I)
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
    subjects: bool = True  # false in models that take every capital for a name, and have no SUBJECT

    @classmethod
    def count(cls, texts: Iterable[str], size: int) -> "Vocabulary":
        """Inverse document frequencies of the `size` commonest terms."""
        frequency: Counter[int] = Counter()
        small: Counter[int] = Counter()
        n_texts = 0
        for tokens in map(_recased_tokens, texts):
            n_texts += 1
            frequency.update(term for term in _terms(tokens, True) if term < SUBJECT * VIEW_SIZE)
            small.update({_id(NAMES, name_stem(token)) for token in tokens if token.islower()})
        seen = frequency + small
        terms = sorted(term for term, count in seen.most_common(size) if count > 1)
        rarity = 1 - np.log([seen[term] for term in terms]) / np.log(2 * n_texts + 1)
        # A word that is mostly written small is no name, even in a headline.
        named = [1 - small[term] / seen[term] for term in terms]
        return cls(np.array(terms, np.int32), (rarity * named).astype(np.float16))

    def describe(self, text: str, day: date | None) -> Description:
        counts = _terms(_recased_tokens(text) if self.subjects else _tokens(text), self.subjects)
        terms = np.array(sorted(counts), np.int32)
        weights = np.log1p([counts[term] for term in terms.tolist()], dtype=np.float32)
        of_subject = terms >= SUBJECT * VIEW_SIZE  # these weigh what they do as names
        weights *= self.weigh(np.where(of_subject, terms - (SUBJECT - NAMES) * VIEW_SIZE, terms))
        return Description(terms[weights > 0], weights[weights > 0], day.toordinal() if day else 0)

    def weigh(self, terms: np.ndarray) -> np.ndarray:
        weights, rows = np.ones(len(terms), np.float32), np.searchsorted(self.terms, terms)
        known = rows < len(self.terms)
        known[known] = self.terms[rows[known]] == terms[known]
        weights[known] = self.weights[rows[known]]
        return weights

    def names(self, text: str) -> list[str]:
        """Its words that are rare names, in order."""
        words = list(dict.fromkeys(word for word in _recased_tokens(text) if word[0].isupper()))
        weights = self.weigh(np.array([_id(NAMES, name_stem(word)) for word in words], np.int32))
        return [word for word, weight in zip(words, weights, strict=True) if weight > 0.3]


@lru_cache(maxsize=2**16)
def name_stem(word: str) -> str:
    return _OF_A_PLACE.sub("", word.lower())


def stems(text: str) -> list[str]:
    """Of the words that tell what happened, and to whom."""
    return [_of_token(w, False)[0] for w in _recased_tokens(text) if not _NO_NAME.fullmatch(w)]


def _tokens(text: str) -> list[str]:
    """Content words and numbers, without accents."""
    plain = _plain(without_dateline(text[:_READ]))
    return [word for word in _TOKEN.findall(plain) if word.lower() not in STOP_WORDS]


def _recased_tokens(text: str) -> list[str]:
    """Only what may be a name keeps its capital. Units and the like, as "km", are left out."""
    lines = (line for line in text[:_READ].splitlines() if not line.isupper())
    body, tokens = " ".join(_ROW_HEADING.sub("", line) for line in lines).strip(), _tokens(text)
    written = {*_TOKEN.findall(_plain(body)), *_TICKER.findall(text, 0, _READ)}
    leading = [w for w in (tokens[:_FIRST_WORDS] if body else tokens) if w.lower() not in written]
    capitals = (word for word in (*written, *leading) if word[0].isupper())
    names = {word.lower() for word in capitals if not _NO_NAME.fullmatch(word)}
    return [
        word if word.lower() in names else word.lower()
        for word in tokens
        if (word.isupper() and word in written) or not _CONSONANTS.fullmatch(word)
    ]


def _plain(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _terms(tokens: list[str], subjects: bool) -> dict[int, float]:
    """How often each term occurs, counting early words most."""
    counts: dict[int, float] = defaultdict(float)
    previous = ""
    for position, token in enumerate(tokens):
        stem, terms = _of_token(token, subjects)
        for term in (*terms, _id(PAIRS, f"{previous} {stem}")) if previous else terms:
            counts[term] += _LEAD_WORDS / (_LEAD_WORDS + position)
        if subjects and token[0].isupper():
            counts[_id(SUBJECT, name_stem(token))] += (1 + position / _SUBJECT_WORDS) ** -2
        previous = stem
    return counts


@lru_cache(maxsize=2**16)
def _of_token(token: str, subjects: bool) -> tuple[str, tuple[int, ...]]:
    if token[0].isdigit():
        return token, (_id(WORDS, token), _id(NUMBERS, token))
    stem = _ENDING.sub("", token.lower())[:_STEM]
    name = name_stem(token) if subjects else token.lower()
    return stem, (_id(WORDS, stem), *[_id(NAMES, name)] * token[0].isupper())


def _id(view: int, term: str) -> int:
    return view * VIEW_SIZE + crc32(term.encode()) % VIEW_SIZE
