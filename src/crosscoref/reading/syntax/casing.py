"""Gives headlines in capitals, or in Title Case, the case that the article's body would."""

import re
from collections import Counter
from collections.abc import Container

from crosscoref.reading.syntax.segments import paragraphs

_WORD = re.compile(r"[^\W\d_]+(?:(?:\.[^\W\d_])+(?=\.)|&[^\W\d_]+)?")
_SENTENCE_START = re.compile(r"(?:^|[.!?:]\s|[\"“‘(—]|\s-+\s)\W*$")
_TOP, _LONGEST = 3, 200  # paragraphs in which Title Case is looked for, and its characters
_SHORT = 4  # letters; Title Case may leave shorter words small


def restore_case(text: str, common: Container[str]) -> str:
    """Recases headlines, one character for one, so that offsets hold.

    A word that the body lacks gets lower case if it is `common`, and else is taken for a name.
    """
    ranges = paragraphs(text)
    headlines = {r for n, r in enumerate(ranges) if _is_headline(text[r[0] : r[1]], n < _TOP)}
    if not headlines:
        return text
    uses = Counter[tuple[str, str]]()  # of a spelling after a word, and after any ("")
    for start, end in set(ranges) - headlines:
        previous = "^"
        for word in _WORD.finditer(text, start, end):
            before = text[max(start, word.start() - 6) : word.start()]
            if not (
                word[0].istitle() and word[0].lower() in common and _SENTENCE_START.search(before)
            ):
                uses.update([("", word[0]), (previous, word[0])])
            previous = word[0].lower()
    spelling = {(after, w.lower()): w for after, w in sorted(uses, key=lambda k: (uses[k], k))}
    letters = list(text)
    for start, end in headlines:
        previous = ""
        for word in _WORD.finditer(text, start, end):
            small, before = word[0].lower(), text[word.start() - 1 : word.start()]
            cased = spelling.get((previous, small)) or spelling.get(("", small))
            ending = (before in ("'", "’") or before.isdigit()) and len(small) < 3  # "'S", "4TH"
            known = any(small.removesuffix(suffix) in common for suffix in ("", "s", "d", "ed"))
            if ending or (known and not cased):
                cased = small
            elif not cased:
                cased = word[0].title() if len(small) >= _SHORT and word[0].isupper() else word[0]
            cased = cased if previous else cased[0].upper() + cased[1:]
            # Tickers and "U.S." stay as they are.
            if len(cased) == len(word[0]) and before not in ("<", ".") and "." not in small:
                letters[word.start() : word.end()] = cased
            previous = small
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
