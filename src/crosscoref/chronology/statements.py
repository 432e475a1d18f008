"""Picks the headlines and sentences of a story's articles that may report a development."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from crosscoref.chronology.days import FRESH, Stated, countable, ordinal, stated_dates
from crosscoref.chronology.display import trimmed
from crosscoref.documents.fields import furniture_of, is_opinion, text_field
from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.sources import source_of
from crosscoref.documents.types import Document, Range
from crosscoref.reading.doubts import doubtful_days
from crosscoref.reading.syntax.segments import paragraphs

_OPENING = 6  # sentences at the top of every article
_FEWEST_WORDS, _MOST_WORDS = 3, 100
_LONGEST_HEADLINE = 200  # characters
_ENDED = re.compile(r"(?P<initial>\.[A-Z])?[.!?][\"'”’)]*$")
_QUESTION = re.compile(r"\?\W*$")
# "LEEDS, May 3 (Wire) - ", "Leeds, England (Wire) " or "(Wire) -- "
_DATELINE = re.compile(
    r"(?:[A-Z][A-Z .'/-]{2,30}(?:, [\w., ]{2,30})?\s?(?:\(.{2,30}?\)\s?)?(?:[—–―]+|--|-\s)"
    r"|(?:[A-Z][\w.]+,?\s){0,4}\([A-Z][\w ]{1,20}\)\s?(?:[—–―]+|--?|(?=[A-Z])))\s*"
)


@dataclass(frozen=True, eq=False, slots=True)
class Statement:
    """A headline or a sentence."""

    document: Document
    article: int  # its document's place among the story's articles, by date
    published: int  # that document's day, or 0
    span: Range  # empty for a title that is not part of the text
    text: str  # on one line
    shown: str  # as a row would show it
    depth: int  # 0 for a headline; sentences count from 1
    dates: tuple[Stated, ...]
    quotable: bool

    @property
    def states_a_day(self) -> bool:
        """Whether it names a whole day that is not in the future, for any event."""
        return any(said.day and not said.ahead for said in self.dates)

    @property
    def stated(self) -> Stated | None:
        """The date that it gives to its own news. A lead's news is fresh, so an old day far into
        it dates something that it recalls: "The board rejected the offer made on March 18."
        """
        for said in self.dates:
            recalled = self.depth == 1 and said.late and 0 < said.day < self.published - FRESH
            if not (said.ahead or said.aside or recalled):
                return said
        return None


def statements_of(articles: Sequence[Document]) -> list[Statement]:
    """Each article's headline, its opening, and every sentence that states a day.

    The order of `articles` changes nothing.
    """
    ordered = sorted(articles, key=lambda d: (text_field(d, "document_date") or "~", d.text, d.id))
    seen: set[str] = set()
    return [
        statement
        for number, document in enumerate(ordered)
        for statement in _of_article(document, number, seen)
    ]


def sentences_of(document: Document) -> Iterator[Range]:
    """Yields the ranges of a document's sentences, without furniture and datelines."""
    text = document.text
    for start, end in furniture_of(document):
        text = text[:start] + "\n" * (end - start) + text[end:]
    for paragraph in paragraphs(text):
        for start, end in sentence_ranges(text, *paragraph):
            dateline = _DATELINE.match(text, start, end - 1)
            yield dateline.end() if dateline else start, end


def _of_article(document: Document, number: int, seen: set[str]) -> Iterator[Statement]:
    """Yields one article's statements.

    Sentences that were `seen` in earlier articles do not use up the opening, so that what a revised
    article adds at its end is read.
    """
    published = ordinal(text_field(document, "document_date"))
    doubtful = doubtful_days(
        document, date.fromordinal(published) if countable(published) else None
    )

    def statement(span: Range, text: str, depth: int, *, quotable: bool) -> Statement:
        dates = tuple(said for said in stated_dates(text, published) if said.date not in doubtful)
        quotable = quotable and not is_opinion(document) and not _QUESTION.search(text[-4:])
        return Statement(
            document, number, published, span, text, trimmed(text), depth, dates, quotable
        )

    lines = {span: " ".join(document.text[slice(*span)].split()) for span in sentences_of(document)}
    title = source_of(document).title
    headline = _headline(lines, title)
    body = {
        span: text
        for span, text in lines.items()
        if span != headline and _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS
    }
    whole = {span: text for span, text in body.items() if _ENDED.search(text[-6:])}
    body = whole or ({} if headline else body)  # a note may lack its full stop
    if headline:
        yield statement(headline, lines[headline], 0, quotable=not body)
    elif title:
        yield statement((0, 0), title, 0, quotable=False)
    first = {text: span for span, text in reversed(body.items())}
    opening_left = _OPENING
    for depth, (span, text) in enumerate(body.items(), 1):
        if first[text] != span:  # the article repeats itself
            continue
        found = statement(span, text, depth, quotable=True)
        if opening_left > 0 or found.states_a_day:
            yield found
        opening_left -= text not in seen
        seen.add(text)


def _headline(lines: dict[Range, str], title: str | None) -> Range | None:
    """The title's line, or else a short first line that does not end as a sentence does."""
    if title:
        return next((span for span, text in lines.items() if text == title), None)
    if len(lines) < 2:
        return None
    span, text = next(iter(lines.items()))
    ended = _ENDED.search(text[-6:])
    return span if len(text) < _LONGEST_HEADLINE and (not ended or ended["initial"]) else None
