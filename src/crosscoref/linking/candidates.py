"""Chooses the earlier documents of a long story that new ones are compared with."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.lexicon.words import stem
from crosscoref.reading.found import Found

FIRST, LATEST = 10, 30  # these documents stand for the story
_LOOKED_UP = 8  # further ones, for each new document
Cue = tuple[str, ...]


def worth_comparing(
    earlier: Mapping[int, Sequence[Found]], new: Iterable[Sequence[Found]]
) -> list[int]:
    """The story's first and latest documents, and others that have the names or events of the
    `new` ones that those lack."""
    numbers = sorted(earlier)
    chosen = {*numbers[:FIRST], *numbers[-LATEST:]}
    if len(chosen) == len(numbers):
        return numbers
    having = defaultdict(list)
    for number in numbers:
        for cue in _cues(earlier[number]):
            having[cue].append(number)
    for wanted in map(_cues, new):
        for _ in range(_LOOKED_UP):
            votes = defaultdict[int, float](float)
            for cue in sorted(cue for cue in wanted if chosen.isdisjoint(having[cue])):
                for number in having[cue]:
                    votes[number] += len(cue) ** 2 / len(having[cue])
            if not votes:
                break
            chosen.add(max(votes, key=lambda number: (votes[number], number)))
    return sorted(chosen)


def _cues(mentions: Sequence[Found]) -> set[Cue]:
    """What a document is looked up by: its names, and any one or two of an event's word, date and
    participants."""
    entities = [m for m in mentions if m.kind == ENTITY]
    cues: set[Cue] = {(m.name.lower(),) for m in entities if m.name}
    last_words = defaultdict[int, set[str]](set)  # by chain
    for mention in (m for m in entities if not m.is_pronoun):
        last_words[mention.chain].update((mention.name or mention.wording).lower().split()[-1:])
    called = {mention.number: last_words[mention.chain] for mention in entities}
    for event in (m for m in mentions if m.kind == EVENT):
        facts = {*map(stem, event.wording.split()[-1:]), event.date, event.occasion} - {""}
        facts.update(*(called.get(n, ()) for role, n in event.roles if role in ("arg0", "arg1")))
        cues.update(cue for size in (1, 2) for cue in combinations(sorted(facts), size))
    return cues
