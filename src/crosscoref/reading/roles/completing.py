"""Completes labelled roles: adds conjuncts and amounts, and drops false participants."""

from dataclasses import replace

from crosscoref.documents.types import ARGUMENTS, ENTITY, EVENT, ROLES
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import NO_FILLER, Span


def complete_roles(p: Parsed, spans: list[Span]) -> list[Span]:
    at = {token: n for n, span in enumerate(spans) for token in range(span.first, span.stop)}
    amounts: dict[int, int] = {}  # by event: the first under it that no other event is nearer to
    for number, span in enumerate(spans):
        token = span.head
        while (span.kind, span.type) == (ENTITY, "amount") and p.head[token] != token:
            token = int(p.head[token])
            if token in at and spans[at[token]].kind == EVENT:
                amounts.setdefault(at[token], number)
                break

    def conjuncts(filler: int) -> list[int]:
        tokens = [spans[filler].head]
        for token in tokens:
            tokens += p.dependents(token, "conj")
        found = dict.fromkeys(at[token] for token in tokens if token in at)
        return [n for n in found if n != filler and spans[n].kind == ENTITY]

    def belongs(role: str, filler: Span, event: Span) -> bool:
        """False for the "tender" of "tender offer", and for a price that was taken as `arg2`."""
        in_name = p.dep[filler.head] == "compound" and p.head[filler.head] == event.head
        return not (in_name and not filler.name) and (role, filler.type) != ("arg2", "amount")

    def completed(number: int, event: Span) -> Span:
        fillers = {role: n for role, n in event.fillers if belongs(role, spans[n], event)}
        taken = set(fillers.values())
        more = [(role, n) for role, n in fillers.items() if role not in ROLES]
        more += [("amount", amounts[number])] if number in amounts else []
        for role in filter(fillers.__contains__, ARGUMENTS):
            more += [(role, n) for n in conjuncts(fillers[role]) if n not in taken]
        roles = tuple(fillers.get(role, NO_FILLER) for role in ROLES)
        return replace(event, roles=roles, more=tuple(more))

    return [completed(n, span) if span.kind == EVENT else span for n, span in enumerate(spans)]
