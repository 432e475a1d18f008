"""Puts the finished stories together as the output."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from crosscoref.chronology.developments import new_ids, with_developments
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.ranker import shipped_ranker
from crosscoref.chronology.types import Finding
from crosscoref.documents.fields import in_story
from crosscoref.documents.types import Document
from crosscoref.linking.borrowing import borrow
from crosscoref.linking.known import Known
from crosscoref.linking.naming import finish
from crosscoref.reading.found import Found
from crosscoref.resolve.model import Model
from crosscoref.resolve.pile import Pile
from crosscoref.resolve.sharing import Numbering, identities, numberings, parted, survey
from crosscoref.stories.linking import Map
from crosscoref.stories.texts import story_text
from crosscoref.stories.titles import story_title

Finished = Callable[[int], list[Found]]  # reads a story's mentions, so that few are in memory


class _Given(NamedTuple):
    number: int  # in the input
    document: Document
    day: date | None
    copied: str | None  # the id of its original


class _Story(NamedTuple):
    group: str
    members: list[list[_Given]]  # each that was resolved, and then those that borrow from it
    found: list[Found]
    numbering: Numbering


def assemble(
    documents: Sequence[Document],
    dates: Sequence[date | None],
    pile: Pile,
    finished: Finished,
    model: Model,
    known: Known,
    each: Map,
    *,
    link_names: bool,
) -> Iterator[tuple[int, Document]]:
    """Each document with its number in the input."""

    def given(index: int) -> _Given:
        copied = None if pile.original[index] == index else documents[pile.original[index]].id
        return _Given(index, documents[index], dates[index], copied)

    def stories() -> Iterator[_Story]:
        numbered = numberings(surveys, model, known, link_names=link_names)
        for number, (group, sources) in enumerate(pile.stories.items()):
            members = [[*map(given, (i, *pile.borrowers.get(i, ())))] for i in sources]
            yield _Story(group, members, finished(number), next(numbered))

    surveys = [*each(partial(survey, model, known), map(finished, range(len(pile.stories))))]
    ids = new_ids()
    for told, findings in each(partial(_told, model, known), stories()):
        findings = [Finding(replace(own, id=next(ids)), quotes) for own, quotes in findings]
        yield from zip(told, with_developments(told.values(), findings), strict=True)


def _told(model: Model, known: Known, story: _Story) -> tuple[dict[int, Document], list[Finding]]:
    (found, _), own = parted(story.found, known), defaultdict(list)
    named = identities(found, model, story.numbering)
    for mention in found:
        own[mention.document].append(mention)
    sources = [source for source, *_ in story.members]
    originals = [source for source in sources if not source.copied] or sources
    title = story_title(story_text(source.document) for source in originals)
    told = {}
    for number, (source, *borrowers) in enumerate(story.members):
        first = finish(source.document, own[number], named)
        for index, document, day, copied in (source, *borrowers):
            document = first if index == source.number else borrow(document, first)
            told[index] = in_story(document, story.group, title, copied, str(day) if day else None)
    return told, find_developments([*told.values()], shipped_ranker(), new_ids())
