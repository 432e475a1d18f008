"""What names and grammar settle about the mentions of one document, before any model is asked."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from crosscoref.chains.names import Name, read_name, relations
from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.phrases import MEASURES, is_title, phrases
from crosscoref.syntax.quotes import speakers
from crosscoref.syntax.spans import Span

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
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_CALENDAR = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*\.?"
)
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative")
Link = tuple[int, int]  # two mentions, by their numbers


def with_names(parsed: Parsed, spans: list[Span]) -> list[Span]:
    """Each with the name, time or amount around its head, if there is one."""
    around = {t: phrase for phrase in phrases(parsed) for t in range(phrase.first, phrase.stop)}

    def named(span: Span) -> Span:
        if span.kind == "event" or not (phrase := around.get(span.head)):
            return replace(span, type="")
        tokens = list(range(max(phrase.first, span.first), min(phrase.stop, span.stop)))
        name = "" if phrase.type in MEASURES else parsed.join(tokens)[0]
        return replace(span, name=name, type=phrase.type)

    return list(map(named, spans))


def figures(parsed: Parsed, span: Span) -> frozenset[str]:
    """The numbers, weekdays and months by which a time, an amount or a count is known."""
    counts = [child for child in parsed.children[span.head] if parsed.dep[child] == "nummod"]
    own = (
        range(span.first, span.stop)
        if span.type in MEASURES or parsed.pos[span.head] == "NUM"
        else ()
    )
    found = set()
    for token in () if span.name else (*own, *(t for c in counts for t in parsed.subtree(c))):
        word = parsed.word[token].lower().replace(",", "")
        found.update(
            re.findall(r"\d+(?:\.\d+)?", str(_NUMBERS.index(word)) if word in _NUMBERS else word)
        )
        if span.type == "time" and _CALENDAR.fullmatch(word):
            found.add(word[:3])
    return frozenset(found)


class Grammar:
    """Of some mentions of one document, in text order."""

    def __init__(self, parsed: Parsed, spans: list[Span]) -> None:
        self.parsed, self.spans = parsed, spans
        self.at = {t: n for n, span in enumerate(spans) for t in range(span.first, span.stop)}
        self.at |= {span.head: n for n, span in enumerate(spans)}
        self.names: list[Name] = [read_name(span.name, span.type) for span in spans]
        self.relations, self.name_row = relations(self.names)
        self.figures = [figures(parsed, span) for span in spans]
        self.pronouns = [
            PRONOUNS.get(span.lemma, "") if parsed.pos[span.head] == "PRON" else ""
            for span in spans
        ]
        # The speaker's mention; negative outside quotations, or where it is not known.
        voices = speakers(parsed)[[span.head for span in spans]].tolist()
        self.speaker = np.array([self.at.get(t, -2) if t >= 0 else t for t in voices])

    @cached_property
    def bound(self) -> list[Link]:
        """Those that are one: by apposition, title, relative clause or quotation."""
        return [
            (n, other) for n in range(len(self.spans)) for other in self._bound(n) if other != n
        ]

    @cached_property
    def predicated(self) -> list[Link]:
        """ "Lee is the mayor", and "named Lee as mayor"."""
        p, links = self.parsed, []
        for number, span in enumerate(self.spans):
            verb, wanted = int(p.head[span.head]), ("nsubj", "nsubjpass", "dobj")
            if p.dep[span.head] == "pobj" and p.lemma[verb] == "as":
                verb = int(p.head[verb])
            elif p.dep[span.head] not in ("attr", "oprd"):
                continue
            others = [self.at[c] for c in p.children[verb] if p.dep[c] in wanted and c in self.at]
            links += [(number, other) for other in others[-1:]]
        return links

    @cached_property
    def apart(self) -> list[Link]:
        """A verb's subject and object are two, unless one is reflexive; so are conjuncts."""
        p, links = self.parsed, []
        for number, span in enumerate(self.spans):
            governor = int(p.head[span.head])
            if p.dep[span.head] == "conj" and governor in self.at and not self.pronouns[number]:
                links.append((number, self.at[governor]))
            elif p.dep[span.head] in _ARGUMENTS and "sel" not in span.lemma[-6:]:
                rivals = (
                    c for c in p.children[governor] if p.dep[c] in _ARGUMENTS and c < span.head
                )
                links += [(number, self.at[c]) for c in rivals if c in self.at]
        return [(a, b) for a, b in links if a != b]

    def _bound(self, number: int) -> Iterator[int]:
        p, span = self.parsed, self.spans[number]
        governor, relation = int(p.head[span.head]), p.dep[span.head]
        if self.pronouns[number] == "i" and self.speaker[number] >= 0:
            yield int(self.speaker[number])
        if p.tag[span.head] in ("WP", "WDT", "WP$"):
            clause = governor
            while p.dep[clause] != "relcl" and p.head[clause] != clause:
                clause = int(p.head[clause])
            if p.dep[clause] == "relcl" and p.head[clause] in self.at:
                yield self.at[int(p.head[clause])]
        if governor not in self.at:
            return
        other = self.spans[self.at[governor]]
        measured = (span.type in MEASURES) != (other.type in MEASURES) or p.pos[span.head] == "NUM"
        placed = (span.type == "location" and not other.name) and p.word[span.first - 1] == "("
        listed = span.name and any(p.dep[child] == "conj" for child in p.children[span.head])
        if relation == "appos" and not (measured or placed or listed):
            yield self.at[governor]
        described = p.pos[span.head] == "NOUN" or is_title(p, span.head)
        before_name = other.name and span.stop == other.first and not (span.name or measured)
        if relation in ("compound", "nmod") and described and before_name:
            yield self.at[governor]
