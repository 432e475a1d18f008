"""The day on which a document was published: from its own field, or else from its dateline."""

import logging
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import islice

from dateutil import parser

from crosscoref.documents.types import Document

log = logging.getLogger(__name__)

_TOP_CHARACTERS, _TOP_LINES = 1000, 6
_LONGEST_VALUE = 100
_MISSING = ("", "none", "null", "nan", "nat", "<na>", "na", "n/a")
# A part that the text leaves out shows as a difference between these two.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, to nanoseconds
_YEAR_LAST = re.compile(r"(?<![\d./:-])(\d\d?)([./-])(\d\d?)\2\d\d")

_LINE = re.compile(r"\S[^\n\r]*")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d\d?[:.]\d\d(?::\d\d)? ?(?:[ap]\.?m\b\.?)?(?: ?(?-i:[A-Z]{1,4})\b)?"
_DATE = re.compile(
    rf"\b(?:{_CLOCK},? (?:on )?)?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"(?P<date>{_MONTH} +{_DAY},? +\d{{4}}|{_DAY} +(?:of )?{_MONTH},? +\d{{4}}"
    r"|\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})"
    rf"(?:T\d\S+|,? (?:at |@ )?{_CLOCK})?",
    re.I,
)
# What may stand on either side of a date that is no part of a sentence.
_BEFORE = re.compile(
    r"\W*|.*[|•·] ?"
    r"|(?:.{0,80}\W)?(?i:published|posted|updated|modified|created|filed)(?: on| at)? ?[:,-]? ?"
    r"|(?i:date|dated|sent|released) ?: ?"
    r"|By .{1,80}(?:[,/—–-]| on) ?"
    r"|(?:[A-Z][\w.'’-]*,? ){0,4}[A-Z][\w.'’-]*(?:,| [—–-]) ?|[A-Z][A-Z .]+(?:, [\w. ]+)? \("
)
_AFTER = re.compile(r"\W*$|\)? ?(?:[|•·—–(/:]|--|- |(?i:by|updated|last updated)\b)")


def document_dates(documents: Iterable[Document], column: str = "date") -> list[date | None]:
    """Values that cannot be read as one day are passed over, with one warning for them all."""
    rows = [(d.id, str(_field(d, column)).strip(), dateline(d.text)) for d in documents]
    day_first = _day_first(value for _, value, _ in rows)
    dates, faults = [], []
    for id_, value, printed in rows:
        readings = _readings(value, day_first)
        if len(readings) != 1 and value.lower() not in _MISSING and printed not in readings:
            cause = "may have its day or its month first" if readings else "is not a whole date"
            faults.append(f"{id_}: the {column} {value[:_LONGEST_VALUE]!r} {cause}")
        dates.append(readings[0] if len(readings) == 1 else printed)
    if faults:
        others = f" and {len(faults) - 1} more" * (len(faults) > 1)
        log.warning("%s; going without it%s. Write dates as 2021-03-24", faults[0], others)
    return dates


def _field(document: Document, name: str) -> object:
    alike = (value for key, value in document.extra.items() if key.lower() == name.lower())
    return document.extra.get(name, next(alike, None))


def dateline(text: str) -> date | None:
    """A whole date that stands apart near the top. One inside a sentence dates something else."""
    for _, found in _datelines(text):
        readings = _readings(found["date"], None)
        if len(readings) == 1:
            return readings[0]
    return None


def without_dateline(text: str) -> str:
    """Datelines are blanked, with the label, place or byline before them."""
    for start, found in _datelines(text):
        text = text[:start] + " " * found.end() + text[start + found.end() :]
    return text


def _datelines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The offset of each line that holds one, and the date within that line."""
    for line in islice(_LINE.finditer(text, 0, _TOP_CHARACTERS), _TOP_LINES):
        plain = re.sub(r"\s", " ", line[0])
        for found in _DATE.finditer(plain):
            before, after = plain[: found.start()], plain[found.end() :]
            if _BEFORE.fullmatch(" ".join(before.split())) and _AFTER.match(after.strip()):
                yield line.start(), found


def _day_first(values: Iterable[str]) -> bool | None:
    """The order of a column, if the values that can be read only one way agree on it."""
    orders = set()
    for value in values:
        found = _YEAR_LAST.search(value)
        if found and found[1].lstrip("0") != found[3].lstrip("0"):
            readings = _readings(value, None)
            if len(readings) == 1:
                orders.add(readings[0].day == int(found[1]))
    return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=4096)
def _readings(value: str, day_first: bool | None) -> tuple[date, ...]:
    """Every day that a value may mean. A time's zone is ignored: "Monday" is the writer's."""
    if len(value) > _LONGEST_VALUE:
        return ()
    if found := _UNIX_TIME.fullmatch(value):
        # Twelve digits may also be a day, an hour and a minute.
        if not re.fullmatch(r"20[0-4]\d[01]\d[0-3]\d{5}", value):
            return (datetime.fromtimestamp(int(found[1]), UTC).date(),)
    elif re.fullmatch(r"[\d.]{1,7}", value) and value.count(".") < 2:
        return ()  # a year or a count, which the library would cut into a date
    either = (False, True) if day_first is None else (day_first,)
    days = set()
    for order in either if _YEAR_LAST.search(value) else (False,):
        try:
            first, second = (
                parser.parse(value.removesuffix(".0"), default=d, dayfirst=order, ignoretz=True)
                for d in _DEFAULTS
            )
        except (ValueError, ArithmeticError):
            continue
        if first.date() == second.date() and first.year >= 1000:
            days.add(first.date())
    return tuple(sorted(days))
