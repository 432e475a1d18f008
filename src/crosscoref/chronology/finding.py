"""Finds one story's developments."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from operator import itemgetter

from crosscoref.chronology.candidates import Candidate, candidates_of, with_evidence
from crosscoref.chronology.ranker import PLAIN, Ranker, Words, logit, sigmoid
from crosscoref.chronology.reading import Sentence, Story, sentences_of
from crosscoref.chronology.types import Development, Finding, Quote
from crosscoref.chronology.weighing import weight_features
from crosscoref.documents.fields import text_field
from crosscoref.documents.types import Document

_SPARE = 2  # developments kept beyond one an article


def find_developments(
    documents: Sequence[Document], ranker: Ranker | None, ids: Iterator[str]
) -> list[Finding]:
    """Of one story's resolved documents. Without a ranker, by the plain recipe."""
    ranker = ranker or PLAIN
    story = Story(documents, ranker.words)
    candidates = with_evidence(story, candidates_of(story), ranker.mention)
    logits = (logit(ranker.weight, own) for own in weight_features(story, candidates))
    scores = _best(dict(zip(candidates, logits, strict=True)), len(story.articles) + _SPARE)
    copies = defaultdict(list)  # each original among its own
    for place, document in enumerate(documents):
        copies[story.original[document.id]].append((place, document))
    findings = []
    for candidate in filter(scores.__contains__, candidates):
        quote, sentence = candidate.quote, candidate.quote.sentence
        found = [(*copy, s) for id_, (_, s) in candidate.evidence.items() for copy in copies[id_]]
        found.sort(key=itemgetter(0))
        evidence = [own for _, copy, s in found if (own := _in_copy(s, copy, ranker.words))]
        days = (text_field(s.document, "document_date") for _, _, s in found)
        reported = min(filter(None, days), default=None)
        events = (e for claim in (quote, *candidate.group.claims) for e in claim.events if e.stated)
        development = Development(
            id=next(ids),
            story=sentence.document.group,
            date=quote.date or reported,
            dated_by="text" if quote.date else "report",
            reported=reported,
            document=sentence.document.id,
            start=sentence.start,
            end=sentence.end,
            sentence=sentence.text,
            documents=[own.document for own in evidence],
            sources=list(dict.fromkeys(story.original[own.document] for own in evidence)),
            events=list(dict.fromkeys(event.cluster[1:] for event in events)),
            score=round(scores[candidate], 4),
        )
        findings.append(Finding(development, evidence))
    return findings


def _best(logits: dict[Candidate, float], most: int) -> dict[Candidate, float]:
    """With their scores. Each counts less for the better ones of its date, and the more so if
    their sources are its own. No sentence is quoted twice."""
    scores, quoted, dates = {}, set(), Counter[tuple[int, int]]()
    told: dict[tuple[int, int], set[str]] = defaultdict(set)
    for candidate in sorted(logits, key=logits.__getitem__, reverse=True):
        quote, sources = candidate.quote, candidate.evidence.keys()
        if quote.sentence not in quoted:
            shared = len(told[quote.days] & sources) or 1
            scores[candidate] = sigmoid(
                logits[candidate] - math.log(shared * (1 + dates[quote.days]))
            )
            quoted.add(quote.sentence)
            if candidate.first:
                dates[quote.days] += 1
                told[quote.days].update(sources)
    return dict(nlargest(most, scores.items(), key=itemgetter(1)))


def _in_copy(sentence: Sentence, copy: Document, words: Words) -> Quote | None:
    """A copy may have moved the sentence, reworded it or cut it."""
    if copy.text.startswith(sentence.text, sentence.start):
        return Quote(copy.id, sentence.start, sentence.end)
    if (at := copy.text.find(sentence.text)) >= 0:
        return Quote(copy.id, at, at + len(sentence.text))
    wanted = set(sentence.words)
    shared = {s: len(wanted.intersection(s.words)) for s in sentences_of(copy, words)}
    best = max(shared, key=shared.__getitem__, default=None)
    return Quote(copy.id, best.start, best.end) if best and 2 * shared[best] > len(wanted) else None
