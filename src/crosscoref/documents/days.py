"""Reads a day from a value such as "2024-03-05", "5 March 2024", "03/05/24" or a Unix time."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

ORDERS = frozenset({"dmy", "mdy", "ymd"})  # of day, month and year
LONGEST_VALUE = 100  # characters

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ZONE = r"(?: ?(?-i:[A-Z]{1,4}|hrs)\b)?(?: ?[+-]\d\d:?\d\d\b)?"
CLOCK = rf"\d\d?[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?{_ZONE}"
# A date with its year, and any weekday and time of day around it.
WHOLE_DATE = re.compile(
    rf"\b(?:{CLOCK},? (?:on )?)?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?:the )?)?"
    rf"(?P<date>{MONTH} +{_DAY}(?:, *| +)\d{{4}}"
    rf"|{_DAY}(?:\.? +(?:of )?|-){MONTH}(?:,? +|-)\d{{4}}"
    r"|\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})"
    rf"(?P<clock>T\d\S+|(?:,? (?:at |@ )?| ?[-–/] ?){CLOCK})?",
    re.I,
)
_TWO_DAYS = rf"{_DAY} ?(?:[-–—/&]|to|and) ?{_DAY}"
_RANGE = re.compile(rf"{MONTH} {_TWO_DAYS},? \d{{4}}|\b{_TWO_DAYS} {MONTH}", re.I)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")  # seconds, to nanoseconds
_DIGITS = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(?:\d\d){0,3}(?:\.0)?")  # 20240305, and a time
_THREE_NUMBERS = re.compile(r"(?<![\d./:-])(\d\d?) ?([./ -]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
# dateutil fills in what a value leaves out. With two defaults, that shows as a difference.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))


def day_of(value: str) -> date | None:
    """The day that a value names. None if it names several, none, or one in the future."""
    days = set(days_by_order(value).values())
    return days.pop() if len(days) == 1 else None


def days_by_order(value: str) -> dict[str, date]:
    """The day that a value means in each of the `ORDERS` that gives a day up to the present."""
    tomorrow = date.today() + timedelta(1)  # it has begun in some time zone
    return {order: day for order, day in _parse_in_each_order(value).items() if day <= tomorrow}


def is_future(value: str) -> bool:
    return bool(_parse_in_each_order(value)) and not days_by_order(value)


@lru_cache(maxsize=4096)
def _parse_in_each_order(value: str) -> dict[str, date]:
    if len(value) > LONGEST_VALUE or _RANGE.search(value) or len(WHOLE_DATE.findall(value)) > 1:
        return {}
    if digits := _DIGITS.fullmatch(value):
        value = digits[1]
    elif seconds := _UNIX_TIME.fullmatch(value):
        return dict.fromkeys(ORDERS, datetime.fromtimestamp(int(seconds[1]), UTC).date())
    elif re.fullmatch(r"[\d.]{1,7}", value) and value.count(".") < 2:
        return {}  # a year or a count, which dateutil would cut into a date
    numbers = _THREE_NUMBERS.search(value)
    if not numbers or re.search(rf"(?i)\d{{4}}|{MONTH}", value[: numbers.start()]):
        return dict.fromkeys(ORDERS, day) if (day := _parse(value)) else {}
    first, separator, second, third = numbers.groups()
    layouts = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if separator == "-" and len(first) == len(third):
        layouts["ymd"] = first, second, third
    days = {}
    for order, (year, month, day_of_month) in layouts.items():
        iso = f"{_YEARS.convertyear(int(year))}-{month}-{day_of_month}"
        if day := _parse(value.replace(numbers[0], iso)):
            days[order] = day
    return days


def _parse(value: str) -> date | None:
    """The whole day in a value, if any. Time zones are ignored, to keep the writer's day."""
    try:
        days = {parser.parse(value, _YEARS, default=d, ignoretz=True).date() for d in _DEFAULTS}
    except (ValueError, ArithmeticError):
        return None
    day = days.pop()
    return day if not days and day.year >= 1000 else None


class _YearsFrom1950(parser.parserinfo):
    """Reads two-digit years as 1950 to 2049. dateutil would take 63 for 2063."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 or century_specified else year + (1900 if year >= 50 else 2000)


_YEARS = _YearsFrom1950()
