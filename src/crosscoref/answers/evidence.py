"""The sentences that bear out a cluster, a story or a development."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from crosscoref.chronology.types import Finding
from crosscoref.documents.clusters import Cluster, Member
from crosscoref.documents.fields import cluster_id, fills, is_opinion, news_text, text_field
from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.sources import Source, source_of
from crosscoref.documents.types import Document, Range
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.segments import paragraphs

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
    """Of the cluster with this id, or else the story, or else the development."""

    def of_cluster(d: Document) -> Iterable[Range]:
        own = [m.start for m in d.mentions or () if cluster_id(d, m) == id_]
        ranges = sentences_in(d.text) if own else []
        return (ranges[bisect_right(ranges, at, key=itemgetter(1))] for at in own)

    def quoted(ranges: Callable[[Document], Iterable[Range]]) -> list[Sentence]:
        found = [s for d in documents for s in _sentences(d, sorted(set(ranges(d))))]
        return sorted(found, key=lambda s: (not s.date, s.date or "", bool(s.duplicate_of)))

    if found := quoted(of_cluster) or quoted(
        lambda d: sentences_in(news_text(d)) if d.group == id_ else ()
    ):
        return found
    quotes = [quote for f in findings() if f.development.id == id_ for quote in f.evidence]
    if not quotes:
        raise CrosscorefError(
            f"no cluster, story or development has the id {id_!r}; `find` and `chronology` list ids"
        )
    return quoted(lambda d: ((q.start, q.end) for q in quotes if q.document == d.id))


def _sentences(d: Document, ranges: list[Range]) -> list[Sentence]:
    if not ranges:
        return []
    source, title, original = source_of(d), headline(d), text_field(d, "duplicate_of")
    return [
        Sentence(d.id, source.date, title, original, a, b, d.text[a:b], source.outlet, source.url)
        for a, b in ranges
    ]


def support(documents: Iterable[Document]) -> Callable[[Cluster, Cluster], Member]:
    """For an event and an entity, a mention of one in which the other has a role: if it can be,
    the event's example."""
    members = defaultdict(list)
    for document in documents:
        for mention in document.mentions or ():
            members[cluster_id(document, mention)].append((document, mention))

    def supporting(event: Cluster, entity: Cluster) -> Member:
        example = event.example[:3] if event.example else None

        def merit(member: Member) -> tuple[bool, bool]:
            document, mention = member
            return not is_opinion(document), (document.id, mention.start, mention.end) == example

        fitting = (m for m in members[event.id] if fills(m[1], entity.id))
        return max(fitting, key=merit)

    return supporting
