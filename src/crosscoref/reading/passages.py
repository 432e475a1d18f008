"""Cuts a long document into passages, so that a model never reads an unbounded text."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from crosscoref.documents.fields import blanked, furniture_of
from crosscoref.documents.types import Document, Mention
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.segments import cut

PASSAGE_CHARACTERS = 12_000  # the passages of one text are then linked as different texts are
_MENTION_COST = 15  # characters that a given mention counts as, where they are dense


class Passage(NamedTuple):
    offset: int
    text: str
    mentions: list[Mention] | None  # those that the user gave, with offsets in the document
    published: date | None


def passages_of(document: Document, published: date | None) -> Iterator[Passage]:
    text = _without_furniture(document)
    given = sorted({(m.start, m.end, m.kind) for m in document.mentions or ()})
    density = max(1, _MENTION_COST * len(given) / max(len(text), 1))
    for start, end in cut(text, 0, len(text), max(int(PASSAGE_CHARACTERS / density), 2)):
        inside = [Mention(*key) for key in given if start <= key[0] < end]
        yield Passage(
            start, text[start:end], None if document.mentions is None else inside, published
        )


def parse_passage(passage: Passage, lexicon: Lexicon) -> Parsed:
    """Parses a passage, with offsets that count from the start of the whole document."""
    from crosscoref.reading.syntax.parser import parse_text  # only workers need spaCy

    parsed = parse_text(passage.text, lexicon)
    if passage.mentions and not len(parsed):
        parsed = parse_text("-", lexicon)  # a given mention needs a token, even if it is invisible
    return replace(parsed, start=parsed.start + passage.offset, end=parsed.end + passage.offset)


def _without_furniture(document: Document) -> str:
    """Blanks the furniture, except where it holds a mention that the user gave."""
    given = document.mentions or ()
    unread = (
        (start, end)
        for start, end in furniture_of(document)
        if not any(mention.start < end and start < mention.end for mention in given)
    )
    return blanked(document.text, unread)
