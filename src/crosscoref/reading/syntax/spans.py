"""Places mentions on a parse, to find their tokens, head, lemma and type."""

import math
from dataclasses import dataclass

from crosscoref.documents.types import EVENT, ORGANIZATION, ROLES, Mention
from crosscoref.reading.syntax.parsed import Parsed

NO_FILLER = -1
_FUNCTION_WORDS = ("ADP", "DET", "PUNCT", "PART", "SYM", "CCONJ", "SCONJ")
_TYPES = {
    **dict.fromkeys(("DATE", "TIME"), "time"),
    **dict.fromkeys(("GPE", "LOC", "FAC"), "location"),
    "PERSON": "person",
    "ORG": ORGANIZATION,
}


@dataclass(frozen=True)
class Span:
    start: int  # characters
    end: int
    kind: str
    score: float  # confidence that this is a mention
    first: int  # tokens
    stop: int
    head: int
    lemma: str
    type: str  # time, location, person, ORGANIZATION, amount, or ""
    roles: tuple[int, ...] = (NO_FILLER,) * len(ROLES)  # an event's fillers, as span numbers
    more: tuple[tuple[str, int], ...] = ()  # other roles, and further fillers of those
    # From the linker, if there is one:
    name: str = ""  # as written
    chain: int = -1  # numbered within its article
    link: float = math.nan  # how surely it belongs to that chain; NaN if it is alone
    # Of an event:
    date: str = ""
    status: str = ""

    @property
    def fillers(self) -> list[tuple[str, int]]:
        return [
            *((role, n) for role, n in zip(ROLES, self.roles, strict=True) if n >= 0),
            *self.more,
        ]


def place(
    parsed: Parsed, mention: Mention, *, corpus_types: bool = False, any_head: bool = False
) -> Span:
    """Finds a mention's tokens, head and type. With `corpus_types`, ECB+'s tags give the type."""
    first, stop = parsed.tokens_over(mention.start, mention.end)
    head = find_head(parsed, first, stop, any_head=any_head)
    type_ = "" if mention.kind == EVENT else _TYPES.get(parsed.entity[head], "")
    if corpus_types and (tag := mention.extra.get("type")):
        type_ = "time" if tag.startswith("TIME") else "location" if tag.startswith("LOC") else ""
    lemma = parsed.word[head].lower() if parsed.pos[head] == "PRON" else parsed.lemma[head]
    score = 1.0 if mention.score is None else mention.score
    return Span(mention.start, mention.end, mention.kind, score, first, stop, head, lemma, type_)


def find_head(parsed: Parsed, first: int, stop: int, *, any_head: bool = False) -> int:
    """The word that governs most of the span: in "on Monday", Monday, or with `any_head`, on."""
    tokens = range(first, stop)
    content = [token for token in tokens if any_head or parsed.pos[token] not in _FUNCTION_WORDS]
    governed = dict.fromkeys(content or tokens, 0)
    for token in tokens:
        while parsed.head[token] != token and first <= parsed.head[token] < stop:
            token = int(parsed.head[token])
            if token in governed:
                governed[token] += 1
    # Of unattached words, a verb leads its phrase and a noun ends it.
    return max(governed, key=lambda t: (governed[t], -t if parsed.pos[first] == "VERB" else t))
