"""Entity mentions from the parse: every name, time, amount, noun and pronoun."""

import numpy as np

from crosscoref.documents.types import ENTITY, Mention
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.phrases import phrases
from crosscoref.research.systems import word_lists


def with_entities(parsed: Parsed, events: list[Mention]) -> list[Mention]:
    """The events and the parse's entities, in text order. Where they overlap, a name wins over an
    event, and an event over a noun."""
    free, mentions = parsed.annotated.copy(), []

    def add(first: int, stop: int, event: Mention | None = None) -> None:
        if free[first:stop].all():
            free[first:stop] = False
            entity = Mention(int(parsed.start[first]), int(parsed.end[stop - 1]), ENTITY, score=1.0)
            mentions.append(event or entity)

    named = phrases(parsed)
    for phrase in (phrase for phrase in named if any(parsed.entity[phrase.first : phrase.stop])):
        add(phrase.first, phrase.stop)
    for event in events:
        add(*parsed.tokens_over(event.start, event.end), event)
    for phrase in named:
        add(phrase.first, phrase.stop)
    for token in np.flatnonzero(free).tolist():
        if _refers(parsed, token):
            add(token, token + 1)
    return sorted(mentions, key=lambda mention: mention.start)


def _refers(parsed: Parsed, token: int) -> bool:
    word, pos, relation = parsed.word[token].lower(), parsed.pos[token], parsed.dep[token]
    if pos in ("NOUN", "PROPN"):
        return any(map(str.isalnum, word)) and word.rstrip(".") not in word_lists.HONORIFICS
    if pos == "NUM":
        return relation in ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "conj")
    if parsed.tag[token] in ("WP", "WDT", "WP$"):
        return word != "what"
    return (
        pos == "PRON"
        and parsed.tag[token] != "EX"
        and not (word == "it" and _is_empty(parsed, token))
    )


def _is_empty(parsed: Parsed, it: int) -> bool:
    """Whether "it" refers to nothing: "it rained", "it is clear that…", "it took a year to…"."""
    verb = int(parsed.head[it])
    if parsed.dep[it] not in ("nsubj", "nsubjpass", "expl"):
        return False
    after = [child for child in parsed.children[verb] if child > verb]
    has_clause = any(parsed.dep[child] in ("ccomp", "xcomp") for child in after)
    has_complement = any(parsed.dep[child] in ("acomp", "attr", "dobj") for child in after)
    has_that_clause = any(parsed.dep[child] == "ccomp" for child in after)
    raising = parsed.lemma[verb] in word_lists.RAISING and (
        has_that_clause or (has_clause and has_complement)
    )
    return (
        parsed.lemma[verb] in word_lists.WEATHER
        or raising
        or (parsed.dep[it] == "nsubjpass" and has_that_clause)
    )
