"""The first step: which documents are copies, and which tell one story."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, count

import numpy as np

from crosscoref.documents.fields import news_text
from crosscoref.documents.types import Document
from crosscoref.resolve.model import Model
from crosscoref.stories.copies import originals
from crosscoref.stories.linking import Map
from crosscoref.stories.texts import story_text

Sample = Sequence[tuple[str, date | None]]  # each `story_text` and date that stands for a story


@dataclass(frozen=True)
class Pile:
    """Documents by their numbers in the input."""

    stories: dict[str, list[int]]  # by name; they and their members are ordered by content
    original: list[int]  # of each document: the one that it copies, or itself
    borrowers: dict[int, list[int]]  # by original: the copies that are in no story, but take its
    continues: dict[str, list[int]]  # by story: the earlier ones that it carries on, by position


def sort_pile(
    model: Model,
    documents: Sequence[Document],
    dates: Sequence[date | None],
    *,
    one: bool,
    earlier: Sequence[Sample] = (),
    each: Map = map,
) -> Pile:
    """With `one`, everything is one story. Otherwise given groups are kept."""
    keys = [(_digest(d.text), d.id, d.group, d.mentions is None) for d in documents]
    order = sorted(range(len(keys)), key=lambda index: keys[index][:2])
    original, borrowers = list(range(len(keys))), defaultdict(list)
    if model.manifest.format > 1:
        texts = (news_text(documents[index]) for index in order)
        found = originals(texts, (dates[index] for index in order), each)
        for index, number in zip(order, found, strict=True):
            source = original[index] = order[number]
            # A copy with its own group or mentions must be resolved as it was given.
            if source != index and keys[index][2:] == keys[source][2:] and keys[index][3]:
                borrowers[source].append(index)
    copies = {index for own in borrowers.values() for index in own}
    given = {i: None if one else keys[i][2] for i in order if i not in copies}
    loose = [index for index, group in given.items() if group is None]
    # A copy is no further evidence, even one that is resolved: it goes where its original does.
    voices: dict[int, int] = {}
    for index in sorted(loose, key=lambda index: original[index] != index):
        voices.setdefault(original[index], index)
    numbers = [0] * len(voices)
    if loose and not one:
        texts = (story_text(documents[index]) for index in voices.values())
        numbers = _group(model, texts, [dates[index] for index in voices.values()], earlier, each)
    number_of, sizes = dict(zip(voices, numbers, strict=False)), Counter(numbers[: len(voices)])
    unnamed, stories, carried = defaultdict(list), defaultdict(list), defaultdict(list)
    for index in loose:
        unnamed[number_of[original[index]]].append(index)
    for position, number in enumerate(numbers[len(voices) :]):
        carried[number].append(position)
    for index, group in given.items():
        if group is not None:
            stories[group].append(index)
    used = {group for _, _, group, _ in keys}
    names = (name for n in count(1) if (name := f"story-{n}") not in used)
    ranked = dict(zip(names, sorted(sizes, key=lambda n: -sizes[n]), strict=False))
    stories |= {name: unnamed[number] for name, number in ranked.items()}
    continues = {name: carried[number] for name, number in ranked.items()}
    return Pile(dict(stories), original, dict(borrowers), continues)


def _group(
    model: Model,
    texts: Iterable[str],
    dates: list[date | None],
    earlier: Sequence[Sample],
    each: Map,
) -> list[int]:
    """A story number for each text, and then for each earlier story."""
    sizes = [1] * len(dates) + [len(sample) for sample in earlier]
    start = np.repeat(np.arange(len(sizes)), sizes)
    texts = chain(texts, (text for sample in earlier for text, _ in sample))
    dates = dates + [day for sample in earlier for _, day in sample]
    if model.stories:
        described = model.stories.describe(texts, dates, each)
        numbers = model.stories.group_described(described, start=start, each=each)
    else:
        from crosscoref.research.features.groups import group_documents

        numbers = group_documents(texts, model.manifest.similarity, start=start)
    return numbers[np.cumsum(sizes) - 1].tolist()


def _digest(text: str) -> bytes:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).digest()
