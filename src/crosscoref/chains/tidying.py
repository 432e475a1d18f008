"""Revises detected mentions once their chains are known."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import nan

from crosscoref.chains.grammar import PRONOUNS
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
