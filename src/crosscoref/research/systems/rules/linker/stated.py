"""Links that the words around two mentions state."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.systems import word_lists

Link = tuple[int, int]  # two mentions, by their numbers

_TICKER = re.compile(r"[A-Z][A-Z.\d]{1,7}")
_PHRASE = 8  # the most tokens between two names of one bearer


def aliases(p: Parsed, spans: list[Span]) -> Iterator[Link]:
    """ "Acme <ACM>", "Acme (NYSE: ACM)" and "Acme, formerly known as Bolt"."""
    named = [n for n, span in enumerate(spans) if span.name and p.word[span.stop % len(p)] != ":"]
    for a, b in pairwise(named):
        first, second = spans[a], spans[b]
        if not 0 < second.first - first.stop <= _PHRASE:
            continue
        between = [word.lower() for word in p.word[first.stop : second.first]]
        if _TICKER.fullmatch(second.name) and between[0] in "<(":
            letters = re.findall(r"\w", second.name)  # a translated name has its initials reordered
            spelt = re.match(".*".join(letters), first.name.upper()) or (
                len(letters) > 2 and {*letters} <= {*first.name}
            )
            if between == ["<"] or between[-1] == ":" or (between == ["("] and spelt):
                yield a, b
        elif _renames(p, between):
            yield a, b


def _renames(p: Parsed, between: list[str]) -> bool:
    plain = ("which", "who", "is", "was", "as", "the", "does")
    words = [word for word in between if word.isalpha() and word not in plain]
    set_off = between[0] in ",(" and (len(words) > 1 or words in (["formerly"], ["renamed"]))
    said = set_off or between[-2:] == ["known", "as"]
    return (said and word_lists.RENAMING.issuperset(words)) or between[-3:] == ["its", "name", "to"]


def forward(p: Parsed, span: Span, at: Mapping[int, int]) -> Iterator[int]:
    """In "When she landed, Ann called", the subject that a pronoun comes before."""
    top = span.head
    while p.head[p.head[top]] != p.head[top]:
        top = int(p.head[top])
    if p.dep[top] in ("advcl", "prep") and p.dep[span.head] in ("nsubj", "nsubjpass", "poss"):
        subjects = p.dependents(int(p.head[top]), "nsubj", "nsubjpass")
        yield from (at[token] for token in subjects if token > span.head and token in at)


def addressee(p: Parsed, speaker: Span, at: Mapping[int, int]) -> int | None:
    """Whom a speaker told or asked."""
    verb = int(p.head[speaker.head])
    return next((at[t] for t in p.dependents(verb, "dobj", "dative") if t in at), None)
