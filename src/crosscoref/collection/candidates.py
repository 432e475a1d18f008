"""Chooses the earlier documents of a story that new ones are compared with."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.ledger import first_and_latest
from crosscoref.collection.rows import as_found
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.reading.found import Found

_LOOKED_UP = 8  # for each new document, beyond those that stand for the story
_ENDING = re.compile(r"(?<=...)(?:e?ments?|ings?|ed|ions?|ie[sd]|es|e|y|(?<!s)s)$")
Cue = tuple[str, ...]


def compared(
    db: Database, story: int, first: int, reading: list[int], new: Iterable[Sequence[Found]]
) -> list[int]:
    """The story's first and latest documents, and others that have the names or events of the
    `new` blocks that those lack.

    `first` is the number of the first new document, and `reading` are the ones being read.
    """
    chosen = {*first_and_latest(db, story, first)} - {*reading}
    earlier = "SELECT number FROM documents WHERE story = ? AND borrowed = 0 AND number < ?"
    if len(numbers := {*db.column(earlier, story, first)} - {*reading}) == len(chosen):
        return sorted(chosen)
    spans = db.run(f"SELECT * FROM spans WHERE document {AMONG}", numbers).fetchall()
    part = {span[:2]: span["part"] for span in spans}
    stored = _cues(
        as_found(s, s["part"], [part.get((s["document"], s[r]), -1) for r in ("arg0", "arg1")])
        for s in spans
    )
    having = defaultdict(list)
    for number, cues in stored.items():
        for cue in cues:
            having[cue].append(number)
    for wanted in (cues for block in new for cues in _cues(block).values()):
        for _ in range(_LOOKED_UP):
            votes = defaultdict[int, float](float)
            for cue in sorted(cue for cue in wanted if chosen.isdisjoint(having[cue])):
                for number in having[cue]:
                    votes[number] += len(cue) ** 2 / len(having[cue])
            if not votes:
                break
            chosen.add(max(votes, key=lambda number: (votes[number], number)))
    return sorted(chosen)


def _cues(found: Iterable[Found]) -> dict[int, set[Cue]]:
    """What each document can be looked up by: its names, and any one or two of an event's word,
    date and participants."""
    found, called = [*found], defaultdict[tuple[int, int], set[str]](set)
    cues = defaultdict[int, set[Cue]](set)
    for m in found:
        if m.kind == ENTITY and m.rank:
            called[m.document, m.cluster].update((m.name or m.wording).lower().split()[-1:])
            cues[m.document].update([(m.name.lower(),)] * bool(m.name))
    for m in (m for m in found if m.kind == EVENT):
        facts = {*map(_stem, m.wording.lower().split()[-1:]), m.date, m.occasion}
        facts = facts.union(*(called[m.document, filler] for filler in m.roles[:2])) - {""}
        cues[m.document].update(c for size in (1, 2) for c in combinations(sorted(facts), size))
    return cues


def _stem(word: str) -> str:
    return word if word[0].isdigit() else _ENDING.sub("", word)[:6]
