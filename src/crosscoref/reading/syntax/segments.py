"""Finds the stretches of raw text that no sentence crosses."""

import re
from collections.abc import Iterator

from crosscoref.documents.types import Range

_WIDEST_WRAP = 132  # text with longer lines than this was not hard-wrapped
_LINE = re.compile(r"[^\n\r\f\v\x85\u2028\u2029]+")
_BREAKS = (r"\n[^\S\n]*\n\s*", r"[.!?][\"'”’)]*\s+(?=[A-Z\"“])", r"\s+")


def paragraphs(text: str) -> list[Range]:
    """Lines, rejoined where a break only wraps a long line."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    widths = sorted(len(line[0].rstrip()) for line in lines)
    width = widths[len(widths) * 9 // 10] if lines else 0  # a stray long URL must not count
    ranges: list[Range] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous and text[previous.end() : line.start()] in ("\n", "\r\n", "\r"):
            word = line[0].split(maxsplit=1)[0]
            full = len(previous[0].rstrip()) + 1 + len(word) > width * 0.9
            if word[0].islower() or (full and width <= _WIDEST_WRAP):
                ranges[-1] = (ranges[-1][0], line.end())
                continue
        ranges.append(line.span())
    return ranges


def cut(text: str, start: int, end: int, limit: int) -> Iterator[Range]:
    """Pieces of at most `limit` characters, ended at the strongest break in their second half."""
    while end - start > limit:
        stop = start + limit
        for pattern in _BREAKS:
            if breaks := list(re.compile(pattern).finditer(text, start + limit // 2, stop)):
                stop = breaks[-1].end()
                break
        yield start, stop
        start = stop
    yield start, end
