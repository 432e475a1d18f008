"""Reads expressions that name a year, a month or a day, and places them in the calendar."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

PAST, UNKNOWN, FUTURE = -1, 0, 1

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YEAR_LENGTH = 12 * 31
_NEAR_DAYS = 31  # a day and month this near to publication need no tense
_YEARLESS_DAYS = 93  # writers leave out the year of a day this far back, even if it is last year's

MONTH = "|".join(
    [*(m.title() for m in _MONTHS), *(rf"{m[:3].title()}(?: ?\.)?" for m in _MONTHS), r"Sept ?\.?"]
)
_WEEKDAY = "|".join(day.title() for day in WEEKDAYS)
_SHIFT, _YEAR, _DAY = "(?i:last|this|next)", r"1\d{3}|20\d\d", r"[0-3]?\d"
_ORDINAL, _UNTIL = "(?:st|nd|rd|th)?", "(?: ?[-–—] ?| to | and )"
# Matches a sentence's tokens, joined by spaces. A range of days stands for its first.
EXPRESSION = re.compile(
    r"(?<!\S)(?:"
    rf"(?:(?:{_WEEKDAY}) (?:, )?)?"
    rf"(?:(?P<day_before>{_DAY}){_ORDINAL}(?:{_UNTIL}{_DAY}{_ORDINAL})? (?:of )?)?"
    rf"(?:(?P<which_month>{_SHIFT}) )?(?P<month>{MONTH})(?: (?P<day>{_DAY}){_ORDINAL})?"
    rf"(?P<range_end> ?[-–—] ?(?:(?:{MONTH}) )?{_DAY}{_ORDINAL}(?: (?:{MONTH}))?)?"
    rf"(?: (?:, |of )?(?:(?P<of_year>\d{{4,}})|(?P<which_year>{_SHIFT}) year))?"
    rf"|(?:(?P<which_weekday>{_SHIFT}) )?(?P<weekday>{_WEEKDAY})"
    rf"(?P<other_week> (?:of )?(?:{_SHIFT}|that|the \w+) week)?"
    rf"|(?P<which>{_SHIFT}) (?P<unit>year|month|night|morning|afternoon|evening)"
    r"|(?P<near>(?i:yesterday|today|tonight|tomorrow))"
    rf"|(?P<year>{_YEAR})"
    r")(?!\S)(?! - \d)"
)
# "Ten years ago today" and "a week from Monday" name some other day.
_COUNTED_FROM = re.compile(r"\b(?:ago(?: on)?|(?:day|week|month|year)s? from) \Z")


@dataclass(frozen=True)
class Time:
    """The parts of a date that an expression names. The others are 0 or empty."""

    year: int = 0
    month: int = 0
    day: int = 0
    weekday: str = ""
    unit: str = ""  # year, month or day: what `shift` counts from the day of publication
    shift: int = 0  # without a unit, the direction of "last March" or "next Monday"

    def __str__(self) -> str:
        if self.unit == "day":
            return list(_DAYS)[self.shift + 1]
        relative = self.unit and f"{list(_SHIFTS)[self.shift + 1]} {self.unit}"
        parts = (self.weekday, self.month and _MONTHS[self.month - 1], self.day, self.year)
        return " ".join(str(part) for part in (*parts, relative) if part)

    def iso(self, published: date | None, tense: int) -> str | None:
        """The ISO date, or None if the words, tense and day of publication leave it open."""
        with suppress(ValueError, OverflowError):  # no such day
            if self.year:
                return self._in_year(self.year)
            if published:
                return self._from(published, self.shift or tense)
        return None

    def _from(self, published: date, direction: int) -> str | None:
        if self.unit == "year":
            return self._in_year(published.year + self.shift)
        if self.unit == "month":
            year, month = divmod(12 * published.year + published.month - 1 + self.shift, 12)
            return f"{year:04}-{month + 1:02}"
        if self.unit == "day":
            return str(published + timedelta(self.shift))
        if self.weekday:
            return self._by_weekday(published, direction)
        return self._by_month(published, direction)

    def _by_weekday(self, published: date, direction: int) -> str | None:
        ahead = (WEEKDAYS.index(self.weekday) - published.weekday()) % 7
        if not ahead:
            return str(published + timedelta(7 * self.shift))
        # Tomorrow's name in the past tense shows an article that was updated after its date,
        # and yesterday's in the future one that was written before it.
        if not self.shift and (ahead, direction) in ((1, PAST), (6, FUTURE)):
            return None
        if direction == UNKNOWN and ahead < 6:  # only yesterday's name needs no tense
            return None
        return str(published + timedelta(ahead if direction == FUTURE else ahead - 7))

    def _by_month(self, published: date, direction: int) -> str | None:
        """Chooses the year. Days are counted in months of 31, which keeps their order."""
        ahead = 31 * (self.month - published.month) + (self.day - published.day if self.day else 0)
        near = _NEAR_DAYS if self.day else 0
        for years in () if self.shift else (-1, 0, 1):
            if abs(distance := ahead + _YEAR_LENGTH * years) <= near:
                contradicts_tense = distance > 0 and direction == PAST
                return None if contradicts_tense else self._in_year(published.year + years)
        if direction == UNKNOWN:
            return None
        is_long_past = direction == PAST and 0 < ahead < _YEAR_LENGTH - _YEARLESS_DAYS
        if is_long_past and self.day and not self.shift:
            return None  # a day that is remembered without its year may be of any year
        is_this_year = ahead * direction > 0
        return self._in_year(published.year if is_this_year else published.year + direction)

    def _in_year(self, year: int) -> str:
        whole = date(year, self.month or 1, self.day or 1).isoformat()
        return whole[: 10 if self.day else 7 if self.month else 4]


def month_number(name: str) -> int:
    return 1 + [month[:3] for month in _MONTHS].index(name[:3].lower())


def read_time(found: re.Match[str]) -> Time | None:
    """The meaning of a match of `EXPRESSION`, if it has a plain one."""
    part = {name: (value or "").lower() for name, value in found.groupdict().items()}
    is_counted_from = _COUNTED_FROM.search(found.string, max(found.start() - 20, 0), found.start())
    if is_counted_from and not (part["year"] or part["of_year"]):
        return None
    if part["month"]:
        month = month_number(part["month"])
        day = int(part["day"] or part["day_before"] or 0)
        shift = _SHIFTS.get(part["which_year"] or part["which_month"], 0)
        unit = "year" if part["which_year"] else ""
        if part["of_year"] and not re.fullmatch(_YEAR, part["of_year"]):
            return None  # a far year, or a count
        if month == 12 and "jan" in part["range_end"] and (part["of_year"] or unit):
            return None  # the year is that of the range's end
        return Time(int(part["of_year"] or 0), month, day, unit=unit, shift=shift)
    if part["weekday"]:
        shift = _SHIFTS.get(part["which_weekday"], 0)
        return None if part["other_week"] else Time(weekday=part["weekday"], shift=shift)
    if part["unit"] in ("year", "month"):
        return Time(unit=part["unit"], shift=_SHIFTS[part["which"]])
    if part["unit"]:  # "the next morning" counts from another day
        return None if part["which"] == "next" else Time(unit="day", shift=_SHIFTS[part["which"]])
    if part["near"]:
        return Time(unit="day", shift=_DAYS.get(part["near"], 0))
    return Time(year=int(part["year"]))
