"""The sentence around a mention, for quoting it where no parser is loaded."""

import re

from crosscoref.documents.types import Range

_REACH = 400  # characters on either side
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof Gen Gov Sen Rep Rev Lt Sgt Capt Col Det St Mt Jr Sr No Inc Corp Co Ltd "
    "Jan Feb Aug Sept Oct Nov Dec vs"
)
_NOT_SHORT = "".join(rf"(?<!\b{word}\.)" for word in ["[A-Z]", *_ABBREVIATIONS.split()])
# A full stop before a capital, a blank line, or the end of a headline.
_BREAK = re.compile(
    rf"[.!?]{_NOT_SHORT}[\"'”’)]*(?=\s+[\"“‘(]?[A-Z0-9])|\n[^\S\n]*\n|\A.*\n(?=[A-Z])"
)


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
