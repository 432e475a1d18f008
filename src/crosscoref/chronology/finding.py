"""Finds one story's developments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from crosscoref.chronology.choosing import Group, groups_of
from crosscoref.chronology.dating import voted_days
from crosscoref.chronology.days import iso_day
from crosscoref.chronology.display import displayed
from crosscoref.chronology.ranker import Ranker, shipped_ranker
from crosscoref.chronology.signals import statement_features
from crosscoref.chronology.statements import Statement, sentences_of, statements_of
from crosscoref.chronology.story import PUBLISHED, STATED, Story
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.chronology.words import stems
from crosscoref.documents.fields import cluster_id, originals, text_field
from crosscoref.documents.types import EVENT, Document, Range

_SPARE = 5  # developments kept beyond one an article
_SOURCE = 0.65  # the chance from which a sentence counts as telling a development
_LATE = 3  # days by which a report may follow an event that nobody dates
_BEFORE_STORY = 7  # days before a story's first article from which an event is background
_SAYING = re.compile(r"(?i)say(?:s|ing)?|said|tell(?:s|ing)?|told|added|according")
_RECALLING = re.compile(r"\b(?:after|following|since|despite|because|amid|which|who|whose)\b")


def find_developments(
    documents: Sequence[Document], ranker: Ranker | None, ids: Iterator[str]
) -> list[Finding]:
    """Of one story's documents, the weightiest first. Without a ranker, from words alone.

    Mentions are not needed. Where there are some, they give `events`, and names for pronouns.
    """
    ranker = ranker or shipped_ranker(encoded=False)
    original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
    statements = statements_of([d for d in documents if original[d.id] == d.id])
    if not any(statement.quotable for statement in statements):
        return []
    story = Story(statements, ranker.vectors([statement.text for statement in statements]))
    same = story.sameness(ranker.sameness)
    days = voted_days(story, same)
    importance = ranker.importance.chances(statement_features(story, same, days), story.centred)

    copies = defaultdict(list)  # each original is among its own
    for place, document in enumerate(documents):
        copies[original[document.id]].append((place, document))
    began = min(filter(None, story.published.tolist()), default=0)
    findings = []
    for group in islice(groups_of(story, same, days, importance), story.n_articles + _SPARE):
        quoted = statements[group.quoted]
        when, dated_by, telling = _dated(story, group, int(days[group.quoted]))
        found = sorted((*copy, s) for s in telling for copy in copies[s.document.id])
        evidence = [quote for _, copy, s in found if (quote := _in_copy(s, copy))]
        reports = (text_field(copy, "document_date") for _, copy, _ in found)
        limit = iso_day(max(began - _BEFORE_STORY, 1))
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
            score=round(group.score, 4),
            display=displayed(quoted.document, quoted.span),
            background=bool(when and when < limit[: len(when)]),
        )
        findings.append(Finding(development, evidence))
    return findings


def _dated(story: Story, group: Group, day: int) -> tuple[str | None, str, list[Statement]]:
    """A group's date, what it is dated by, and the surest sentence of each of its sources."""
    quoted, published = story.statements[group.quoted], story.published
    sure = [n for n, chance in group.others.items() if chance > _SOURCE and story.quotable[n]]
    sure = [n for n in sure if story.day_from[n] != STATED or story.day[n] == day]
    members = [group.quoted, *sorted(sure, key=group.others.__getitem__, reverse=True)]
    by_text = day != quoted.published or any(
        story.day[n] == day and story.day_from[n] != PUBLISHED for n in members
    )
    # An earlier article can only have foretold it, unless it was updated or nobody dates it.
    earliest = day if by_text else day - _LATE
    by_article: dict[int, Statement] = {}
    for n in members:
        if n == group.quoted or not 0 < published[n] < earliest or story.day[n] == day:
            by_article.setdefault(story.statements[n].article, story.statements[n])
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
        and not _SAYING.fullmatch(document.text, mention.start, mention.end)
    ]
    news = [
        mention
        for mention in stated
        if not _RECALLING.search(document.text[start : mention.start].rpartition(", ")[2])
    ]
    return list(dict.fromkeys(cluster_id(document, mention) for mention in news or stated))


def _in_copy(statement: Statement, copy: Document) -> Quote | None:
    """A copy may have moved the sentence, reworded it or cut it."""
    start, end = statement.span
    sentence = statement.document.text[start:end]
    at = start if copy.text.startswith(sentence, start) else copy.text.find(sentence)
    if at >= 0:
        return Quote(copy.id, at, at + len(sentence))
    wanted = set(stems(sentence))
    shared = {s: len(wanted.intersection(stems(copy.text[slice(*s)]))) for s in sentences_of(copy)}
    best = max(shared, key=shared.__getitem__, default=None)
    return Quote(copy.id, *best) if best and 2 * shared[best] > len(wanted) else None
