"""The first step: which documents are copies, and which tell one story."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count

from crosscoref.documents.types import Document
from crosscoref.inference.model import Model
from crosscoref.stories.copies import originals
from crosscoref.stories.groups import group_documents


@dataclass(frozen=True)
class Pile:
    """Documents by their numbers in the input."""

    stories: dict[str, list[int]]  # by name; they and their members are ordered by content
    original: list[int]  # of each document: the one that it copies, or itself
    borrowers: dict[int, list[int]]  # by original: the copies that are in no story, but take its


def sort_pile(
    model: Model, documents: Sequence[Document], dates: Sequence[date | None], *, one: bool
) -> Pile:
    """With `one`, everything is one story. Otherwise given groups are kept."""
    keys = [(_digest(d.text), d.id, d.group, d.mentions is None) for d in documents]
    order = sorted(range(len(keys)), key=lambda index: keys[index][:2])
    original, borrowers = list(range(len(keys))), defaultdict(list)
    if model.manifest.format > 1:
        found = originals((documents[i].text for i in order), (dates[i] for i in order))
        for index, number in zip(order, found, strict=True):
            source = original[index] = order[number]
            # A copy with its own group or mentions must be resolved as it was given.
            if source != index and keys[index][2:] == keys[source][2:] and keys[index][3]:
                borrowers[source].append(index)
    copies = {index for own in borrowers.values() for index in own}
    given = {i: None if one else keys[i][2] for i in order if i not in copies}
    loose = [index for index, group in given.items() if group is None]
    numbers, texts = [0] * len(loose), (documents[index].text for index in loose)
    if loose and not one and model.stories:
        numbers = model.stories.group(texts, (dates[index] for index in loose)).tolist()
    elif loose and not one:
        numbers = group_documents(texts, model.manifest.similarity).tolist()
    unnamed, stories = defaultdict(list), defaultdict(list)
    for index, number in zip(loose, numbers, strict=True):
        unnamed[number].append(index)
    for index, group in given.items():
        if group is not None:
            stories[group].append(index)
    used = {group for _, _, group, _ in keys}
    names = (name for n in count(1) if (name := f"story-{n}") not in used)
    ranked = sorted(unnamed.values(), key=len, reverse=True)
    return Pile(stories | dict(zip(names, ranked, strict=False)), original, dict(borrowers))


def _digest(text: str) -> bytes:
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).digest()
