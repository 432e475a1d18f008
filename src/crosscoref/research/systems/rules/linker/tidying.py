"""Revises mentions once their chains are known, and chains once their events' facts are."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count
from math import nan

from crosscoref.documents.types import ENTITY, EVENT, ORGANIZATION
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.systems.rules.facts.reading import facts_of
from crosscoref.research.systems.rules.facts.record import Facts, conflict

Described = tuple[Facts, ...]  # an event's own facts, and its participants'


def tidy(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """Gives each chain one kind, and drops mentions that refer to nothing. Events with different
    heads are parted and left to the scorer, since the linker has seen few events."""
    sizes, event_votes = Counter(span.chain for span in spans), defaultdict[int, float](float)
    for span in (span for span in spans if parsed.pos[span.head] != "PRON"):
        event_votes[span.chain] += 1.5 if span.kind == EVENT else -1 - 9 * bool(span.name)

    # The "stone" of "stone bridge" is no entity, unless the text speaks of it elsewhere.
    heads = {span.lemma for span in spans if parsed.dep[span.head] != "compound"}
    referring = {
        span.chain for span in spans if span.lemma in heads or not _is_common(parsed, span)
    }

    def dangles(span: Span) -> bool:
        alone = parsed.pos[span.head] == "PRON" and sizes[span.chain] == 1
        return alone or span.chain not in referring

    firsts: dict[tuple[int, str], int] = {}  # by chain and lemma
    latest: dict[int, int] = {}  # the part of each chain that a pronoun would continue

    def revised(number: int, span: Span) -> Span:
        if event_votes[span.chain] <= 0:
            return replace(span, kind=ENTITY)
        if parsed.pos[span.head] != "PRON" or span.chain not in latest:
            latest[span.chain] = firsts.setdefault((span.chain, span.lemma), number)
        link = span.link if latest[span.chain] != number else nan
        return replace(span, kind=EVENT, chain=latest[span.chain], link=link)

    return [revised(number, span) for number, span in enumerate(spans) if not dangles(span)]


def _is_common(parsed: Parsed, span: Span) -> bool:
    return span.kind == ENTITY and not span.name and parsed.pos[span.head] == "NOUN"


def part_events(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """Splits event chains whose dates, status or participants conflict. The linker sees none."""
    named = defaultdict[int, Facts](Facts)
    for span in (span for span in spans if span.name):
        named[span.chain] |= facts_of(parsed, span)

    events = {span.head: span for span in spans if span.kind == EVENT}

    def firms(event: Span) -> Facts:
        """The organisations that take part in the event or, in "filed for bankruptcy", in its
        verb."""
        verb = events.get(int(parsed.head[parsed.head[event.head]]), event)
        participants = [n for n in event.roles[:2] if n >= 0] or [
            n for n in verb.roles[:2] if n >= 0
        ]
        chosen = (spans[n] for n in participants if spans[n].type == ORGANIZATION)
        return Facts(tuple(name for span in chosen for name in named[span.chain].names))

    def described(event: Span) -> list[Described]:
        participants = (named[spans[n].chain] if n >= 0 else Facts() for n in event.roles[:2])
        facts = facts_of(parsed, event), *participants, firms(event)
        return [] if parsed.pos[event.head] == "PRON" else [facts]

    def denies(a: Described, b: Described) -> bool:
        return any(conflict(*pair, "date", "status", "names") for pair in zip(a, b, strict=True))

    unused = count(1 + max((span.chain for span in spans), default=0))
    parts = defaultdict[int, dict[int, set[Described]]](dict)  # by chain and part, the latest last

    def placed(event: Span) -> Span:
        chain_parts, descriptions = parts[event.chain], described(event)
        for part in reversed(chain_parts):
            if not any(denies(a, b) for a in descriptions for b in chain_parts[part]):
                chain_parts[part] = chain_parts.pop(part).union(descriptions)
                return replace(event, chain=part)
        part, link = (next(unused), nan) if chain_parts else (event.chain, event.link)
        chain_parts[part] = set(descriptions)
        return replace(event, chain=part, link=link)

    return [placed(span) if span.kind == EVENT and span.chain >= 0 else span for span in spans]
