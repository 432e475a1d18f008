"""Turns labelled corpora into what the reader trains on. What a corpus does not label is masked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from crosscoref.documents.fields import STATUSES
from crosscoref.documents.types import EVENT, Mention
from crosscoref.reading.candidates import Candidate, candidates_of
from crosscoref.reading.clues import Clues, clues_of
from crosscoref.reading.network import TYPES
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import find_head
from crosscoref.reading.table import digest
from crosscoref.research.corpora.types import CorpusDocument

UNKNOWN = -1
PERSON, ORGANIZATION, PLACE, OTHER, AN_EVENT = range(len(TYPES))
_TYPES = {
    **dict.fromkeys(("person", "HUMAN_PART_PER"), PERSON),
    **dict.fromkeys(("organization", "HUMAN_PART_ORG"), ORGANIZATION),
    **dict.fromkeys(("place", "HUMAN_PART_GPE", "LOC_GEO", "LOC_FAC"), PLACE),
    **dict.fromkeys(("other", "object", "substance", "plant", "animal", "abstract"), OTHER),
    **dict.fromkeys(("time", "TIME_DATE", "NON_HUMAN_PART"), OTHER),
}


@dataclass(frozen=True)
class Convention:
    """How a corpus is labelled, and how its documents are put together for one step."""

    number: int  # 0 stands for a convention that is not told
    across: bool  # its chains cross documents
    together: int  # documents in a step, or 0 for a whole story
    every_phrase: bool = False  # so a noun or pronoun that it leaves out refers to nothing
    repeats: int = 1  # in an epoch


CONVENTIONS = {
    "openings": Convention(1, True, 0),
    "articles": Convention(1, True, 0),
    "gum": Convention(2, False, 1, every_phrase=True),
    "tne": Convention(3, False, 4),
    "meantime": Convention(4, True, 5, repeats=2),
    "ecbplus": Convention(5, True, 12, repeats=2),
    "distilled": Convention(0, True, 0),  # labelled by another reader
}
N_CONVENTIONS = 6
_WITH_TWIN = 0.4  # the share of steps, among those that have one


@dataclass(frozen=True, eq=False)
class Lesson:
    """One document. Its labels are each [n_candidates], and UNKNOWN where there is none."""

    id: str
    corpus: str
    topic: str
    clues: Clues
    cluster: np.ndarray
    type: np.ndarray
    status: np.ndarray
    dates: list[str | None]  # "" for an event that is known to have none
    twin: "Lesson | None" = None  # a look-alike, which sometimes takes its place in its story
    teacher_states: np.ndarray | None = None  # [n_candidates, width], of a reader to imitate


def only_annotated(document: CorpusDocument) -> CorpusDocument:
    """The document without the sentences that its corpus leaves unlabelled, to save time."""
    if document.annotated == [(0, len(document.text))] or not document.sentences:
        return document
    text, mentions, previous = "", [], 0
    for start, end in document.annotated:
        text += (document.text[previous:start] if start - previous < 3 else "\n\n") * bool(text)
        shift, previous = len(text) - start, end
        text += document.text[start:end]
        for mention in (
            mention
            for mention in document.mentions
            if start <= mention.start and mention.end <= end
        ):
            head = {"head": mention.extra["head"] + shift} if "head" in mention.extra else {}
            mentions.append(
                replace(
                    mention,
                    start=mention.start + shift,
                    end=mention.end + shift,
                    extra=mention.extra | head,
                )
            )
    return replace(document, text=text, mentions=mentions, annotated=[(0, len(text))])


def lesson_of(
    document: CorpusDocument, parsed: Parsed, candidates: list[Candidate] | None = None
) -> Lesson | None:
    if not (candidates := candidates or candidates_of(parsed)):
        return None
    clues = clues_of(
        parsed, candidates, date.fromisoformat(document.date) if document.date else None
    )
    every_phrase = CONVENTIONS[document.corpus].every_phrase
    labels = np.full((3, len(candidates)), UNKNOWN)
    dates: list[str | None] = [None] * len(candidates)
    gold = _aligned(parsed, candidates, document.mentions)
    for number, (candidate, mention) in enumerate(zip(candidates, gold, strict=True)):
        if mention:
            type_ = _type(mention, candidate)
            labels[:2, number] = digest(f"{document.corpus} {mention.cluster}"), type_
            if "status" in mention.extra and (
                type_ == AN_EVENT or mention.extra["status"] != "stated"
            ):
                labels[2, number] = STATUSES.index(mention.extra["status"])
            if "date" in mention.extra:
                dates[number] = mention.extra["date"] or ""
        elif candidate.form == "time" and (day := _day_named(clues, candidate)):
            labels[0, number] = digest(f"{document.topic} {day}")
        elif every_phrase and candidate.form in ("noun", "pronoun"):
            labels[0, number] = digest(f"{document.id} {number}")
    clusters, types, statuses = labels
    about = document.id, document.corpus, document.topic
    return Lesson(*about, clues, clusters, types, statuses, dates)


def _day_named(clues: Clues, time: Candidate) -> str | None:
    """Most corpora label no times, but those that name one date corefer by the calendar."""
    options = zip(clues.dates.dates, clues.dates.token, strict=True)
    return next((day for day, token in options if time.first <= token < time.stop), None)


def _aligned(
    parsed: Parsed, candidates: list[Candidate], mentions: list[Mention]
) -> Iterator[Mention | None]:
    """For each candidate, the best-fitting gold mention among those whose head it contains."""
    by_head = defaultdict(list)
    for mention in mentions:
        first, stop = parsed.tokens_over(mention.start, mention.end)
        head_offset = mention.extra.get("head")
        head = (
            find_head(parsed, first, stop)
            if head_offset is None
            else parsed.tokens_over(head_offset, head_offset + 1)[0]
        )
        by_head[head].append((first, stop, mention))
    for candidate in candidates:
        options = [
            (
                (
                    not mention.extra.get("alone"),
                    first <= candidate.first and candidate.stop <= stop,
                    head == candidate.head,
                    first - stop,
                ),
                mention,
            )
            for head in range(candidate.first, candidate.stop)
            for first, stop, mention in by_head[head]
        ]
        yield max(options, key=lambda option: option[0])[1] if options else None


def _type(mention: Mention, candidate: Candidate) -> int:
    if mention.kind == EVENT or (mention.extra.get("alone") and candidate.form == "verb"):
        return AN_EVENT
    return _TYPES.get(mention.extra.get("type", ""), UNKNOWN)


def steps_of(lessons: Sequence[Lesson], rng: np.random.Generator) -> list[list[Lesson]]:
    """One shuffled epoch: for each training step, the documents that are linked together."""
    pools = defaultdict(list)
    for lesson in lessons:
        pools[lesson.corpus, CONVENTIONS[lesson.corpus].across and lesson.topic].append(lesson)
    steps = []
    for (corpus, _), pool in pools.items():
        n_steps = -(-len(pool) // (CONVENTIONS[corpus].together or len(pool)))
        for _ in range(CONVENTIONS[corpus].repeats):
            shuffled = [pool[number] for number in rng.permutation(len(pool))]
            steps += [shuffled[start::n_steps] for start in range(n_steps)]
    for step in steps:
        with_twins = [place for place, lesson in enumerate(step) if lesson.twin]
        if with_twins and rng.random() < _WITH_TWIN:
            place = rng.choice(with_twins)
            step[place] = step[place].twin or step[place]
    return [steps[number] for number in rng.permutation(len(steps))]
