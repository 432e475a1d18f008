"""Gives headlines in capitals, or in Title Case, the case that the article's body would."""

import re
from collections import Counter
from collections.abc import Callable

from crosscoref.syntax.segments import paragraphs

_WORD = re.compile(r"[^\W\d_]+(?:(?:\.[^\W\d_])+(?=\.)|&[^\W\d_]+)?")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s|[\"“‘(—]|\s-+\s)\W*$")
_TOP, _LONGEST = 3, 200  # paragraphs in which Title Case is looked for, and its characters
_SHORT = 4  # letters; Title Case may leave shorter words small


def restore_case(text: str, is_common: Callable[[str], bool] = lambda word: False) -> str:
    """One character for one, so that offsets hold. A word that the body lacks is written small
    if it `is_common`, and else taken for a name."""
    ranges = paragraphs(text)
    headlines = [r for n, r in enumerate(ranges) if _is_headline(text[r[0] : r[1]], n < _TOP)]
    if not headlines:
        return text
    uses = Counter[str]()
    for start, end in set(ranges) - set(headlines):
        for word in _WORD.finditer(text, start, end):
            before = text[max(start, word.start() - 6) : word.start()]
            # A capital that opens a sentence says little, unless more follow it.
            doubtful = word[0].istitle() and _SENTENCE_START.search(before)
            uses[word[0]] += 0 if doubtful and is_common(word[0].lower()) else 1
    spelling = {w.lower(): w for w in sorted(+uses, key=lambda w: (uses[w], w))}
    letters = list(text)
    for start, end in headlines:
        for number, word in enumerate(_WORD.finditer(text, start, end)):
            small, before = word[0].lower(), text[word.start() - 1 : word.start()]
            if before in ("<", ".") or "." in small:  # a ticker, or "U.S."
                continue
            unknown = word[0] if len(small) < _SHORT or not word[0].isupper() else word[0].title()
            suffix = before in ("'", "’") or before.isdigit()
            cased = small if suffix and len(small) < 3 else spelling.get(small)
            cased = cased or (small if is_common(small) else unknown)
            cased = cased if number else cased[0].upper() + cased[1:]
            if len(cased) == len(word[0]):
                letters[word.start() : word.end()] = cased
    return "".join(letters)


def _is_headline(line: str, near_top: bool) -> bool:
    words = _WORD.findall(line)
    long = [word for word in words if len(word) >= _SHORT]
    if len(words) < 3 or len(long) < 2:
        return False
    if sum(map(str.isupper, words)) >= 0.9 * len(words):
        return True
    unfinished = len(line) <= _LONGEST and not re.search(r"[.,;][\"”’]?\s*$|^\W*(By|BY) ", line)
    return near_top and unfinished and len(long) > 2 and all(word[0].isupper() for word in long)
