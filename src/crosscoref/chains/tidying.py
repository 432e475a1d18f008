"""Revises detected mentions once their chains are known."""

from collections import Counter, defaultdict
from dataclasses import replace

from crosscoref.chains.grammar import PRONOUNS
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.spans import Span

_VAGUE = ("it", "this", "who")


def tidy(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """A chain gets one kind, and a vague pronoun with no chain goes."""
    sizes, votes = Counter(span.chain for span in spans), defaultdict(float)
    for span in (span for span in spans if parsed.pos[span.head] != "PRON"):
        votes[span.chain] += 1.5 if span.kind == EVENT else -1 - 9 * bool(span.name)

    def dangles(span: Span) -> bool:
        vague = parsed.pos[span.head] == "PRON" and PRONOUNS.get(span.lemma, "it") in _VAGUE
        return vague and sizes[span.chain] == 1

    return [
        replace(span, kind=EVENT if votes[span.chain] > 0 else ENTITY)
        for span in spans
        if not dangles(span)
    ]
