"""Finds a dateline: a whole date that stands apart near the top of a text, and dates the text."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from crosscoref.documents.days import CLOCK, WHOLE_DATE, day_of

_TOP_CHARACTERS, _TOP_LINES = 1000, 6
_LINE = re.compile(r"\S[^\n\r]*")
_WRAPPED = re.compile(r".{40}[a-z,] ?\r?\n *\Z")  # a sentence that goes on in the next line

_WORD = r"(?!Yesterday|Tomorrow)[^\W\d_a-z][\w\u0300-\u036f.'’/-]*"
_NAME = rf"{_WORD}(?:,? (?:(?:and|&|of|for|d[aeiou]l?|v[ao]n|am|upon) )?{_WORD}){{0,9}}"
_PLACE = rf"{_NAME}, {_NAME}|[^\da-z]+"  # with its region, or in capitals
_DASH = r" ?(?:--?|[—–]) ?"
_AGENCY = r"[(/] ?[A-Z][^()/]{1,30}[)/]"
_STAMP = rf"(?i:{CLOCK}|\d{{4}}),? "
_UPDATED = r"(?:updated?|modified|correct(?:ed|ion))"
_LABEL = (
    r"(?i:(?:(?:this|article|story|was|first|originally|last|date) )*"
    rf"(?:published|posted|created|filed|issued|released|{_UPDATED})(?: time| by .{{1,40}}?)?"
    r"|(?:release |publication )?dated?|sent|(?:for immediate|news|press) release)"
    r"(?i: on| at)? ?[:,—–-]?\**"
)
_END = rf"\W*(?:$|[|•·]| / |(?i:(?:last )?{_UPDATED}|first published)\b)"
_BREAK = rf"(?:{_DASH}| ?[:/] ?)(?![\s-]|[a-z]+\b|(?i:{WHOLE_DATE.pattern}))"
_SOURCE = rf"\.? ?{_AGENCY}(?! ?[a-z,])|,? (?i:by) (?:{_NAME}|\w+)(?:{_END}| in [A-Z])"
# Each form is what stands before the date, what stands after it, and the kind of line in which
# that cannot be a headline. They are compiled only when needed, since every command imports this.
_FORMS = (
    (r"\W*|\W*\w.*[|•·]", rf"{_END}|{_SOURCE}", "any"),  # Business | DATE
    (r"\W*", rf"(?:, {_NAME})?\)?(?={_DASH}){_BREAK}", "prose"),  # DATE, Rome - It
    (rf"\W*{_LABEL}", rf"{_END}|{_SOURCE}|{_BREAK}|\. [A-Z]| in {_NAME}$", "any"),  # Posted DATE
    (rf".*(?:[^\w\s] ?(?=[A-Z])|{_STAMP}){_LABEL}|.* {_LABEL}(?<=:)", _END, "any"),
    (rf"(?i:(?:written )?by):? {_NAME}(?: ?[,/—–-]| on)?", _END, "any"),  # By Ann Lee, DATE
    (rf"(?i:on)|{_NAME}", _END, "timed"),  # Tarn Post DATE 10:15
    (rf"{_NAME}(?:,| [—–-])", _END, "not first"),  # Ann Lee - DATE
    (rf"(?:New |San |Los )?{_WORD},|(?:{_PLACE})(?:,|{_DASH})", _END, "any"),  # Rome, DATE
    (rf"{_NAME}(?:,|{_DASH})?(?<![\w:])", _SOURCE, "any"),  # Rome, DATE (AP)
    (rf"{_NAME}(?:,|{_DASH})", _BREAK, "prose"),  # Rome, DATE - It
    (rf"{_NAME}(?:{_DASH}| )\((?:{_NAME}{_DASH})?", rf"\){_BREAK}", "prose"),  # Rome (DATE) -
    (rf"(?:(?:{_PLACE}) )?[(\[]", rf"[)\]](?:{_END}|{_BREAK}| [A-Z])", "any"),  # ROME (DATE) It
    (rf"[A-Z]{{3}}[A-Z ]*(?:, {_NAME})?,", r"\.? [A-Z]", "prose"),  # ROME, DATE. It
    (rf"{_NAME}(?:{_DASH}| ){_AGENCY}(?:{_DASH})?", rf"{_END}|{_BREAK}", "any"),  # (AP) DATE
)


def dateline(text: str) -> date | None:
    """The day of publication that a text prints. "First published" beats "Updated"."""

    def rank(found: re.Match[str]) -> int:
        label = found.string[: found.start()].lower()
        if re.search(r"(first|originally) p\D*$", label):
            return 0
        return 2 if re.search(rf"{_UPDATED}\D{{0,6}}$", label) else 1

    ranked = sorted((found for _, found in _datelines(text)), key=rank)
    return next(filter(None, (day_of(found["date"]) for found in ranked)), None)


def without_dateline(text: str) -> str:
    """The text with spaces in place of each dateline and the label, place or byline before it."""
    for start, found in _datelines(text):
        text = text[:start] + " " * found.end() + text[start + found.end() :]
    return text


def _datelines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The offset of each line that holds one, and the date within that line."""
    for number, line in enumerate(islice(_LINE.finditer(text, 0, _TOP_CHARACTERS), _TOP_LINES)):
        plain = re.sub(r"\s", " ", line[0])
        for found in WHOLE_DATE.finditer(plain):
            before = " ".join(plain[: found.start()].split())
            after = re.sub(" +", " ", plain[found.end() :].rstrip())
            if after[:1] in (".", ",") and _WRAPPED.search(text, 0, line.start()):
                continue
            is_wrapped = len(plain) > 60 and re.match(r"\r?\n ?\S", text[line.end() :][:9])
            line_is = {
                "any": True,
                "not first": number > 0,
                "timed": number > 0 and found["clock"],
                "prose": is_wrapped or len(after) > 120 or re.search(r"\w\w\.\W*$", after),
            }
            if any(
                line_is[kind] and re.match(ending, after) and re.fullmatch(opening, before)
                for opening, ending, kind in _FORMS
            ):
                yield line.start(), found
