"""Sentences, for quoting where no parser is loaded."""

import re
from collections.abc import Iterator

from crosscoref.documents.types import Range

_REACH = 400  # characters on either side
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Gen Gov Sen Rep Rev Lt Sgt Capt Col Det St Mt Jr Sr No Inc Corp Co Ltd "
    "Jan Feb Aug Sept Oct Nov Dec vs Bros Maj Adm Cmdr Brig Cpl Supt Insp"
)
_NOT_SHORT = "".join(rf"(?<!\b{word}\.)" for word in ["[A-Zmv]", *_ABBREVIATIONS.split()])
_STOP = re.compile(rf"[.!?]{_NOT_SHORT}[\"'”’)]*(?=\s+[\"“‘(]?[A-Z0-9])")  # before a capital
# That, a blank line, or the end of a headline.
_BREAK = re.compile(rf"{_STOP.pattern}|\n[^\S\n]*\n|\A.*\n(?=[A-Z])")


def sentence_range(text: str, start: int, end: int) -> Range:
    """A very long sentence is cut between words."""
    low, high = max(start - _REACH, 0), min(end + _REACH, len(text))
    breaks = [found.end() for found in _BREAK.finditer(text, low, high)]
    if low:
        low = text.find(" ", low, start) + 1 or start
    if high < len(text):
        high = max(text.rfind(" ", end, high), end)
    first = max((at for at in breaks if at <= start), default=low)
    return first, min((at for at in breaks if at >= end), default=high)


def sentence_ranges(text: str, start: int, end: int) -> Iterator[Range]:
    """Those of one paragraph, without the space around them."""
    for stop in [*(found.end() for found in _STOP.finditer(text, start, end)), end]:
        if words := text[start:stop].strip():
            first = text.index(words[0], start)
            yield first, first + len(words)
        start = stop
