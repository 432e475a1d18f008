"""Finds names, times and amounts, by trimming and completing spaCy's named entities."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from crosscoref.documents.types import ORGANIZATION
from crosscoref.reading.syntax.parsed import Parsed

TYPES = {
    "PERSON": "person",
    "ORG": ORGANIZATION,
    **dict.fromkeys(("GPE", "LOC", "FAC"), "location"),
    **dict.fromkeys(("PRODUCT", "EVENT", "WORK_OF_ART", "LAW"), ""),
    **dict.fromkeys(("DATE", "TIME"), "time"),
    **dict.fromkeys(("MONEY", "PERCENT", "QUANTITY"), "amount"),
}
MEASURES = ("time", "amount")
_EDGES = ("DET", "PUNCT", "PART", "ADP", "CCONJ", "AUX")


class Phrase(NamedTuple):
    first: int
    stop: int
    type: str  # as in `Span`


def phrases(parsed: Parsed) -> list[Phrase]:
    """The names, times and amounts in the annotated sentences, in order and without overlaps."""
    found: list[Phrase] = []
    for begin, end in parsed.annotated_sentences:
        words = [word for word in parsed.word[begin:end] if word.isalpha() and len(word) > 3]
        # In A Headline Like This, capitals say nothing.
        cased = len(words) < 3 or not all(word[0].isupper() for word in words)
        for phrase in _pieces(parsed, begin, end, cased):
            if found and found[-1].first >= begin and _continues(parsed, found[-1], phrase):
                before = found.pop()
                found.append(Phrase(before.first, phrase.stop, before.type or phrase.type))
            else:
                found.append(phrase)
    limits = [*(phrase.first for phrase in found[1:]), len(parsed)]
    return [_numbered(parsed, *pair) for pair in zip(found, limits, strict=False)]


def is_title(parsed: Parsed, token: int) -> bool:
    return parsed.word[token].lower().rstrip(".") in parsed.lexicon.titles


def _pieces(parsed: Parsed, begin: int, end: int, cased: bool) -> Iterator[Phrase]:
    def entity(token: int) -> str:
        """A bracket ends a name, though spaCy may take a ticker into it."""
        return "" if parsed.word[token] in "<>()" else parsed.entity[token]

    for label, run in groupby(range(begin, end), entity):
        tokens = list(run)
        if label not in TYPES:
            for token in tokens:
                word, named = parsed.word[token], parsed.pos[token] == "PROPN" and cased
                numbered = token + 1 < end and _is_number(parsed, token + 1, token)
                proper = named or (numbered and parsed.pos[token] in ("NOUN", "PROPN"))
                if proper and word[0].isupper() and not is_title(parsed, token):
                    yield Phrase(token, token + 1, "")
            continue
        first, stop, type_ = tokens[0], tokens[-1] + 1, TYPES[label]
        if type_ == "amount" and first > begin and parsed.tag[first - 1] == "$":
            first -= parsed.entity[first - 1] == ""
        while first < stop and (
            parsed.pos[first] in _EDGES or (type_ == "person" and is_title(parsed, first))
        ):
            first += 1
        while first < stop and parsed.pos[stop - 1] in _EDGES:
            stop -= 1
        words = parsed.word[first:stop]
        if words and (type_ in MEASURES or not all(word.islower() for word in words)):
            yield Phrase(first, stop, type_)


def _continues(parsed: Parsed, before: Phrase, phrase: Phrase) -> bool:
    """Whether two pieces are one name, of which spaCy labelled at most one."""
    if before.stop != phrase.first or before.type in MEASURES or phrase.type in MEASURES:
        return False
    last, governor = before.stop - 1, parsed.head[before.stop - 1]
    if parsed.entity[last] in TYPES and parsed.entity[phrase.first] in TYPES:
        return False
    inside = phrase.first <= governor < phrase.stop
    if parsed.entity[governor] == "PERSON":  # a capital before a person's name is mostly a title
        return bool(inside) and before.type == "person"
    siblings = governor == parsed.head[phrase.first]
    return parsed.dep[last] in ("compound", "nmod") and bool(inside or siblings)


def _numbered(parsed: Parsed, phrase: Phrase, limit: int) -> Phrase:
    """Extends a name by the number that follows it, as in "Flight 214"."""
    free = phrase.stop < limit and phrase.type not in MEASURES
    if free and _is_number(parsed, phrase.stop, phrase.stop - 1):
        return Phrase(phrase.first, phrase.stop + 1, "")
    return phrase


def _is_number(parsed: Parsed, token: int, before: int) -> bool:
    numeric = (
        any(map(str.isdigit, parsed.word[token])) and TYPES.get(parsed.entity[token], "") == ""
    )
    modifies = parsed.dep[before] in ("compound", "nmod") and parsed.head[before] >= token
    return numeric and bool(parsed.head[token] == before or modifies)
