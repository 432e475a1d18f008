"""Revises mentions once their chains are known, and chains once their events' facts are."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from math import nan
from typing import NamedTuple

from crosscoref.chains.grammar import PRONOUNS
from crosscoref.chains.names import DIFFERENT, Name, fullest, read_name, relation
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.spans import Span

_VAGUE = ("it", "this", "who")


def tidy(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """A chain gets one kind, and a vague pronoun with no chain goes. The linker has seen few
    events, so it leaves those with different heads to the scorer."""
    sizes, votes = Counter(span.chain for span in spans), defaultdict[int, float](float)
    for span in (span for span in spans if parsed.pos[span.head] != "PRON"):
        votes[span.chain] += 1.5 if span.kind == EVENT else -1 - 9 * bool(span.name)

    def dangles(span: Span) -> bool:
        vague = parsed.pos[span.head] == "PRON" and PRONOUNS.get(span.lemma, "it") in _VAGUE
        return vague and sizes[span.chain] == 1

    firsts: dict[tuple[int, str], int] = {}  # by chain and lemma
    latest: dict[int, int] = {}  # the part of each chain that a pronoun would continue

    def revised(number: int, span: Span) -> Span:
        if votes[span.chain] <= 0:
            return replace(span, kind=ENTITY)
        if parsed.pos[span.head] != "PRON" or span.chain not in latest:
            latest[span.chain] = firsts.setdefault((span.chain, span.lemma), number)
        link = span.link if latest[span.chain] != number else nan
        return replace(span, kind=EVENT, chain=latest[span.chain], link=link)

    return [revised(number, span) for number, span in enumerate(spans) if not dangles(span)]


class _Facts(NamedTuple):
    date: str
    negated: bool
    participants: tuple[Name | None, ...]

    def denies(self, other: "_Facts") -> bool:
        pairs = zip(self.participants, other.participants, strict=True)
        return (
            not (self.date.startswith(other.date) or other.date.startswith(self.date))
            or self.negated != other.negated
            or any(a and b and relation(a, b) == DIFFERENT for a, b in pairs)
        )


def part_events(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """The linker knows no dates, status or roles, so an event leaves a chain that they deny."""
    names = defaultdict(list)
    for span in (span for span in spans if span.name):
        names[span.chain].append(span.name)

    def name_of(filler: Span) -> Name:
        return read_name(fullest(names[filler.chain], filler.type), filler.type)

    def facts_of(event: Span) -> list[_Facts]:
        participants = tuple(name_of(spans[n]) if n >= 0 else None for n in event.roles[:2])
        facts = _Facts(event.date, event.status == "negated", participants)
        return [] if parsed.pos[event.head] == "PRON" else [facts]

    unused = count(1 + max((span.chain for span in spans), default=0))
    parts = defaultdict[int, dict[int, set[_Facts]]](dict)  # by chain and part, the latest last

    def placed(event: Span) -> Span:
        own, new = parts[event.chain], facts_of(event)
        for part in reversed(own):
            if not any(a.denies(b) for a in new for b in own[part]):
                own[part] = own.pop(part).union(new)
                return replace(event, chain=part)
        part, link = (next(unused), nan) if own else (event.chain, event.link)
        own[part] = set(new)
        return replace(event, chain=part, link=link)

    return [placed(span) if span.kind == EVENT and span.chain >= 0 else span for span in spans]
