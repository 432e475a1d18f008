"""Turns the spans of a document's passages into its `Reading`, which outlasts the parse."""

from collections import defaultdict
from collections.abc import Iterable
from math import isnan

import numpy as np

from crosscoref.reading.found import Found, Reading
from crosscoref.reading.names import read_name
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.reading.table import Table, concatenate

_LONGEST_WORDING = 80
_MOST_WORDS = 3  # of a wording that takes in the nouns before its mention
# A passage's parse, its spans, and a table for each kind, in which a span's `chain` is a row.
ReadPassage = tuple[Parsed, list[Span], dict[str, Table]]


def reading_of(text: str, passages: Iterable[ReadPassage]) -> Reading:
    """Numbers the mentions and the chains through the whole document."""
    mentions: list[Found] = []
    tables: dict[str, list[Table]] = defaultdict(list)
    n_chains: dict[str, int] = defaultdict(int)
    for passage, (parsed, spans, chains) in enumerate(passages):
        first = len(mentions)
        for number, span in enumerate(spans, first):
            wording = " ".join(text[_start_of_wording(parsed, span) : span.end].split())
            mention = Found(
                *(number, span.start, span.end, span.kind, span.score),
                text=text[span.start : span.end],
                wording=wording[:_LONGEST_WORDING],
                is_pronoun=parsed.pos[span.head] in ("PRON", "DET"),
                name=_name(parsed, span),
                type=span.type,
                date=span.date,
                status=span.status,
                occasion=_occasion(parsed, spans, span),
                chain=n_chains[span.kind] + span.chain if span.chain >= 0 else -1 - number,
                link=None if isnan(span.link) else span.link,
                roles=tuple((role, first + filler) for role, filler in span.fillers),
            )
            mentions.append(mention)
        for kind, table in chains.items():
            n_rows = next(iter(table.values())).shape[0]
            tables[kind].append(table | {"id/passage": np.full(n_rows, passage)})
            n_chains[kind] += n_rows
    return Reading(mentions, {kind: concatenate(pieces) for kind, pieces in tables.items()})


def _name(parsed: Parsed, span: Span) -> str:
    """The span's name, or "" for one that would join unrelated stories, as a stray "Co Ltd"."""
    words = span.name.lower().split()
    legal_form = not span.name.isupper() and parsed.lexicon.legal >= {w.strip(".") for w in words}
    if legal_form or (len(words) == 1 and not span.type and _is_in_table_row(parsed, span)):
        return ""
    return span.name


def _is_in_table_row(parsed: Parsed, span: Span) -> bool:
    """Whether the span's sentence has several figures, and neither a verb nor a full stop."""
    first, stop = parsed.sentences[parsed.sentence[span.head]]
    others = parsed.pos[first : span.first] + parsed.pos[span.stop : stop]
    is_ended = parsed.word[stop - 1][-1] in '.!?"'
    return others.count("NUM") > 1 and "VERB" not in others and not is_ended


def _occasion(parsed: Parsed, spans: list[Span], event: Span) -> str:
    """A key by which stories can share an event, such as "collapse orvane viaduct".

    Empty unless the event is stated as fact and a participant has a name.
    """
    lexicon = parsed.lexicon
    if event.status != "stated" or event.lemma in lexicon.saying:
        return ""
    names, nouns = set[str](), set[str]()
    for filler in (spans[number] for number in event.roles[:2] if number >= 0):
        modifiers = parsed.dependents(filler.head, "compound", "poss")
        tokens = (token for modifier in modifiers for token in parsed.subtree(modifier))
        name = filler.name or " ".join(parsed.word[t] for t in tokens if parsed.pos[t] == "PROPN")
        names.update(read_name(name, filler.type, lexicon).words)
        if not filler.name:
            nouns.add(filler.lemma)
    _, *verbs = lexicon.senses_of(event.lemma).family
    verb = min(verbs) if parsed.pos[event.head] == "NOUN" and verbs else event.lemma
    return " ".join([verb, *sorted(names | nouns)]) if names else ""


def _start_of_wording(parsed: Parsed, span: Span) -> int:
    """Where the span starts with its compound nouns: "pension bill" says more than "bill"."""
    first = span.first
    while not span.name and first > max(span.stop - _MOST_WORDS, 0):
        if parsed.dep[first - 1] != "compound" or not first <= parsed.head[first - 1] < span.stop:
            break
        first -= 1
    return int(parsed.start[first]) if first < span.first else span.start
