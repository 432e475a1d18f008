"""A story as sentences with their terms and events, and how telling each term is."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from crosscoref.chronology.ranker import Words
from crosscoref.documents.fields import cluster_id, originals, text_field
from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.types import EVENT, Document, Mention
from crosscoref.syntax.segments import paragraphs

_READ, _LONGEST_HEADLINE, _LONGEST_CLAUSE = 20_000, 200, 300  # characters
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]{2,}")
_ENDING = re.compile(r"(?<=...)(?:e?ments?|ings?|ed|ions?|ie[sd]|es|e|y|(?<!s)s)$")
_ENDED = re.compile(r"(?P<initial>\.[A-Z])?[.!?][\"'”’)]*$")
_CLAUSE = re.compile(r"[,;:]\s")
# "LEEDS, May 3 (Wire) - "
_OPENING = re.compile(
    r"(?:[A-Z][A-Z .'-]{2,30}(?:, [\w., ]{2,30})?)?(?:\(.{2,30}?\) ?)?(?:[—–]|--?) "
)


class Event(NamedTuple):
    at: int
    stem: str
    cluster: str  # its id, after "#"
    stated: bool
    date: str | None  # never later than its document
    saying: bool
    recalled: bool  # follows a word such as "after" or "which" in its clause
    done: bool  # stated, and spelt as a past tense


@dataclass(eq=False, slots=True)
class Sentence:
    document: Document
    day: int  # its document's, as an ordinal, or 0
    start: int
    end: int
    depth: int  # 0 for a headline, then from 1
    whole: bool  # ends as a sentence does
    words: list[str]
    events: list[Event]
    terms: set[str]  # stems and event clusters

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def news(self) -> list[Event]:
        return [event for event in self.events if not (event.saying or event.recalled)]

    def leans(self, words: Words) -> bool:
        """Whether it reads badly alone: a fragment, a speaker's words, or about "he" or "it"."""
        opens = self.text[0] in "\"“'‘" or not words["leaning"].isdisjoint(self.words[:1])
        return opens or not self.whole or "we" in self.words


class Story:
    """Only originals are read. Their order changes nothing."""

    def __init__(self, documents: Sequence[Document], words: Words) -> None:
        self.words = words
        self.original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
        read = (sentences_of(d, words) for d in documents if self.original[d.id] == d.id)
        self.articles = sorted(
            filter(None, read),
            key=lambda own: (own[0].day or math.inf, own[0].document.text, own[0].document.id),
        )
        self.days: dict[str, list[int]] = defaultdict(list)  # of each term's articles, ascending
        for own in self.articles:
            for term in set().union(*(sentence.terms for sentence in own)):
                self.days[term].append(own[0].day or date.max.toordinal())
        counts = Counter(term for own in self.articles for s in own for term in s.terms)
        n_sentences = sum(map(len, self.articles))
        self.rarity = {
            term: math.log(1 + n_sentences / (n + 3))
            for term, n in counts.items()
            if term[0] != "#" or len(self.days[term]) > 1  # else it only repeats its stem
        }


def sentences_of(document: Document, words: Words) -> list[Sentence]:
    text, day = document.text, span(text_field(document, "document_date"))[1]
    ahead = sorted((m for m in document.mentions or () if m.kind == EVENT), key=lambda m: -m.start)
    ranges = [r for own in paragraphs(text[:_READ]) for r in sentence_ranges(text, *own)]
    sentences, depth = [], 0
    for number, (start, end) in enumerate(ranges):
        if opening := _OPENING.match(text, start, end - 1):
            start = opening.end()
        events = []
        while ahead and ahead[-1].start < end:
            if (m := ahead.pop()).start >= start:
                events.append(_event(document, m, start, day, words))
        ended = _ENDED.search(text, max(start, end - 5), end)
        titular = (not ended or bool(ended["initial"])) and end - start < _LONGEST_HEADLINE
        headline = titular and number == 0 and len(ranges) > 1
        if events or ended or headline:  # else a date, a byline or a caption
            depth += not headline
            found = _WORD.findall(text[start:end].lower())
            terms = stems(found, words) | {e.cluster for e in events if not e.saying}
            place = document, day, start, end, depth
            sentences.append(Sentence(*place, bool(ended), found, events, terms))
    return sentences


def _event(document: Document, m: Mention, start: int, day: int, words: Words) -> Event:
    text, when = document.text, text_field(m, "date")
    named = _WORD.findall(text[m.start : m.end].lower()) or ["?"]
    before = text[max(start, m.start - _LONGEST_CLAUSE) : m.start].lower()
    clause = _CLAUSE.split(before)[-1].split()
    stated = text_field(m, "status") in (None, "stated") and "will" not in clause
    return Event(
        at=m.start,
        stem=stem(next((word for word in named if word not in words["common"]), named[0])),
        cluster=f"#{cluster_id(document, m)}",
        stated=stated,
        date=when if 0 < span(when)[0] <= (day or math.inf) else None,
        saying=named[0] in words["saying"],
        recalled=not words["before"].isdisjoint(clause),
        done=stated and (named[0].endswith("ed") or named[0] in words["past"]),
    )


def stems(found: Iterable[str], words: Words) -> set[str]:
    return set(map(stem, set(found) - words["common"] - words["saying"]))


def stems_near(sentence: Sentence, event: Event, reach: int, words: Words) -> set[str]:
    before = len(_WORD.findall(sentence.document.text, sentence.start, event.at))
    return stems(sentence.words[max(before - reach, 0) : before + reach + 1], words)


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    return word if word[0].isdigit() else _ENDING.sub("", word)[:6]


@lru_cache(maxsize=4096)
def span(when: str | None) -> tuple[int, int]:
    """The ordinals of the first and last days of a year, month or day. Zeros if it is none."""
    try:
        first = date.fromisoformat(f"{when}-01-01"[:10]).toordinal()
        if len(str(when)) == 10:
            return first, first
        beyond = date.fromordinal(first + (366 if len(str(when)) == 4 else 31))
    except ValueError:
        return 0, 0
    return first, beyond.toordinal() - beyond.day
