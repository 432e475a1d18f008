"""Finds links that the text states outright, such as aliases and addressees."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.systems import word_lists

Link = tuple[int, int]  # two mentions, by their numbers

_TICKER = re.compile(r"[A-Z][A-Z.\d]{1,7}")
_PHRASE = 8  # the most tokens between two names of one bearer


def aliases(parsed: Parsed, spans: list[Span]) -> Iterator[Link]:
    """Pairs of names for one bearer: "Acme (NYSE: ACM)" and "Acme, formerly known as Bolt"."""
    named = [
        n
        for n, span in enumerate(spans)
        if span.name and parsed.word[span.stop % len(parsed)] != ":"
    ]
    for a, b in pairwise(named):
        first, second = spans[a], spans[b]
        if not 0 < second.first - first.stop <= _PHRASE:
            continue
        between = [word.lower() for word in parsed.word[first.stop : second.first]]
        if _TICKER.fullmatch(second.name) and between[0] in "<(":
            letters = re.findall(r"\w", second.name)  # a translated name has its initials reordered
            spelt = re.match(".*".join(letters), first.name.upper()) or (
                len(letters) > 2 and {*letters} <= {*first.name}
            )
            if between == ["<"] or between[-1] == ":" or (between == ["("] and spelt):
                yield a, b
        elif _renames(parsed, between):
            yield a, b


def _renames(parsed: Parsed, between: list[str]) -> bool:
    plain = ("which", "who", "is", "was", "as", "the", "does")
    words = [word for word in between if word.isalpha() and word not in plain]
    set_off = between[0] in ",(" and (len(words) > 1 or words in (["formerly"], ["renamed"]))
    said = set_off or between[-2:] == ["known", "as"]
    return (said and word_lists.RENAMING.issuperset(words)) or between[-3:] == ["its", "name", "to"]


def forward(parsed: Parsed, span: Span, at: Mapping[int, int]) -> Iterator[int]:
    """The subject that a pronoun points forward to: "Ann" in "When she landed, Ann called"."""
    top = span.head
    while parsed.head[parsed.head[top]] != parsed.head[top]:
        top = int(parsed.head[top])
    if parsed.dep[top] in ("advcl", "prep") and parsed.dep[span.head] in (
        "nsubj",
        "nsubjpass",
        "poss",
    ):
        subjects = parsed.dependents(int(parsed.head[top]), "nsubj", "nsubjpass")
        yield from (at[token] for token in subjects if token > span.head and token in at)


def addressee(parsed: Parsed, speaker: Span, at: Mapping[int, int]) -> int | None:
    """Whom a speaker told or asked."""
    verb = int(parsed.head[speaker.head])
    return next((at[t] for t in parsed.dependents(verb, "dobj", "dative") if t in at), None)
