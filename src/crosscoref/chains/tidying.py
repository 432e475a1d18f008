"""Revises detected mentions once their chains are known."""

from collections import Counter, defaultdict
from dataclasses import replace

from crosscoref.chains.grammar import PRONOUNS
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.spans import Span

_VAGUE = ("it", "this", "who")


def tidy(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """A chain gets one kind. A vague pronoun with no chain goes, and a noun with none that only
    modifies the next becomes part of it: "pension bill"."""
    sizes, votes = Counter(span.chain for span in spans), defaultdict(float)
    for span in (span for span in spans if parsed.pos[span.head] != "PRON"):
        votes[span.chain] += 1.5 if span.kind == EVENT else -1 - 9 * bool(span.name)
    kept: list[Span] = []
    for span in reversed(spans):
        alone, after = sizes[span.chain] == 1, kept[-1] if kept else None
        if alone and parsed.pos[span.head] == "PRON" and PRONOUNS.get(span.lemma, "it") in _VAGUE:
            continue
        modifies = (
            after
            and after.first == span.stop
            and after.first <= parsed.head[span.head] < after.stop
        )
        plain = span.kind == ENTITY and not span.name and parsed.dep[span.head] == "compound"
        if (
            after
            and alone
            and modifies
            and plain
            and not after.name
            and after.stop - span.first < 4
        ):
            kept[-1] = replace(after, start=span.start, first=span.first)
        else:
            kept.append(replace(span, kind=EVENT if votes[span.chain] > 0 else ENTITY))
    return kept[::-1]
