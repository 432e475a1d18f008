"""The day on which a document was published: from its own field, or else from its dateline."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import islice
from typing import Any

from dateutil import parser

from crosscoref.documents.sources import plain_name
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, and_more

log = logging.getLogger(__name__)

_TOP_CHARACTERS, _TOP_LINES = 1000, 6
_LONGEST_VALUE = 100
_USUAL_NAMES = (
    "date published publishedat publisheddate publishdate publicationdate pubdate datepublished "
    "webpublicationdate"
).split()
_MISSING = ("", "none", "null", "nan", "nat", "<na>", "na", "n/a")
# A part that the text leaves out shows as a difference between these two.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, to nanoseconds
_DIGITS = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(?:\d\d){0,3}(?:\.0)?")  # a day and a time
_NUMBERS = re.compile(r"(?<![\d./:-])(\d\d?) ?([./ -]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
ORDERS = frozenset({"dmy", "mdy", "ymd"})

_LINE = re.compile(r"\S[^\n\r]*")
_WRAPPED = re.compile(r".{40}[a-z,] ?\r?\n *\Z")  # a sentence that goes on in the next line
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DAYS = rf"{_DAY} ?(?:[-–—/&]|to|and) ?{_DAY}"
_RANGE = re.compile(rf"{_MONTH} {_DAYS},? \d{{4}}|\b{_DAYS} {_MONTH}", re.I)
_ZONE = r"(?: ?(?-i:[A-Z]{1,4}|hrs)\b)?(?: ?[+-]\d\d:?\d\d\b)?"
_CLOCK = rf"\d\d?[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?{_ZONE}"
_DATE = re.compile(
    rf"\b(?:{_CLOCK},? (?:on )?)?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?:the )?)?"
    rf"(?P<date>{_MONTH} +{_DAY}(?:, *| +)\d{{4}}"
    rf"|{_DAY}(?:\.? +(?:of )?|-){_MONTH}(?:,? +|-)\d{{4}}"
    r"|\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})"
    rf"(?P<clock>T\d\S+|(?:,? (?:at |@ )?| ?[-–/] ?){_CLOCK})?",
    re.I,
)

_WORD = r"(?!Yesterday|Tomorrow)[^\W\d_a-z][\w\u0300-\u036f.'’/-]*"
_NAME = rf"{_WORD}(?:,? (?:(?:and|&|of|for|d[aeiou]l?|v[ao]n|am|upon) )?{_WORD}){{0,9}}"
_PLACE = rf"{_NAME}, {_NAME}|[^\da-z]+"  # with its region, or in capitals
_DASH = r" ?(?:--?|[—–]) ?"
_AGENCY = r"[(/] ?[A-Z][^()/]{1,30}[)/]"
_STAMP = rf"(?i:{_CLOCK}|\d{{4}}),? "
_UPDATED = r"(?:updated?|modified|correct(?:ed|ion))"
_LABEL = (
    r"(?i:(?:(?:this|article|story|was|first|originally|last|date) )*"
    rf"(?:published|posted|created|filed|issued|released|{_UPDATED})(?: time| by .{{1,40}}?)?"
    r"|(?:release |publication )?dated?|sent|(?:for immediate|news|press) release)"
    r"(?i: on| at)? ?[:,—–-]?\**"
)
_END = rf"\W*(?:$|[|•·]| / |(?i:(?:last )?{_UPDATED}|first published)\b)"
_BREAK = rf"(?:{_DASH}| ?[:/] ?)(?![\s-]|[a-z]+\b|(?i:{_DATE.pattern}))"
_SOURCE = rf"\.? ?{_AGENCY}(?! ?[a-z,])|,? (?i:by) (?:{_NAME}|\w+)(?:{_END}| in [A-Z])"
# What stands before and after a dateline, and what its line must be so as not to be a headline.
# They stay uncompiled until a text needs them, since that is slow and every command imports this.
_FORMS = (
    (r"\W*|\W*\w.*[|•·]", rf"{_END}|{_SOURCE}", "any"),
    (r"\W*", rf"(?:, {_NAME})?\)?(?={_DASH}){_BREAK}", "prose"),  # DATE, Rome - It
    (rf"\W*{_LABEL}", rf"{_END}|{_SOURCE}|{_BREAK}|\. [A-Z]| in {_NAME}$", "any"),
    (rf".*(?:[^\w\s] ?(?=[A-Z])|{_STAMP}){_LABEL}|.* {_LABEL}(?<=:)", _END, "any"),
    (rf"(?i:(?:written )?by):? {_NAME}(?: ?[,/—–-]| on)?", _END, "any"),
    (rf"(?i:on)|{_NAME}", _END, "timed"),  # Tarn Post DATE 10:15
    (rf"{_NAME}(?:,| [—–-])", _END, "later"),  # Ann Lee - DATE
    (rf"(?:New |San |Los )?{_WORD},|(?:{_PLACE})(?:,|{_DASH})", _END, "any"),  # Rome, DATE
    (rf"{_NAME}(?:,|{_DASH})?(?<![\w:])", _SOURCE, "any"),  # Rome, DATE (AP)
    (rf"{_NAME}(?:,|{_DASH})", _BREAK, "prose"),  # Rome, DATE - It
    (rf"{_NAME}(?:{_DASH}| )\((?:{_NAME}{_DASH})?", rf"\){_BREAK}", "prose"),  # Rome (DATE) -
    (rf"(?:(?:{_PLACE}) )?[(\[]", rf"[)\]](?:{_END}|{_BREAK}| [A-Z])", "any"),  # ROME (DATE) It
    (rf"[A-Z]{{3}}[A-Z ]*(?:, {_NAME})?,", r"\.? [A-Z]", "prose"),  # ROME, DATE. It
    (rf"{_NAME}(?:{_DASH}| ){_AGENCY}(?:{_DASH})?", rf"{_END}|{_BREAK}", "any"),  # (AP) DATE
)


class _Years(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """The library would put 63 within fifty years of today."""
        return year if year > 99 or century_specified else year + (1900 if year >= 50 else 2000)


_YEARS = _Years()


def date_orders(documents: Iterable[Document], column: str = "date") -> frozenset[str]:
    """The orders of day, month and year that can read every date in a column."""
    return _orders(date_value(document.extra, column) for document in documents)


def document_dates(
    documents: Iterable[Document], column: str = "date", usual: frozenset[str] = ORDERS
) -> list[date | None]:
    """Values that cannot be read as one day are passed over, with one warning for them all.

    usual: the `date_orders` of earlier documents, which hold unless these contradict them.
    """
    rows, fields = [], dict[str, str]()
    for document in documents:
        rows.append((document.id, date_value(document.extra, column), dateline(document.text)))
        fields |= {key.lower(): repr(key) for key in document.extra}
    if rows and column.lower() not in ("date", *fields):
        listed = ", ".join([*fields.values()][:12]) or "none"
        raise CrosscorefError(f"no document has the date column {column!r}; other fields: {listed}")
    orders = _orders(value for _, value, _ in rows)
    orders = orders & usual or orders
    dates, faults = [], []
    for id_, value, printed in rows:
        days = _days(value, orders or ORDERS)
        if len(days) != 1 and value and printed not in days:
            cause = "is in the future" if _parsed(value) else "is not one whole date"
            cause = "can be read in more than one order" if days else cause
            faults.append(f"{id_}: the {column} {value[:_LONGEST_VALUE]!r} {cause}")
        dates.append(days.pop() if len(days) == 1 else printed)
    if faults:
        others = and_more(len(faults) - 1)
        log.warning("%s; going without it%s. Write dates as 2021-03-24", faults[0], others)
    return dates


def _orders(values: Iterable[str]) -> frozenset[str]:
    return ORDERS.intersection(*filter(None, map(_readings, values)))


def date_value(fields: Mapping[str, Any], column: str = "date") -> str:
    """The column's value as text, or "". The column `date` may go by another of its usual names."""
    values = {plain_name(name): value for name, value in fields.items()}
    names = _USUAL_NAMES if column == "date" else [plain_name(column)]
    texts = (str(value).strip() for value in (fields.get(column), *map(values.get, names)))
    return next((text for text in texts if text.lower() not in _MISSING), "")


def day_of(value: str) -> date | None:
    """The day that a value names, if it names just one, and that one has begun somewhere."""
    days = _days(value)
    return days.pop() if len(days) == 1 else None


def dateline(text: str) -> date | None:
    """A whole date that stands apart near the top. One inside a sentence dates something else."""

    def rank(found: re.Match[str]) -> int:
        label = found.string[: found.start()].lower()
        first = re.search(r"(first|originally) p\D*$", label)
        return -1 if first else bool(re.search(rf"{_UPDATED}\D{{0,6}}$", label))

    ranked = sorted((found for _, found in _datelines(text)), key=rank)
    return next(filter(None, (day_of(found["date"]) for found in ranked)), None)


def without_dateline(text: str) -> str:
    """Datelines are blanked, with the label, place or byline before them."""
    for start, found in _datelines(text):
        text = text[:start] + " " * found.end() + text[start + found.end() :]
    return text


def _datelines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """The offset of each line that holds one, and the date within that line."""
    for number, line in enumerate(islice(_LINE.finditer(text, 0, _TOP_CHARACTERS), _TOP_LINES)):
        plain = re.sub(r"\s", " ", line[0])
        for found in _DATE.finditer(plain):
            before = " ".join(plain[: found.start()].split())
            after = re.sub(" +", " ", plain[found.end() :].rstrip())
            if after[:1] in (".", ",") and _WRAPPED.search(text, 0, line.start()):
                continue
            goes_on = len(plain) > 60 and re.match(r"\r?\n ?\S", text[line.end() :][:9])
            prose = goes_on or len(after) > 120 or re.search(r"\w\w\.\W*$", after)
            timed = number and found["clock"]
            fits = {"any": True, "later": number, "prose": prose, "timed": timed}
            forms = ((a, b) for a, b, kind in _FORMS if fits[kind])
            if any(re.match(b, after) and re.fullmatch(a, before) for a, b in forms):
                yield line.start(), found


def _days(value: str, orders: frozenset[str] = ORDERS) -> set[date]:
    return {day for order, day in _readings(value).items() if order in orders}


def _readings(value: str) -> dict[str, date]:
    """No document was published in the future, though it may be tomorrow in its time zone."""
    tomorrow = date.today() + timedelta(1)
    return {order: day for order, day in _parsed(value).items() if day <= tomorrow}


@lru_cache(maxsize=4096)
def _parsed(value: str) -> dict[str, date]:
    """The day that a value means in each order of day, month and year that can read it."""
    if len(value) > _LONGEST_VALUE or _RANGE.search(value) or _DATE.findall(value)[1:]:
        return {}
    if found := _DIGITS.fullmatch(value):
        value = found[1]
    elif found := _UNIX_TIME.fullmatch(value):
        return dict.fromkeys(ORDERS, datetime.fromtimestamp(int(found[1]), UTC).date())
    elif re.fullmatch(r"[\d.]{1,7}", value) and value.count(".") < 2:
        return {}  # a year or a count, which the library would cut into a date
    found = _NUMBERS.search(value)
    if not found or re.search(rf"(?i)\d{{4}}|{_MONTH}", value[: found.start()]):
        return dict.fromkeys(ORDERS, day) if (day := _parse(value)) else {}
    a, mark, b, c = found.groups()
    parts = {"dmy": (c, b, a), "mdy": (c, a, b)}
    parts |= {"ymd": (a, b, c)} if mark == "-" and len(a) == len(c) else {}
    spelled = {order: f"{_YEARS.convertyear(int(y))}-{m}-{d}" for order, (y, m, d) in parts.items()}
    return {o: day for o, iso in spelled.items() if (day := _parse(value.replace(found[0], iso)))}


def _parse(value: str) -> date | None:
    """A time's zone is ignored: "Monday" is the writer's."""
    try:
        first, second = (parser.parse(value, _YEARS, default=d, ignoretz=True) for d in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    return first.date() if first.date() == second.date() and first.year >= 1000 else None
