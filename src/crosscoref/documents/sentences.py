"""Finds where sentences end, without a parser."""

import re
from collections.abc import Iterator

from crosscoref.documents.types import Range

_REACH = 400  # characters on either side
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Gen Gov Sen Rep Rev Lt Sgt Capt Col Det St Mt Ft Jr Sr No Inc Corp Co Ltd "
    "Jan Feb Aug Sept Oct Nov Dec vs Bros Maj Adm Cmdr Brig Cpl Supt Insp Ph"
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in ["[A-Zmv]", *_ABBREVIATIONS.split()])
_STOP = rf"[.!?]{_NOT_ABBREVIATED}[\"'”’)]*"
_SPACED_STOP = re.compile(rf"{_STOP}(?=\s+[\"“‘(]?[A-Z0-9])")
_UNSPACED_STOP = re.compile(rf"{_STOP}(?=[“‘]?[A-Z])")
# "3 p.m. Early reports say" has a stop, but not "3 p.m. Monday night" or "3 p.m. London time".
_STOP_AFTER_TIME = re.compile(
    r"\b[ap]\.m\.(?=\s+(?![A-Z][a-z]+day|Eastern|Central|Mountain|Pacific)"
    r"[A-Z][a-z]* (?!time)[a-z])"
)
_WORD_END = re.compile(r"(?:\w\w|[%)\"”’])\Z")
# An address, a domain or a file's name.
_DOTTED_NAME = re.compile(r"@|//|www\.|\.(?i:com|net|org|gov|io|ai|js|pdf|txt|docx?|exe)\b|\w\(")
_LINE_BREAK = re.compile(r"\n[^\S\n]*\n|\A.*\n(?=[A-Z])")  # a blank line, or a headline's end

# After "Paris!", these begin a sentence, and do not go on with a name.
_OPENERS = (
    "A An The This That These Those There I We You He She It They My Our Your His Her Its Their "
    "And But Or So Yet If When While Then Now What Who Why How Where In On For As After No Not "
    "Let Please Thank Do Don Is Are Mr Mrs Ms Dr"
)
_MARK_IN_NAME = re.compile(
    rf"\b[A-Z]\w*(?<!day)!(?=\s+(?!(?:{'|'.join(_OPENERS.split())})\b)\w)"
    r"|\?(?=,?\s+(?:Inc|Corp|Co|Ltd)\b)"
)


def unspaced_stops(text: str, start: int, end: int) -> Iterator[int]:
    """The ends of sentences that have lost the space after them: "on Monday.Tessaly bought"."""
    for stop in _UNSPACED_STOP.finditer(text, start, end):
        before = text[max(stop.start() - 60, start) : stop.start()]
        if _WORD_END.search(before):
            unbroken = before.split()[-1] + text[stop.start() : stop.end() + 60].split()[0]
            if not _DOTTED_NAME.search(unbroken):
                yield stop.end()


def marks_in_names(text: str, start: int, end: int) -> set[int]:
    """The ends of marks that end no sentence, as in "Yahoo! Finance"."""
    return {mark.end() for mark in _MARK_IN_NAME.finditer(text, start, end)}


def _stops(text: str, start: int, end: int) -> list[int]:
    spaced = {stop.end() for stop in _SPACED_STOP.finditer(text, start, end)}
    spaced |= {stop.end() for stop in _STOP_AFTER_TIME.finditer(text, start, end)}
    return sorted({*spaced - marks_in_names(text, start, end), *unspaced_stops(text, start, end)})


def sentence_range(text: str, start: int, end: int) -> Range:
    """The sentence around a range. A very long one is cut between words."""
    low, high = max(start - _REACH, 0), min(end + _REACH, len(text))
    breaks = _stops(text, low, high)
    breaks += (found.end() for found in _LINE_BREAK.finditer(text, low, high))
    if low > 0:  # so it may be within a word
        low = text.find(" ", low, start) + 1 or start
    if high < len(text):
        high = max(text.rfind(" ", end, high), end)
    first = max((offset for offset in breaks if offset <= start), default=low)
    return first, min((offset for offset in breaks if offset >= end), default=high)


def sentence_ranges(text: str, start: int, end: int) -> Iterator[Range]:
    """The sentences of one paragraph, without the space around them."""
    for stop in [*_stops(text, start, end), end]:
        if words := text[start:stop].strip():
            first = text.index(words[0], start)
            yield first, first + len(words)
        start = stop
