"""The date that a sentence gives an event, read against the day of publication."""

import re
from bisect import bisect_left
from datetime import date
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.times import EXPRESSION, FUTURE, PAST, UNKNOWN, Time, read_time
from crosscoref.research.systems import word_lists
from crosscoref.research.systems.rules.facts.clauses import carrier, first_conjunct, is_verb, lemmas

_WITHIN = ("in", "on", "at", "during")
_INSIDE = ("compound", "nmod", "nummod", "npadvmod", "appos", "advmod", "amod", "poss")
_COMPARISON = re.compile(
    r"\b(?:as|like|unlike|than|versus|except)(?: in| on)?$|\bfrom \W*\d\S*(?: \S+){0,2} (?:in|on)$"
)
_SETS_OFF = ", ; : ( ) [ ] - -- – —".split()
_RECENT_MONTHS = 3


class _Found(NamedTuple):
    """A time in a sentence."""

    time: Time
    first: int  # tokens
    stop: int
    owners: set[int]  # the words that it dates


def stated_date(parsed: Parsed, head: int, published: date | None) -> str | None:
    """The ISO year, month or day of the event with this head token, if its sentence settles it."""
    if not (pair := _time_of(parsed, head)):
        return None
    found, owner = pair
    if published and found.time.month and _year_is_open(parsed, found, owner, published):
        published = None
    return found.time.iso(published, _tense(parsed, owner))


def _year_is_open(parsed: Parsed, found: _Found, owner: int, published: date) -> bool:
    """Whether a month or day without a year may count from some other year than this one."""
    time = found.time
    if time.shift or time.unit:
        return False
    # "The March 3 attacks" and "the attacks of March 3" are names, which outlast their year.
    modifies = found.first < owner or parsed.word[found.first - 1] == "of"
    recent_month = not time.day and (published.month - time.month) % 12 <= _RECENT_MONTHS
    if modifies and not is_verb(parsed, owner) and not recent_month:
        return True
    sentence = range(*parsed.sentences[parsed.sentence[owner]])
    words = [parsed.word[token] for token in sentence if parsed.entity[token] == "DATE"]
    years = {int(word) for word in words if len(word) == 4 and word.isdecimal()}
    years |= {t.year for t in _whole_dates(parsed) if (t.month, t.day) == (time.month, time.day)}
    recalled = time.day and any(parsed.lemma[token] == "anniversary" for token in sentence)
    return bool(recalled or years - {published.year})


@lru_cache(maxsize=1)  # a document's events ask in turn
def _whole_dates(parsed: Parsed) -> list[Time]:
    times = map(read_time, EXPRESSION.finditer(" ".join(parsed.word)))
    return [time for time in times if time and time.year and time.day]


def stated_time(parsed: Parsed, head: int) -> str:
    """The event's time in standard words, such as "monday", "march 3" or "last year", or ""."""
    pair = _time_of(parsed, head)
    return str(pair[0].time) if pair else ""


def _time_of(parsed: Parsed, head: int) -> tuple[_Found, int] | None:
    """An event's own time, or else its clause's, and the word that it attaches to."""
    times = _times(parsed, *parsed.sentences[parsed.sentence[head]])
    times = [found for found in times if not _is_aside(parsed, found, head)]
    token: int | None = head
    only_before = len(parsed)
    while times and token is not None:
        # In "shot and killed on Monday", the parser gives the time to one of the verbs.
        twins = [c for c in parsed.dependents(token, "conj") if _are_twins(parsed, token, c)]
        if attached := [t for t in times if t.first < only_before and t.owners & {token, *twins}]:
            exact = [found for found in attached if found.time.day] or attached
            return (exact[0], token) if len({found.time for found in exact}) == 1 else None
        if (first := first_conjunct(parsed, token)) is not None:
            only_before = only_before if _are_twins(parsed, first, token) else first
        token = carrier(parsed, token) if first is None else first
    return None


def _is_aside(parsed: Parsed, found: _Found, event: int) -> bool:
    """Whether the time belongs to a remark or a comparison, wherever the parser has attached it:
    "the mill, built in 1962, closed", or "rose to 5% from 3% in 2024"."""
    opening, closing = parsed.sentences[parsed.sentence[event]]
    marks = [token for token in range(opening, closing) if _sets_off(parsed, token)]
    first = max((mark + 1 for mark in marks if mark < found.first), default=opening)
    # The comma after "March 3, 2019" only closes the date.
    after = found.stop + ("," in parsed.word[found.first : found.stop])
    stop = min((mark for mark in marks if mark >= after), default=closing)
    lead = range(event + 1 if first <= event < found.first else first, found.first)
    before = " ".join(parsed.lemma[token] for token in lead)
    if _COMPARISON.search(before):
        return True
    if first <= event < stop:
        return False
    bracketed = first > opening and parsed.word[first - 1] in ("(", "[")
    has_verb = any(parsed.tag[token] in ("VBD", "VBN", "VBZ", "VBP") for token in lead)
    describes = first > opening and parsed.pos[first] == "DET"
    opens_clause = not {"that", "and", "but"}.isdisjoint(before.split()[-2:])  # "said that in May,"
    return bool(lead) and (bracketed or has_verb or describes) and not opens_clause


def _sets_off(parsed: Parsed, token: int) -> bool:
    hyphen = parsed.word[token] == "-" and parsed.end[token - 1] == parsed.start[token]
    return parsed.word[token] in _SETS_OFF and not hyphen


def _are_twins(parsed: Parsed, first: int, second: int) -> bool:
    return second == first + 2 and parsed.lemma[first + 1] == "and"


@lru_cache(maxsize=8)  # a sentence's events ask in turn
def _times(parsed: Parsed, first: int, stop: int) -> list[_Found]:
    words, times = parsed.word[first:stop], []
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    for found in EXPRESSION.finditer(" ".join(words)):
        start, end = (first + bisect_left(starts, offset) for offset in found.span())
        named = all(parsed.entity[token] in ("DATE", "TIME", "") for token in range(start, end))
        # "The next month" counts from some other time than now.
        anchored = not (found["which"] and start > first and parsed.lemma[start - 1] == "the")
        # "Bloody Sunday" is the name of one day in history.
        adjective = (
            start > first + 1
            and parsed.word[start - 1].istitle()
            and parsed.head[start - 1] == start
        )
        historic = found["weekday"] and adjective
        if (named or end - start > 2) and anchored and not historic and (time := read_time(found)):
            roots = [t for t in range(start, end) if not start <= parsed.head[t] < end]
            owners = {owner for root in roots for owner in _owners(parsed, root, time)}
            times.append(_Found(time, start, end, owners))
    return times


def _owners(parsed: Parsed, token: int, time: Time) -> list[int]:
    """The words that are said to happen within this time, not before, since or until it."""
    while True:
        governor, relation = int(parsed.head[token]), parsed.dep[token]
        modifiers = lemmas(parsed, token, "det", "amod", "advmod", "compound", "prep", "cc")
        if governor == token or modifiers & {*word_lists.ELSEWHEN, "or", "to", "through"}:
            return []
        if any(parsed.entity[c] == "DATE" for c in parsed.dependents(token, "conj")):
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
            counts = relation == "nummod" and not parsed.dependents(governor, "det", "poss")
            modifies = relation in _INSIDE and token < governor and not is_verb(parsed, governor)
            return [governor] if modifies and not counts else []


def _is_part(parsed: Parsed, token: int) -> bool:
    """Whether the word is part of a longer time, as "night" in "Monday night"."""
    timely = parsed.entity[token] in ("DATE", "TIME")
    return parsed.entity[token] == "TIME" or (timely and parsed.lemma[token] in word_lists.PERIODS)


def _with_clause(parsed: Parsed, owner: int, time: int) -> list[int]:
    """The words that a time dates: its owner, and the verb if the parser attached the time to a
    thing, as to the cars in "sold 500 cars in March"."""
    token, verb = owner, int(parsed.head[owner])
    if parsed.dep[owner] == "nsubj" and parsed.tag[owner] != "NN" and verb == time + 1:
        return [owner, verb]  # "Police on Monday said"
    while token < time and not is_verb(parsed, token):
        thing = parsed.pos[token] == "PROPN" or parsed.dependents(token, "nummod")
        if not ((thing and parsed.dep[token] in ("dobj", "pobj")) or parsed.dep[token] == "prep"):
            return [owner]
        token = int(parsed.head[token])
    return [owner, token]


def _tense(parsed: Parsed, token: int) -> int:
    """The event's tense: PAST, FUTURE or UNKNOWN. A noun is past if its clause is, or if it follows
    "after". A future clause says nothing of a noun: "will follow Monday's vote"."""
    if_future, before = FUTURE if is_verb(parsed, token) else UNKNOWN, int(parsed.head[token])
    if parsed.dep[token] == "pobj":
        opening = " ".join(parsed.word[max(before - 1, 0) : before + 1]).lower()
        if found := re.search(
            r"\b(?:(after|since|following|from)|before|until|ahead of)$", opening
        ):
            return PAST if found[1] else FUTURE
    while True:
        auxiliaries = parsed.dependents(token, "aux", "auxpass")
        words = {parsed.word[child].lower() for child in auxiliaries}
        tags = {parsed.tag[child] for child in auxiliaries}
        if words & {"will", "'ll", "wo", "shall"}:
            return if_future
        if "have" in lemmas(parsed, token, "aux"):
            return PAST
        if "MD" in tags:
            return UNKNOWN if "could" in words else if_future
        if "TO" in tags and carrier(parsed, token) is None:
            governor = int(parsed.head[token])
            verbs = (governor, *parsed.dependents(governor, "aux", "auxpass"))
            present = governor == token or any(parsed.tag[v] in ("VBZ", "VBP") for v in verbs)
            planned = parsed.lemma[governor] in word_lists.AHEAD
            return if_future if present or planned else UNKNOWN
        if {parsed.tag[token], *tags} & {"VBZ", "VBP"}:
            return UNKNOWN
        if {parsed.tag[token], *tags} & {"VBD", "VBN"}:
            return PAST
        if parsed.head[token] == token:
            return UNKNOWN
        token = int(parsed.head[token])
