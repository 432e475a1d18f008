"""Finds which documents are copies, and which tell one story."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import NamedTuple

import numpy as np

from crosscoref.documents.fields import in_story, news_text
from crosscoref.documents.types import Document
from crosscoref.resolve.model import Model
from crosscoref.stories.copies import originals
from crosscoref.stories.linking import Map
from crosscoref.stories.texts import story_text
from crosscoref.stories.titles import story_title

FEW_DOCUMENTS = 500  # so many are grouped here in the time that the workers need to start


class Member(NamedTuple):
    document: Document
    published: date | None
    copied: str | None  # the id of its original
    source: int  # the document whose mentions it gets: itself, or its original


class Story(NamedTuple):
    name: str
    members: dict[int, Member]  # by their numbers in the input

    def documents(self) -> dict[int, Document]:
        """The members' documents, with their story, title, original and date filled in."""
        members = self.members.values()
        sources = [m for m in members if not m.copied] or members
        title = story_title(story_text(member.document) for member in sources)
        return {
            number: in_story(document, self.name, title, copied, str(published or ""))
            for number, (document, published, copied, _) in self.members.items()
        }


@dataclass(frozen=True)
class Pile:
    """The outcome of `group`. Documents are given by their numbers in the input."""

    stories: dict[str, list[int]]  # by name: those that must be read, ordered by their content
    original: list[int]  # of each document: the one that it copies, or itself
    borrowers: dict[int, list[int]]  # by original: the copies that take its story and mentions

    def story(
        self, name: str, documents: Sequence[Document], dates: Sequence[date | None]
    ) -> Story:
        members = {}
        for source in self.stories[name]:
            for number in (source, *self.borrowers.get(source, ())):
                original = self.original[number]
                copied = None if original == number else documents[original].id
                members[number] = Member(documents[number], dates[number], copied, source)
        return Story(name, members)


def group(
    documents: Sequence[Document],
    dates: Sequence[date | None],
    model: Model,
    so_far: Sequence[int] = (),
    *,
    one: bool,
    each: Map = map,
) -> Pile:
    """Finds copies and stories. Given groups are kept, unless everything is to be `one` story.

    `so_far` gives a story's number for each of the first documents, which a collection has placed
    already. They stay originals, and those of one story stay together.
    """
    each = each if len(documents) > FEW_DOCUMENTS else map
    keys, groups, unmarked = [], [], []
    for number, document in enumerate(documents):
        keys.append((number >= len(so_far), _digest(document.text), document.id))
        groups.append(document.group)
        unmarked.append(document.mentions is None)
    order = sorted(range(len(keys)), key=keys.__getitem__)  # the input's order changes nothing

    original, borrowers = list(range(len(keys))), defaultdict(list)
    texts = (news_text(documents[number]) for number in order)
    found = originals(texts, (dates[number] for number in order), each, len(so_far))
    for number, place in zip(order, found, strict=True):
        if (source := order[place]) != number and number >= len(so_far):
            original[number] = source
            # A copy with its own group or mentions must be read as it was given.
            if groups[number] == groups[source] and unmarked[number] and unmarked[source]:
                borrowers[source].append(number)
    borrowing = {number for copies in borrowers.values() for number in copies}

    stories, ungrouped = defaultdict[str, list[int]](list), list[int]()
    for number in (number for number in order if number not in borrowing):
        given = None if one else groups[number]
        (ungrouped if given is None else stories[given]).append(number)
    # A copy is no further evidence, even one that is read: it goes where its original does.
    compared: dict[int, int] = {}  # by original
    for number in sorted(ungrouped, key=lambda number: original[number] != number):
        compared.setdefault(original[number], number)
    labels = dict.fromkeys(compared, 0)
    if compared and not one:
        chosen = compared.values()
        start = np.array([so_far[n] if n < len(so_far) else -1 - n for n in chosen])
        texts = (story_text(documents[number]) for number in chosen)
        found = _find_stories(model, texts, [dates[number] for number in chosen], start, each)
        labels = dict(zip(compared, found, strict=True))
    given_names = set(groups)
    unused_names = (name for n in count(1) if (name := f"story-{n}") not in given_names)
    names = {label: next(unused_names) for label, _ in Counter(labels.values()).most_common()}
    stories.update((name, []) for name in names.values())
    for number in ungrouped:
        stories[names[labels[original[number]]]].append(number)
    return Pile(dict(stories), original, dict(borrowers))


def _find_stories(
    model: Model, texts: Iterable[str], dates: list[date | None], start: np.ndarray, each: Map
) -> list[int]:
    """A story's number for each text. Those with one number in `start` stay together."""
    if model.stories:
        return model.stories.group(texts, dates, start=start, each=each).tolist()
    from crosscoref.research.features.groups import group_documents

    return group_documents(texts, model.manifest.similarity, start=start).tolist()


def _digest(text: str) -> bytes:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).digest()
