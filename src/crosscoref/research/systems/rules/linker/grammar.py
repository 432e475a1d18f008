"""What names and grammar settle about the mentions of one document, before any model is asked."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from crosscoref.documents.types import ORGANIZATION
from crosscoref.reading.names import Name, read_name
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.phrases import MEASURES, is_title
from crosscoref.reading.syntax.quotes import NARRATOR, speakers
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.systems.rules.facts.blocks import relations
from crosscoref.research.systems.rules.facts.reading import facts_of, pronoun_of
from crosscoref.research.systems.rules.linker import stated
from crosscoref.research.systems.rules.linker.stated import Link

_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "dative")


class Grammar:
    """The names, facts and grammatical links of one document's mentions, given in text order."""

    def __init__(self, parsed: Parsed, spans: list[Span]) -> None:
        self.parsed, self.spans = parsed, spans
        self.at = {t: n for n, span in enumerate(spans) for t in range(span.first, span.stop)}
        self.at |= {span.head: n for n, span in enumerate(spans)}
        self.names: list[Name] = [read_name(span.name, span.type, parsed.lexicon) for span in spans]
        self.relations, self.name_row = relations(self.names)
        self.facts = [facts_of(parsed, span) for span in spans]
        self.pronouns = [pronoun_of(parsed, span) for span in spans]
        # The speaker's mention; negative outside quotations, or where it is not known.
        voices = speakers(parsed)[[span.head for span in spans]].tolist()
        self.speaker = np.array([self.at.get(t, -2) if t >= 0 else t for t in voices])

    @cached_property
    def aliases(self) -> list[Link]:
        """Different names that the text gives to one bearer."""
        return [*stated.aliases(self.parsed, self.spans)]

    @cached_property
    def bound(self) -> list[Link]:
        """Pairs that must corefer: by apposition, title, relative clause or quotation."""
        return [
            (n, other) for n in range(len(self.spans)) for other in self._bound(n) if other != n
        ]

    @cached_property
    def predicated(self) -> list[Link]:
        """Pairs joined by a predicate: "Lee is the mayor", and "named Lee as mayor"."""
        parsed, links = self.parsed, []
        for number, span in enumerate(self.spans):
            verb, wanted = int(parsed.head[span.head]), ("nsubj", "nsubjpass", "dobj")
            if parsed.dep[span.head] == "pobj" and parsed.lemma[verb] == "as":
                verb = int(parsed.head[verb])
            elif parsed.dep[span.head] not in ("attr", "oprd"):
                continue
            others = [
                self.at[c]
                for c in parsed.children[verb]
                if parsed.dep[c] in wanted and c in self.at
            ]
            links += [(number, other) for other in others[-1:]]
        return links

    @cached_property
    def apart(self) -> list[Link]:
        """Pairs that cannot corefer: conjuncts, and a verb's subject and non-reflexive object."""
        parsed, links = self.parsed, []
        for number, span in enumerate(self.spans):
            governor = int(parsed.head[span.head])
            if (
                parsed.dep[span.head] == "conj"
                and governor in self.at
                and not self.pronouns[number]
            ):
                links.append((number, self.at[governor]))
            elif parsed.dep[span.head] in _ARGUMENTS and "sel" not in span.lemma[-6:]:
                rivals = (
                    c
                    for c in parsed.children[governor]
                    if parsed.dep[c] in _ARGUMENTS and c < span.head
                )
                links += [(number, self.at[c]) for c in rivals if c in self.at]
            if self.pronouns[number] == "you" and self.speaker[number] >= 0:
                links.append((number, int(self.speaker[number])))
        return [(a, b) for a, b in links if a != b]

    def _pointed_to(self, number: int) -> Iterator[int]:
        pronoun, speaker = self.pronouns[number], int(self.speaker[number])
        if pronoun == "you" and speaker >= 0:
            if (told := stated.addressee(self.parsed, self.spans[speaker], self.at)) is not None:
                yield told
        elif pronoun in ("he", "she", "it") and speaker == NARRATOR:
            fitting = ORGANIZATION if pronoun == "it" else "person"
            subjects = stated.forward(self.parsed, self.spans[number], self.at)
            yield from (n for n in subjects if self.spans[n].type == fitting)

    def _bound(self, number: int) -> Iterator[int]:
        parsed, span = self.parsed, self.spans[number]
        governor, relation = int(parsed.head[span.head]), parsed.dep[span.head]
        if self.pronouns[number] == "i" and self.speaker[number] >= 0:
            yield int(self.speaker[number])
        if self.pronouns[number]:
            yield from self._pointed_to(number)
        if parsed.tag[span.head] in ("WP", "WDT", "WP$"):
            clause = governor
            while parsed.dep[clause] != "relcl" and parsed.head[clause] != clause:
                clause = int(parsed.head[clause])
            if parsed.dep[clause] == "relcl" and parsed.head[clause] in self.at:
                yield self.at[int(parsed.head[clause])]
        if governor not in self.at:
            return
        other = self.spans[self.at[governor]]
        measured = (span.type in MEASURES) != (other.type in MEASURES) or parsed.pos[
            span.head
        ] == "NUM"
        placed = (span.type == "location" and not other.name) and parsed.word[span.first - 1] == "("
        listed = span.name and any(
            parsed.dep[child] == "conj" for child in parsed.children[span.head]
        )
        if relation == "appos" and not (measured or placed or listed):
            yield self.at[governor]
        described = parsed.pos[span.head] == "NOUN" or is_title(parsed, span.head)
        before_name = other.name and span.stop == other.first and not (span.name or measured)
        if relation in ("compound", "nmod") and described and before_name:
            yield self.at[governor]
