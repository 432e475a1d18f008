"""Gives a copy the mentions of its original, wherever the two have the same words."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from crosscoref.documents.fields import news_text
from crosscoref.documents.search import words
from crosscoref.documents.types import Document
from crosscoref.reading.found import Found


def borrow(copy: Document, original: Document, mentions: Sequence[Found]) -> list[Found]:
    """The original's `mentions`, with offsets in the copy."""
    text, original_text = news_text(copy), news_text(original)
    return [*mentions] if text == original_text else [*_moved(mentions, original_text, text)]


def _moved(mentions: Sequence[Found], source: str, target: str) -> Iterator[Found]:
    old, new = ([*re.finditer(r"\w+|\S", text)] for text in (source, target))
    matcher = SequenceMatcher(None, [t[0].lower() for t in old], [t[0].lower() for t in new])
    starts, ends = {}, {}  # by an offset in the source: its run of shared words, and its new offset
    for run in matcher.get_matching_blocks():
        for step in range(run.size):
            starts[old[run.a + step].start()] = run, new[run.b + step].start()
            ends[old[run.a + step].end()] = run, new[run.b + step].end()
    present = set(words(target))
    for mention in mentions:
        start, end = starts.get(mention.start), ends.get(mention.end)
        if start and end and start[0] == end[0]:
            text = target[start[1] : end[1]]
            # A wording or a name can reach beyond its mention, into words that the copy lacks.
            has_wording = present.issuperset(words(mention.wording))
            wording = mention.wording if has_wording else " ".join(text.split())
            name = mention.name if present.issuperset(words(mention.name)) else ""
            yield mention._replace(
                start=start[1], end=end[1], text=text, wording=wording, name=name
            )
