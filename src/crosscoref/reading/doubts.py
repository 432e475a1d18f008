"""Finds the days that one sentence of an article may seem to name, but the rest puts in doubt.

An event is better left without a date than given such a day.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from crosscoref.documents.days import day_of
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.sources import plain_name
from crosscoref.documents.types import Document
from crosscoref.reading.times import MONTH, WEEKDAYS, month_number

_DAY = r"\d\d?(?=(?:st|nd|rd|th)?\b)"
_DATE = re.compile(
    rf"\b(?:(?P<day_first>{_DAY})\w* (?:of )?)?(?P<month>{MONTH})(?![a-z])"
    rf"(?: (?P<day>{_DAY})\w*)?(?:,? (?:of )?(?P<year>[12]\d\d\d)\b)?"
)
_YEARS_BACK = re.compile(
    r"(?i)\banniversary\b|\b(?:years?|decades?) (?:ago|after|since|later|earlier|on)\b"
    r"|\b(?:that|the (?:same|following|previous)) year\b"
)
_OPENS_WITH_YEAR = re.compile(r"\W*(?:Back )?[Ii]n ([12]\d\d\d)\b")
_UPDATE_FIELD = re.compile(r"(?:date|last)?(?:updated|modified)(?:at|date|time)?")
_UPDATE_NOTE = re.compile(
    r"(?:\b(?:Updated?|UPDATED?)|(?:story|article|post|report) (?:has been|was) updated)\b.{0,50}"
)


def doubtful_days(document: Document, published: date | None) -> set[str]:
    """The ISO days that no event should be given. None are without a day of publication."""
    if not published:
        return set()
    dates = list(_DATE.finditer(document.text))
    in_words = {day for found in dates if (day := _nearest_day(found, published))}
    a_week_early = {day - timedelta(7) for day in _days_until_update(document, published)}
    return set(map(str, {*_of_an_earlier_year(dates, published), *a_week_early - in_words}))


def _of_an_earlier_year(dates: list[re.Match[str]], published: date) -> set[date]:
    """Days without a year that may be of an earlier one.

    A bare "Oct. 7" is not this year's if the text has "October 2023", or an anniversary.
    """
    years = [(month_number(found["month"]), int(found["year"])) for found in dates if found["year"]]
    doubtful, certain = set(), set()
    for found in dates:
        if not (day := _nearest_day(found, published)):
            continue
        if found["year"]:
            certain.add(day)
            continue
        sentence = found.string[slice(*sentence_range(found.string, *found.span()))]
        stated = [year for month, year in years if month == day.month]
        stated += [int(opening[1])] if (opening := _OPENS_WITH_YEAR.match(sentence)) else []
        only_earlier_years = bool(stated) and max(stated) < day.year
        if only_earlier_years or _YEARS_BACK.search(sentence):
            doubtful.add(day)
    return doubtful - certain


def _days_until_update(document: Document, published: date) -> list[date]:
    """The days after publication that the writer may have seen, if it was updated in that week."""
    week = [published + timedelta(n) for n in range(1, 7)]
    last = max((day for day in _updates(document, published) if day in week), default=published)
    return [day for day in week if day <= last]


def _updates(document: Document, published: date) -> Iterator[date | None]:
    for name, value in document.extra.items():
        if _UPDATE_FIELD.fullmatch(plain_name(name)):
            yield day_of(str(value))
    for note in _UPDATE_NOTE.findall(document.text):
        weekdays = [number for number, name in enumerate(WEEKDAYS) if name in note.lower()]
        if found := _DATE.search(note):
            yield _nearest_day(found, published)
        elif weekdays:
            yield published + timedelta((weekdays[0] - published.weekday()) % 7)


def _nearest_day(found: re.Match[str], published: date) -> date | None:
    """The day that a match names. A missing year is the one nearest to publication."""
    years = [int(found["year"])] if found["year"] else range(published.year - 1, published.year + 2)
    month, day_of_month = month_number(found["month"]), found["day"] or found["day_first"] or 0
    days = []
    for year in years:
        with suppress(ValueError):  # no such day
            days.append(date(year, month, int(day_of_month)))
    return min(days, key=lambda day: abs(day - published), default=None)
