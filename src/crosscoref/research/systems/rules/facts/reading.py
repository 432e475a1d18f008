"""Reads a mention's facts from the parse."""

import re
from dataclasses import replace
from math import prod

from crosscoref.reading.names import read_name
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.phrases import MEASURES, phrases
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.systems import word_lists
from crosscoref.research.systems.rules.facts.record import (
    SEVERAL,
    Facts,
    Interval,
    Quantity,
    number_of,
)

PRONOUNS = {
    word: group
    for group, words in {
        "he": "he him his himself",
        "she": "she her hers herself",
        "it": "it its itself",
        "they": "they them their theirs themselves",
        "i": "i me my mine myself",
        "we": "we us our ours ourselves",
        "you": "you your yours yourself yourselves",
        "who": "who whom whose which",
        "this": "this that these those",
    }.items()
    for word in words.split()
}
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_CALENDAR = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.?"
)


def with_names(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """The spans, with the name and type of the phrase around each one's head, if there is one."""
    around = {t: phrase for phrase in phrases(parsed) for t in range(phrase.first, phrase.stop)}

    def named(span: Span) -> Span:
        if span.kind == "event" or not (phrase := around.get(span.head)):
            return replace(span, type="")
        tokens = list(range(max(phrase.first, span.first), min(phrase.stop, span.stop)))
        # A capital alone, as in "the Company" or at the start of a sentence, makes no name.
        opens = (tokens[0], tokens[-1] + 1) == (
            parsed.sentences[parsed.sentence[span.head]][0],
            tokens[0] + 1,
        )
        doubtful = not phrase.type or (opens and parsed.tag[span.head] == "NNS")
        plain = doubtful and all(parsed.word[t].lower() in parsed.lexicon.common for t in tokens)
        name = "" if phrase.type in MEASURES or plain else parsed.join(tokens)[0]
        return replace(span, name=name, type=phrase.type)

    return list(map(named, spans))


def facts_of(parsed: Parsed, span: Span) -> Facts:
    """The facts of a span that has been through `with_names`."""
    name = read_name(span.name, span.type, parsed.lexicon)
    names, several = (name,) if name.words else (), parsed.tag[span.head] in ("NNS", "CD")
    return Facts(
        names,
        span.type,
        gender_of(parsed, span),
        SEVERAL if several and not span.name else number_of(*names),
        quantity_of(parsed, span),
        Interval.of(span.date) if span.date else None,
        span.status or ("stated" if span.kind == "event" else ""),
    )


def pronoun_of(parsed: Parsed, span: Span) -> str:
    return PRONOUNS.get(span.lemma, "") if parsed.pos[span.head] == "PRON" else ""


def gender_of(parsed: Parsed, span: Span) -> str:
    """The span's gender, from its pronoun or from a title before its name, or ""."""
    if not span.name:
        return pronoun if (pronoun := pronoun_of(parsed, span)) in ("he", "she", "it") else ""
    words = [word for word in parsed.word[max(span.first - 2, 0) : span.first] if word != "."][-1:]
    titles = (
        word.lower().rstrip(".") for word in (*words, *parsed.word[span.first : span.head][:1])
    )
    return next(filter(None, map(parsed.lexicon.genders.get, titles)), "")


def quantity_of(parsed: Parsed, span: Span) -> Quantity | None:
    """The figures of a time, an amount or a count, if the span has any."""
    counts = [child for child in parsed.children[span.head] if parsed.dep[child] == "nummod"]
    measure = span.type in MEASURES or parsed.pos[span.head] == "NUM"
    tokens = {*range(span.first, span.stop if measure else 0)}.union(*map(parsed.subtree, counts))
    words = [] if span.name else [parsed.word[token].lower().replace(",", "") for token in tokens]
    digits = " ".join(str(NUMBERS.index(word)) if word in NUMBERS else word for word in words)
    figures = {*re.findall(r"\d+(?:\.\d+)?", digits)}
    figures |= {word[:3] for word in words if span.type == "time" and _CALENDAR.fullmatch(word)}
    if len(figures) != 1 or span.type == "time":
        return Quantity(frozenset(figures)) if figures else None
    scales = (word_lists.SCALES.get(word, 1.0) for word in re.findall("[a-z]+", digits))
    before = parsed.word[max(min(tokens) - 1, 0)].lower()
    return Quantity(
        frozenset(figures),
        float(*figures) * prod(scales),
        "%" if parsed.entity[span.head] == "PERCENT" else "",
        not word_lists.ROUGH.isdisjoint((*words, before)),
    )
