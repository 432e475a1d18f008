"""Cuts a story's documents into blocks of passages, so that no step's work is unbounded."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from crosscoref.documents.fields import blanked, furniture_of
from crosscoref.documents.types import Document
from crosscoref.reading.syntax.segments import cut

BLOCK_CHARACTERS = 60_000  # about 10,000 words and 3,000 mentions
_MENTION_COST = 15  # characters that a given mention counts as, where they are dense


class Passage(NamedTuple):
    """A document, or a stretch of a long one."""

    document: int  # its number in the story
    offset: int
    text: str
    mentions: list[tuple[int, int, str]] | None  # the given ones, with offsets in the document
    date: str = ""  # of publication


def blocks_of(
    documents: Iterable[tuple[Document, date | None]], limit: int = BLOCK_CHARACTERS
) -> Iterator[list[Passage]]:
    block: list[Passage] = []
    size = 0
    for number, (document, day) in enumerate(documents):
        given = document.mentions
        keys = None if given is None else sorted({(m.start, m.end, m.kind) for m in given})
        whole = Passage(number, 0, _text_to_read(document), keys, str(day or ""))
        for passage in pieces_of(whole, limit):
            cost = int(len(passage.text) * _density(whole))
            if block and size + cost > limit:
                yield block
                block, size = [], 0
            block.append(passage)
            size += cost
    if block:
        yield block


def pieces_of(passage: Passage, limit: int) -> Iterator[Passage]:
    """Of at most `limit` characters, or fewer where given mentions are dense."""
    longest = max(int(limit / _density(passage)), 2)
    for start, end in cut(passage.text, 0, len(passage.text), longest):
        piece = passage._replace(offset=passage.offset + start, text=passage.text[start:end])
        if passage.mentions:
            inside = [key for key in passage.mentions if start <= key[0] - passage.offset < end]
            piece = piece._replace(mentions=inside)
        yield piece


def _density(passage: Passage) -> float:
    return max(1, _MENTION_COST * len(passage.mentions or ()) / max(len(passage.text), 1))


def _text_to_read(document: Document) -> str:
    """Furniture is blanked, and so never parsed, unless it holds a mention that the user gave."""
    given = document.mentions or ()
    unread = (
        (start, end)
        for start, end in furniture_of(document)
        if not any(mention.start < end and start < mention.end for mention in given)
    )
    return blanked(document.text, unread)
