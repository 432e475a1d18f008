"""Finds one story's developments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np

from crosscoref.chronology.choosing import chosen_rows
from crosscoref.chronology.dating import voted_days
from crosscoref.chronology.days import iso_day
from crosscoref.chronology.display import displayed
from crosscoref.chronology.likeness import Neighbours
from crosscoref.chronology.ranker import Ranker, shipped_ranker
from crosscoref.chronology.signals import statement_features
from crosscoref.chronology.statements import Statement, sentences_of, statements_of
from crosscoref.chronology.story import PUBLISHED, STATED, Story, worth_encoding
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.chronology.words import stems
from crosscoref.documents.fields import cluster_id, originals_of, text_field
from crosscoref.documents.types import EVENT, Document, Range
from crosscoref.lexicon.words import only_reports_speech

_SPARE = 5  # developments kept beyond one an article
_SOURCE = 0.78  # the chance from which a sentence is cited for a development
_LATE = 3  # days by which a report may follow an event that nobody dates
_BEFORE_STORY = 7  # days before a story's first article from which an event is background
_RECALLING = re.compile(r"\b(?:after|following|since|despite|because|amid|which|who|whose)\b")


def find_developments(
    documents: Sequence[Document], ranker: Ranker | None, ids: Iterator[str]
) -> list[Finding]:
    """Finds one story's developments, the weightiest first. With no ranker, by words alone.

    Mentions are not needed. Where there are some, they give `events`, and names for pronouns.
    """
    ranker = ranker or shipped_ranker(encoded=False)
    original = originals_of(documents)
    articles = [document for document in documents if original[document.id] == document.id]
    story = Story(statements_of(articles), ranker.clarity, ranker.vectors)
    if not story.quotable.any():
        return []
    neighbours = Neighbours(story)
    same = neighbours.sameness(ranker.sameness)
    days = voted_days(neighbours, same)
    features = statement_features(neighbours, same, days)
    importance = ranker.importance.chances(features, story.centred)
    citable = ranker.source.chances(neighbours.source_features(same, days)) * (same > 0)

    copies = defaultdict(list)  # each original is among its own
    for place, document in enumerate(documents):
        copies[original[document.id]].append((place, document))
    began = min((s.published for s in story.all_statements if s.published), default=0)
    background_before = iso_day(max(began - _BEFORE_STORY, 1))
    findings = []
    rows = chosen_rows(
        neighbours, same, days, importance, features["day_recalled"], cited=citable > _SOURCE
    )
    for number, score in islice(rows, story.n_articles + _SPARE):
        quoted = story.statements[number]
        surest = np.argsort(-citable[number])[: (citable[number] > _SOURCE).sum()]
        group = [number, *neighbours.numbers[number, surest]]
        when, dated_by, sources = _date_and_sources(story, group, int(days[number]))
        cited = sorted((*copy, source) for source in sources for copy in copies[source.document.id])
        evidence = [quote for _, copy, source in cited if (quote := _in_copy(source, copy))]
        reports = (text_field(copy, "document_date") for _, copy, _ in cited)
        development = Development(
            id=next(ids),
            story=quoted.document.group,
            date=when,
            dated_by=dated_by,
            reported=min(filter(None, reports), default=None),
            document=quoted.document.id,
            start=quoted.span[0],
            end=quoted.span[1],
            sentence=quoted.document.text[slice(*quoted.span)],
            documents=[quote.document for quote in evidence],
            sources=list(dict.fromkeys(original[quote.document] for quote in evidence)),
            events=_events(quoted.document, quoted.span),
            score=round(score, 4),
            display=displayed(quoted.document, quoted.span),
            background=bool(when and when < background_before[: len(when)]),
        )
        findings.append(Finding(development, evidence))
    return findings


def vectors_ahead(document: Document) -> dict[str, bytes]:
    """Encodes one article's sentences before its story is known, for `Ranker.remembering`."""
    vectors: dict[str, bytes] = {}
    ranker, statements = shipped_ranker().remembering(vectors), statements_of([document])
    kept = worth_encoding(statements, ranker.clarity.from_wording(statements))
    ranker.vectors([statement.text for statement in compress(statements, kept)])
    return vectors


def _date_and_sources(
    story: Story, group: list[int], day: int
) -> tuple[str | None, str, list[Statement]]:
    """A row's date, what it is dated by, and one sentence of each article that reports it.

    group: the number of the quoted statement, and then those of its like, with the surest first.
    """
    quoted = story.statements[group[0]]
    of_other_day = (story.day_from == STATED) & (story.day != day)
    others = [number for number in group[1:] if story.quotable[number] and not of_other_day[number]]
    by_text = day != quoted.published or any(
        story.day[number] == day and story.day_from[number] != PUBLISHED
        for number in (group[0], *others)
    )
    # An earlier article can only have foretold it, unless it was updated or nobody dates it.
    earliest = day if by_text else day - _LATE
    by_article = {quoted.article: quoted}
    for number in others:
        if not 0 < story.published[number] < earliest or story.day[number] == day:
            by_article.setdefault(story.statements[number].article, story.statements[number])
    sources = list(by_article.values())
    if quoted.stated and not day:  # a month or a year, which a source must give too
        when = quoted.stated.date
        return when, "text", [s for s in sources if any(d.date.startswith(when) for d in s.dates)]
    if by_text and day:
        return iso_day(day), "text", sources
    first = min(filter(None, (source.published for source in sources)), default=0)
    return iso_day(first) if first else None, "report", sources


def _events(document: Document, span: Range) -> list[str]:
    """The clusters of the events that a sentence states as its own news."""
    start, end = span
    stated = [
        mention
        for mention in document.mentions or ()
        if mention.kind == EVENT
        and start <= mention.start < end
        and text_field(mention, "status") in (None, "stated")
        and not only_reports_speech(document.text[mention.start : mention.end])
    ]
    news = [
        mention
        for mention in stated
        if not _RECALLING.search(document.text[start : mention.start].rpartition(", ")[2])
    ]
    return list(dict.fromkeys(cluster_id(document, mention) for mention in news or stated))


def _in_copy(statement: Statement, copy: Document) -> Quote | None:
    """Finds a statement in a copy of its article, which may have moved, reworded or cut it."""
    start, end = statement.span
    sentence = statement.document.text[start:end]
    at = start if copy.text.startswith(sentence, start) else copy.text.find(sentence)
    if at >= 0:
        return Quote(copy.id, at, at + len(sentence))
    wanted = set(stems(sentence))
    shared = {s: len(wanted.intersection(stems(copy.text[slice(*s)]))) for s in sentences_of(copy)}
    best = max(shared, key=shared.__getitem__, default=None)
    return Quote(copy.id, *best) if best and 2 * shared[best] > len(wanted) else None
