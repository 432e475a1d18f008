"""Resolved mentions as plain values, so that finished work can be stored as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.names import read_name
from crosscoref.reading.passages import Passage
from crosscoref.reading.syntax.clauses import dependents
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import NO_FILLER, Span

if TYPE_CHECKING:  # questions to a collection need `Found`, and no SciPy
    from crosscoref.reading.table import Table

_LONGEST_WORDING = 80


class Found(NamedTuple):
    document: int  # its number in the story
    start: int
    end: int
    kind: str
    score: float
    cluster: int  # within its kind
    roles: Sequence[int]  # entity clusters, or -1
    link: float | None  # how surely it belongs to its cluster
    wording: str
    rank: int  # as a label for its cluster: 0 for a pronoun; without a linker, 2 for a name
    name: str  # these four as in `Span`
    type: str
    date: str
    status: str
    occasion: str = ""  # of an event that another story could recall
    more: Sequence[tuple[str, int]] = ()  # further roles and fillers, as entity clusters


@dataclass(frozen=True)
class Resolved:
    """A block's mentions, in clusters that hold within it."""

    mentions: list[Found]
    summaries: dict[str, "Table"]  # by kind: what the scorer needs to join it to other blocks


def parse_passage(passage: Passage, lexicon: Lexicon) -> Parsed:
    """With offsets in the whole document."""
    from crosscoref.reading.syntax.parser import parse_text  # questions need `Found`, and no spaCy

    parsed = parse_text(passage.text, lexicon)
    if passage.mentions and not len(parsed):
        parsed = parse_text("-", lexicon)  # a given mention needs a token, though it be invisible
    return replace(parsed, start=parsed.start + passage.offset, end=parsed.end + passage.offset)


def found_in(
    passage: Passage, parsed: Parsed, spans: list[Span], clusters: list[int], links: list[float]
) -> Iterator[Found]:
    """`clusters` and `links` are by span. A span whose cluster is NO_FILLER is left out."""
    for span, cluster, link in zip(spans, clusters, links, strict=True):
        if cluster == NO_FILLER:
            continue
        linked = span.chain >= 0
        start = _with_compounds(parsed, span) if linked else span.start
        wording = passage.text[start - passage.offset : span.end - passage.offset]
        yield Found(
            passage.document,
            *(span.start, span.end, span.kind, span.score, cluster),
            [clusters[filler] if filler >= 0 else NO_FILLER for filler in span.roles],
            None if isnan(link) else link,
            " ".join(wording.split())[:_LONGEST_WORDING],
            {"PROPN": 1 if linked else 2, "PRON": 0, "DET": 0}.get(parsed.pos[span.head], 1),
            _name(parsed, span) if linked else span.name,
            *(span.type, span.date, span.status),
            _occasion(parsed, spans, span) if linked else "",
            [(role, clusters[filler]) for role, filler in span.more if clusters[filler] >= 0],
        )


def _name(p: Parsed, span: Span) -> str:
    """None that would join unrelated stories: a stray "Co Ltd", or the heading of a table's row,
    which is one word of no known type, among figures, with no verb and no full stop."""
    if not span.name:
        return span.name
    words, (first, stop) = span.name.lower().split(), p.sentences[p.sentence[span.head]]
    legal = not span.name.isupper() and p.lexicon.legal >= {word.strip(".") for word in words}
    others = p.pos[first : span.first] + p.pos[span.stop : stop]
    row = others.count("NUM") > 1 and "VERB" not in others and p.word[stop - 1][-1] not in '.!?"'
    return "" if legal or (row and len(words) == 1 and not span.type) else span.name


def _occasion(p: Parsed, spans: list[Span], event: Span) -> str:
    """What happened to whom, in words that another story would use too, if any is a name."""
    lexicon = p.lexicon
    if event.status != "stated" or event.lemma in lexicon.saying:
        return ""
    names, nouns = set[str](), set[str]()
    for filler in (spans[n] for n in event.roles[:2] if n >= 0):
        described = (
            t for c in dependents(p, filler.head, "compound", "poss") for t in p.subtree(c)
        )
        words = filler.name or " ".join(p.word[t] for t in described if p.pos[t] == "PROPN")
        names.update(read_name(words, filler.type, lexicon).words)
        nouns.update([filler.lemma] * (not filler.name))
    family = lexicon.senses_of(event.lemma).family
    verb = min(family[1:]) if p.pos[event.head] == "NOUN" and family[1:] else event.lemma
    return " ".join([verb, *sorted(names | nouns)]) if names else ""


def _with_compounds(p: Parsed, span: Span) -> int:
    """Where its wording starts: "pension bill" says more than "bill"."""
    first = span.first
    while not span.name and first > max(span.stop - 3, 0):
        if p.dep[first - 1] != "compound" or not first <= p.head[first - 1] < span.stop:
            break
        first -= 1
    return int(p.start[first]) if first < span.first else span.start
