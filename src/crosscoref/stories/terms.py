"""Describes a document as weighted terms. The weights are fixed: no other document changes them.

Terms come in five views: word stems, pairs of neighbouring stems, names, numbers, and the subject,
which is the names again with far more weight on the first few.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from crosscoref.documents.datelines import without_dateline
from crosscoref.lexicon.words import stem

VIEWS = WORDS, PAIRS, NAMES, NUMBERS, SUBJECT = range(5)
VIEW_SIZE = 2**28  # a term's id is its view times this, plus its hash
# scikit-learn's, from the Glasgow Information Retrieval Group. Stored models depend on this list.
STOP_WORDS = frozenset(Path(__file__).with_name("stop-words.txt").read_text("ascii").split())
_TOP = 4000  # characters that are read; a story is told at the top
_LEAD_WORDS = 30  # a word this far down counts half
_SUBJECT_WORDS = 8  # a name this far down counts a quarter towards the subject
_FIRST_WORDS = 3  # of a headline in capitals; a later word is a name only if the body agrees
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]{2,}")
_PLACE_ENDING = re.compile(r"(?<=....)(?:ese|ish|[ie]?ans?|ia|[aeiosy])$")  # China, Chinese
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]+", re.I)
_ROW_HEADING = re.compile(r"^[A-Z][a-z]+(?= .{0,50}\w\s*$)")  # opens a short line, not a sentence
_TICKER = re.compile(r"(?<=[<(])[A-Z]+")
CALENDAR = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_LEGAL_FORMS = "co|corp|inc|ltd|plc|llc|ag|sa|nv|bancorp|holdings|industries"
_NO_NAME = re.compile(f"{CALENDAR}|{_LEGAL_FORMS}", re.I)
_ACCENT = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True, eq=False)
class Description:
    """All that the story model knows of one document."""

    terms: np.ndarray  # [n_terms], int32, ascending
    weights: np.ndarray  # [n_terms], float32
    day: int  # the date's ordinal, or 0

    def strongest(self, k: int = 24) -> list[int]:
        """The ids of its most telling words and names, under which an index can list it."""
        rows = np.flatnonzero(np.isin(self.terms // VIEW_SIZE, (WORDS, NAMES)))
        heaviest = np.argsort(-self.weights[rows], kind="stable")[:k]
        return self.terms[rows[heaviest]].tolist()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """How rare each term is in news."""

    terms: np.ndarray  # [n_terms], int32, ascending
    weights: np.ndarray  # [n_terms], from 0 to 1; a term that is not listed weighs 1

    def describe(self, text: str, day: date | None) -> Description:
        counts = term_counts(tokens_of(text))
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


def tokens_of(text: str) -> list[str]:
    """The content words and numbers at the top of a text. Only a possible name keeps its capital.

    Words without a vowel, such as "km", are left out unless they are acronyms.
    """
    top = text[:_TOP]
    found = _TOKEN.findall(_without_accents(without_dateline(top)))
    tokens = [token for token in found if token.lower() not in STOP_WORDS]
    # Capitals mean nothing in a line that has only those, or at the start of a table's row.
    lines = (_ROW_HEADING.sub("", line) for line in top.splitlines() if not line.isupper())
    body = " ".join(lines).strip()
    in_body = {*_TOKEN.findall(_without_accents(body)), *_TICKER.findall(top)}
    opening = tokens[:_FIRST_WORDS] if body else tokens
    candidates = [*in_body, *(word for word in opening if word.lower() not in in_body)]
    names = {w.lower() for w in candidates if w[0].isupper() and not _NO_NAME.fullmatch(w)}
    return [
        word if word.lower() in names else word.lower()
        for word in tokens
        if (word.isupper() and word in in_body) or not _CONSONANTS.fullmatch(word)
    ]


def stems(text: str) -> list[str]:
    """The stems of the words that tell what happened and to whom, so not of days or months."""
    return [stem(word) for word in tokens_of(text) if not _NO_NAME.fullmatch(word)]


def term_counts(tokens: list[str]) -> dict[int, float]:
    """By id, how often each term occurs. Early words count most."""
    counts: dict[int, float] = defaultdict(float)
    for position, token in enumerate(tokens):
        terms = [_term_id(WORDS, stem(token))]
        if token[0].isdigit():
            terms.append(_term_id(NUMBERS, token))
        elif token[0].isupper():
            terms.append(name_id(token))
            counts[name_id(token, SUBJECT)] += (1 + position / _SUBJECT_WORDS) ** -2
        if position > 0:
            terms.append(_term_id(PAIRS, f"{stem(tokens[position - 1])} {stem(token)}"))
        for term in terms:
            counts[term] += _LEAD_WORDS / (_LEAD_WORDS + position)
    return counts


@lru_cache(maxsize=2**16)
def name_id(word: str, view: int = NAMES) -> int:
    return _term_id(view, _PLACE_ENDING.sub("", word.lower()))


def _term_id(view: int, term: str) -> int:
    return view * VIEW_SIZE + crc32(term.encode()) % VIEW_SIZE


def _without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text))
