"""Reads the dates that a sentence states, against the day on which its article was written.

Days are ordinals, as `date.toordinal` gives them, and 0 is an unknown day.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTH = "|".join([*_MONTHS, *(rf"{name[:3]}\.?" for name in _MONTHS), r"Sept\.?"])
_WEEKDAY = "|".join(_WEEKDAYS)
_DAY, _YEAR = r"[0-3]?\d", r"(?:1[5-9]|20)\d\d"
_DATE = re.compile(
    rf"""\b(?:
    (?:(?:{_WEEKDAY}),?\s)?(?:(?P<day_first>{_DAY})(?:st|nd|rd|th)?\s(?:of\s)?)?
        (?:(?P<which_month>(?i:last|next))\s)?(?P<month>{_MONTH})(?!\w)
        (?:\s(?P<day>{_DAY})(?:st|nd|rd|th)?\b(?![,.]\d)(?:[-–]{_DAY}\b)?)?
        (?:,?\s(?:of\s)?(?:(?P<of_year>{_YEAR})|(?P<which_year>last|this|next)\syear))?
    | (?:(?P<which_weekday>(?i:last|next))\s)?(?P<weekday>{_WEEKDAY})
        (?:\s(?:of\s)?(?P<which_week>last|next)\sweek)?
    | (?P<weekend>(?i:over\sthe|last)\sweekend)
    | (?P<near>(?i:yesterday|last\snight|today|tonight|tomorrow
        |this\s(?:morning|afternoon|evening)))
    | (?<=[Ii]n\s)(?P<year>{_YEAR})
    | (?i:last)\s(?P<last>year|month)
    )(?!\w)""",
    re.VERBOSE,
)
_NEAR = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_AHEAD = re.compile(
    r"\b(?:will|won['’]t|shall|could|(?:is|are|['’]s|['’]re)\s(?:\w+\s)?(?:to|due|set|expected|"
    r"scheduled|slated|planned|planning|going|likely)|scheduled|slated|expected\sto|plans\sto|"
    r"(?:set|planned|due)\sfor|upcoming|ahead\sof|as\s(?:early|soon)\sas)\b"
)
_BOUND = re.compile(  # the thing happened on one side of the date, not on it
    r"\b(?:since|until|till|by|before|after|from|through|between|of|to|for|than)\s"
    r"(?:(?:late|early|mid|at least)[\s-])?$",
    re.IGNORECASE,
)
_NAMING = re.compile(r"\b(?:the|an?|his|her|its|their|that|every)\s$", re.IGNORECASE)
_SUBCLAUSE = re.compile(
    r"(?:,\s|\(|[—–]\s?)(?:who|which|whose|where)\b[^,]*$|\([^)]*$"
    r"|(?<!the)\s(?:following|after|since|despite)\s(?:[^,\s]+\s){2,}$"
    r"|(?<!the)\sfollowing\s[^,]*$"
)
# After this, an old day is that of an earlier act: "admitted to lying", "is a suspect in the fire".
_NESTED = re.compile(r"\b(?:(?:for|to|of|with)\s\w+ing|that\s(?:\w+ed|began|took)|is|are)\b[^,;]*$")
_WITHIN = re.compile(r"\b(?:in|during|early|late|mid)[\s-]$", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"(?:USA|NBC['’]s|Super|Black|Good|Bloody|News|Mail on|the [\"“])\s?$")
_NAME_AFTER = re.compile(r"[\"”]?\s(?:[Ss]how|Times|Telegraph|Night\s[A-Z])\b")
FRESH = 2  # days for which an event is an article's news
_MAIN_CLAUSE = 10  # words
_RECENT = 45  # days within which "the April 15 attack" is taken to be this year's


class Stated(NamedTuple):
    date: str  # ISO 8601: a year, a month or a day
    ahead: bool  # it is foretold
    aside: bool  # it dates something other than the sentence's news: "after Monday's vote"
    weekday: bool  # it was given as a weekday, which may be of another week
    late: bool  # it stands far into the sentence, where it may date something else

    @property
    def day(self) -> int:
        return ordinal(self.date)


def ordinal(iso: str | None) -> int:
    """The ordinal of an ISO day, or 0 for anything but a whole day."""
    with suppress(ValueError):
        return date.fromisoformat(iso).toordinal() if iso and len(iso) == 10 else 0
    return 0


def iso_day(day: int) -> str:
    return date.fromordinal(day).isoformat()


def countable(day: int) -> bool:
    """Whether a day is known, and over a year from either end of Python's calendar."""
    return 400 < day < date.max.toordinal() - 400


def stated_dates(sentence: str, written: int) -> Iterator[Stated]:
    """Yields a sentence's dates in order, leaving out those that its words do not settle.

    A past event on the day after `written` keeps that day: articles get updated after their date.
    """
    sentence = " ".join(sentence.split())
    written = written if countable(written) else 0
    for found in _DATE.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        if _NAME_BEFORE.search(before[-12:]) or _NAME_AFTER.match(after):
            continue
        clause = re.split(r"[;—–]|,\s(?:and|but|after|as)\b|\bafter\b", before)[-1]
        ahead = bool(_AHEAD.search(clause)) or "next" in found[0].lower()
        naming = bool(_NAMING.search(before[-8:])) or after[:2] in ("'s", "’s")
        try:
            when = _resolve(found, before, written, ahead=ahead, naming=naming)
        except (ValueError, OverflowError):  # there is no such day
            continue
        if when:
            aside = bool(_BOUND.search(before[-20:]) or _SUBCLAUSE.search(before))
            aside = aside or (naming and len(before) > len("The "))  # the subject's is no aside
            aside = aside or (0 < ordinal(when) < written - FRESH and bool(_NESTED.search(before)))
            late = len(before.split()) > _MAIN_CLAUSE
            if written:
                updated = not ahead and not found["near"]
                ahead = when > iso_day(written + updated) or (ahead and when == iso_day(written))
            yield Stated(when, ahead, aside, bool(found["weekday"]), late)


def _resolve(
    found: re.Match[str], before: str, written: int, *, ahead: bool, naming: bool
) -> str | None:
    if found["year"]:
        return found["year"]
    if found["month"]:
        return _of_month(found, before, written, ahead=ahead, naming=naming)
    if not written:
        return None
    today = date.fromordinal(written)
    if found["near"]:
        quoted = before.count('"') % 2 or before.count("“") > before.count("”")
        return None if quoted else iso_day(written + _NEAR.get(found["near"].lower(), 0))
    if found["last"]:
        if _NAMING.search(before[-8:]):  # "the last year" is a stretch of time
            return None
        return iso_day(written - today.day)[:7] if found["last"] == "month" else f"{today.year - 1}"
    if found["weekend"]:  # its Saturday, which sources that say Sunday can outvote
        return None if ahead else iso_day(written - ((today.weekday() - 5) % 7 or 7))
    offset = _WEEKDAYS.index(found["weekday"]) - today.weekday()
    if found["which_week"]:
        return iso_day(written + offset + 7 * _SHIFTS[found["which_week"]])
    if which := (found["which_weekday"] or "").lower():
        return iso_day(written + ((offset % 7 or 7) if which == "next" else offset % 7 - 7))
    return iso_day(written + offset % 7 - 7 * (not ahead and offset % 7 > 1))


def _of_month(
    found: re.Match[str], before: str, written: int, *, ahead: bool, naming: bool
) -> str | None:
    month = [name[:3] for name in _MONTHS].index(found["month"][:3]) + 1
    day = int(found["day"] or found["day_first"] or 0)
    if not (day or found["of_year"] or found["which_month"] or _WITHIN.search(before[-8:])):
        return None  # "May" and "April" are names too

    def in_year(year: int) -> str:
        return date(year, month, day or 1).isoformat()[: 10 if day else 7]

    if found["of_year"]:
        return in_year(int(found["of_year"]))
    if not written:
        return None
    today = date.fromordinal(written)
    if found["which_year"]:
        return in_year(today.year + _SHIFTS[found["which_year"]])
    if set(re.findall(rf"\b{_YEAR}\b", found.string)) - {str(today.year)}:
        return None  # it may count from the other year that the sentence names
    when = in_year(today.year)
    if ahead:
        passed = when < iso_day(written - _RECENT)[: len(when)]
        return in_year(today.year + 1) if passed else when
    this_month = found["which_month"] and month == today.month
    if when > iso_day(written + 1) or this_month:
        if not found["which_month"] and when <= iso_day(written + _RECENT):
            return when  # too near to mean last year's
        when = in_year(today.year - 1)
    # "The September 11 attacks" keep their name for many years.
    return None if naming and (not day or written - ordinal(when) > _RECENT) else when
