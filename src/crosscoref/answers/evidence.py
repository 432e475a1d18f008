"""Finds the sentences that bear out a cluster, a story or a development."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from crosscoref.chronology.types import Finding
from crosscoref.documents.fields import cluster_id, news_text, text_field
from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.sources import Source, source_of
from crosscoref.documents.types import Document, Range
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.segments import paragraphs

# A first line that has no full stop, and after it a blank line or a capital.
_HEADLINE = re.compile(
    r"\s*(\S.{0,200}?)(?<![a-z\d]\.)(?<!\.[\"”])(?<!\s)[^\S\n]*\n(?:\s*\n\s*\S|[A-Z])"
)


class Sentence(NamedTuple):
    """A sentence that is evidence for a cluster, a story or a development.

    Attributes:
        document: The id of the article that has it.
        date: The day on which that article was published, if known.
        headline: The article's headline, if it has one.
        duplicate_of: The id of the article's original, if it is a copy.
        start: Where the sentence begins in the article's text.
        end: Where it ends.
        sentence: Its words.
        outlet: Who published the article, if known.
        url: The article's address, if known.
    """

    document: str
    date: str | None
    headline: str | None
    duplicate_of: str | None
    start: int
    end: int
    sentence: str
    outlet: str | None = None
    url: str | None = None

    @property
    def source(self) -> Source:
        return Source(self.document, self.outlet, self.headline, self.date, self.url)


def headline(document: Document) -> str | None:
    """Its title, or else a short first line that is no full sentence."""
    found = _HEADLINE.match(news_text(document))
    return source_of(document).title or (found[1] if found else None)


def sentences_in(text: str) -> list[Range]:
    return [found for paragraph in paragraphs(text) for found in sentence_ranges(text, *paragraph)]


def sentences_of(
    id_: str, documents: Sequence[Document], findings: Callable[[], list[Finding]]
) -> list[Sentence]:
    """The sentences of the cluster with this id, or else of the story or development; by date."""

    def in_cluster(document: Document) -> Iterable[Range]:
        starts = [m.start for m in document.mentions or () if cluster_id(document, m) == id_]
        ranges = sentences_in(document.text) if starts else []
        return (ranges[bisect_right(ranges, start, key=itemgetter(1))] for start in starts)

    def in_story(document: Document) -> Iterable[Range]:
        return sentences_in(news_text(document)) if document.group == id_ else ()

    if found := _by_date(documents, in_cluster) or _by_date(documents, in_story):
        return found
    quotes = [quote for f in findings() if f.development.id == id_ for quote in f.evidence]
    if not quotes:
        raise CrosscorefError(
            f"no cluster, story or development has the id {id_!r}; `find` and `chronology` list ids"
        )
    return _by_date(documents, lambda d: ((q.start, q.end) for q in quotes if q.document == d.id))


def _by_date(
    documents: Sequence[Document], ranges_in: Callable[[Document], Iterable[Range]]
) -> list[Sentence]:
    found = []
    for document in documents:
        if ranges := sorted(set(ranges_in(document))):
            source, original = source_of(document), text_field(document, "duplicate_of")
            about = document.id, source.date, headline(document), original
            for start, end in ranges:
                words = document.text[start:end]
                found.append(Sentence(*about, start, end, words, source.outlet, source.url))
    return sorted(found, key=lambda s: (not s.date, s.date or "", bool(s.duplicate_of)))
