"""The date that a sentence gives an event, read against the day of publication."""

import re
from bisect import bisect_left
from datetime import date
from functools import lru_cache
from itertools import accumulate

from crosscoref.facts.clauses import carrier, dependents, first_conjunct, is_verb, lemmas
from crosscoref.facts.times import EXPRESSION, FUTURE, PAST, UNKNOWN, Time, read_time
from crosscoref.syntax.parsed import Parsed

_WITHIN = ("in", "on", "at", "during")
_INSIDE = ("compound", "nmod", "nummod", "npadvmod", "appos", "advmod", "amod", "poss")


def stated_date(parsed: Parsed, head: int, published: date | None) -> str | None:
    """The ISO year, month or day of the event with this head token, if its sentence settles it."""
    if not (found := _time_of(parsed, head)):
        return None
    time, owner = found
    first, stop = parsed.sentences[parsed.sentence[head]]
    dated = (parsed.word[token] for token in range(first, stop) if parsed.entity[token] == "DATE")
    years = {word for word in dated if len(word) == 4 and word.isdigit()}
    if published and time.month and not time.shift and years - {str(published.year)}:
        published = None  # "in March" may count from the other year that the sentence names
    return time.iso(published, _tense(parsed, owner))


def stated_time(parsed: Parsed, head: int) -> str:
    """The event's time in standard words, such as "monday", "march 3" or "last year", or ""."""
    found = _time_of(parsed, head)
    return str(found[0]) if found else ""


def _time_of(parsed: Parsed, head: int) -> tuple[Time, int] | None:
    """An event's own time, or else its clause's, and the word that it attaches to."""
    times = _times(parsed, *parsed.sentences[parsed.sentence[head]])
    token: int | None = head
    only_before = len(parsed)
    while times and token is not None:
        # In "shot and killed on Monday", the parser gives the time to one of the verbs.
        twins = [c for c in dependents(parsed, token, "conj") if _are_twins(parsed, token, c)]
        own = {t for t, at, owners in times if at < only_before and owners & {token, *twins}}
        if own:
            own = {time for time in own if time.day} or own
            return (own.pop(), token) if len(own) == 1 else None
        if (first := first_conjunct(parsed, token)) is not None:
            only_before = only_before if _are_twins(parsed, first, token) else first
        token = carrier(parsed, token) if first is None else first
    return None


def _are_twins(parsed: Parsed, first: int, second: int) -> bool:
    return second == first + 2 and parsed.lemma[first + 1] == "and"


@lru_cache(maxsize=8)  # a sentence's events ask in turn
def _times(parsed: Parsed, first: int, stop: int) -> list[tuple[Time, int, set[int]]]:
    """A sentence's times, each with its first token and the words that it dates."""
    words, times = parsed.word[first:stop], []
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    for found in EXPRESSION.finditer(" ".join(words)):
        a, b = (first + bisect_left(starts, offset) for offset in found.span())
        named = all(parsed.entity[token] in ("DATE", "TIME", "") for token in range(a, b))
        # "The next month" counts from some other time than now.
        anchored = not (found["which"] and a > first and parsed.lemma[a - 1] == "the")
        if (named or b - a > 2) and anchored and (time := read_time(found)):
            roots = [t for t in range(a, b) if not a <= parsed.head[t] < b]
            owners = {owner for root in roots for owner in _owners(parsed, root, time)}
            times.append((time, a, owners))
    return times


def _owners(parsed: Parsed, token: int, time: Time) -> list[int]:
    """The words that are said to happen within this time, not before, since or until it."""
    while True:
        governor, relation = int(parsed.head[token]), parsed.dep[token]
        modifiers = lemmas(parsed, token, "det", "amod", "advmod", "compound", "prep", "cc")
        if governor == token or modifiers & {*parsed.lexicon.elsewhen, "or", "to", "through"}:
            return []
        if any(parsed.entity[c] == "DATE" for c in dependents(parsed, token, "conj")):
            return []
        above = int(parsed.head[governor])
        if relation in _INSIDE and _is_part(parsed, governor):
            token = governor
        elif relation == "pobj" and parsed.lemma[governor] in ("of", *_WITHIN):
            if _is_part(parsed, above) and above != governor:
                token = above
            elif parsed.lemma[governor] == "of":
                return [] if is_verb(parsed, above) else [above]
            else:
                return _with_clause(parsed, above, token)
        elif relation in ("npadvmod", "advmod") and not (time.year and not time.month):
            return _with_clause(parsed, governor, token)
        else:
            # "Monday's eruption" and "the 2009 bankruptcy", but not "2000 arrests".
            counts = relation == "nummod" and not dependents(parsed, governor, "det", "poss")
            modifies = relation in _INSIDE and token < governor and not is_verb(parsed, governor)
            return [governor] if modifies and not counts else []


def _is_part(parsed: Parsed, token: int) -> bool:
    timely = parsed.entity[token] in ("DATE", "TIME")
    return parsed.entity[token] == "TIME" or (
        timely and parsed.lemma[token] in parsed.lexicon.periods
    )


def _with_clause(parsed: Parsed, owner: int, time: int) -> list[int]:
    """In "sold 500 cars in March", the parser may date the cars; things have no date."""
    token, verb = owner, int(parsed.head[owner])
    if parsed.dep[owner] == "nsubj" and parsed.tag[owner] != "NN" and verb == time + 1:
        return [owner, verb]  # "Police on Monday said"
    while token < time and not is_verb(parsed, token):
        thing = parsed.pos[token] == "PROPN" or dependents(parsed, token, "nummod")
        if not ((thing and parsed.dep[token] in ("dobj", "pobj")) or parsed.dep[token] == "prep"):
            return [owner]
        token = int(parsed.head[token])
    return [owner, token]


def _tense(parsed: Parsed, token: int) -> int:
    """A noun is past if its clause is, or if it follows "after". What "will follow Monday's
    vote" says nothing of it."""
    ahead, before = FUTURE if is_verb(parsed, token) else UNKNOWN, int(parsed.head[token])
    if parsed.dep[token] == "pobj":
        opening = " ".join(parsed.word[max(before - 1, 0) : before + 1]).lower()
        if found := re.search(
            r"\b(?:(after|since|following|from)|before|until|ahead of)$", opening
        ):
            return PAST if found[1] else FUTURE
    while True:
        auxiliaries = dependents(parsed, token, "aux", "auxpass")
        words = {parsed.word[child].lower() for child in auxiliaries}
        tags = {parsed.tag[child] for child in auxiliaries}
        if words & {"will", "'ll", "wo", "shall"}:
            return ahead
        if "have" in lemmas(parsed, token, "aux"):
            return PAST
        if "MD" in tags:
            return UNKNOWN if "could" in words else ahead
        if "TO" in tags and carrier(parsed, token) is None:
            governor = int(parsed.head[token])
            verbs = (governor, *dependents(parsed, governor, "aux", "auxpass"))
            present = governor == token or any(parsed.tag[v] in ("VBZ", "VBP") for v in verbs)
            planned = parsed.lemma[governor] in parsed.lexicon.ahead
            return ahead if present or planned else UNKNOWN
        if {parsed.tag[token], *tags} & {"VBZ", "VBP"}:
            return UNKNOWN
        if {parsed.tag[token], *tags} & {"VBD", "VBN"}:
            return PAST
        if parsed.head[token] == token:
            return UNKNOWN
        token = int(parsed.head[token])
