"""Cuts a text into the lines that are each either news or furniture."""

import re

from crosscoref.documents.sentences import sentence_ranges
from crosscoref.documents.types import Range
from crosscoref.reading.syntax.segments import paragraphs

_LONGEST = 1000  # characters; a longer paragraph has lost its breaks, and is cut into sentences
# What may stand before a paragraph's first sentence: "[Updated 1:23 p.m.]", "LEEDS (Wire) -".
_STAMP = r"\[[^\]\n]{6,60}\]"
_DATELINE = r"(?:[A-Z][\w.,'’/-]* (?:\d+,? )*){0,5}\([A-Z][\w .]{1,24}\) ?[—–-]{0,2}"
_OPENING = re.compile(rf"(?:{_STAMP}|{_DATELINE})(?= *[A-Z\"“]|$)")


def line_ranges(text: str) -> list[Range]:
    """The text's paragraphs. A time stamp or dateline that opens one is a line of its own."""
    ranges: list[Range] = []
    for start, end in paragraphs(text):
        start, end = _stripped(text, start, end)
        if (opening := _OPENING.match(text, start, end)) and opening.end() < end:
            ranges.append(_stripped(text, *opening.span()))
            start, end = _stripped(text, opening.end(), end)
        ranges += sentence_ranges(text, start, end) if end - start > _LONGEST else [(start, end)]
    return ranges


def is_opening(line: str) -> bool:
    return bool(_OPENING.fullmatch(line))


def _stripped(text: str, start: int, end: int) -> Range:
    line = text[start:end]
    return end - len(line.lstrip()), start + len(line.rstrip())
