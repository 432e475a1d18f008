"""Events' dates and status."""

import re
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.times import FUTURE, PAST, Time
from crosscoref.research.systems.rules.facts.dates import stated_date, stated_time
from crosscoref.research.systems.rules.facts.status import status

DAY = date(2021, 3, 4)  # a Thursday


def marked(text):
    """The parse of a text, and the token in brackets."""
    parsed, start = parse_text(re.sub(r"[][]", "", text)), text.index("[")
    return parsed, parsed.tokens_over(start, start + 1)[0]


@pytest.mark.parametrize(
    ("text", "iso", "words"),
    [
        ("The dam [broke] in 1962 and flooded a town.", "1962", "1962"),
        ("The dam [broke] on Monday night.", "2021-03-01", "monday"),
        ("The dam will [open] on Monday.", "2021-03-08", "monday"),
        ("The dam [opened] last Thursday.", "2021-02-25", "thursday"),
        ("The firm [moved] last year.", "2020", "last year"),
        ("The firm [moved] yesterday.", "2021-03-03", "yesterday"),
        ("The firm [moved] in October.", "2020-10", "october"),
        ("The firm will [move] in January.", "2022-01", "january"),
        ("The firm [moved] on January 15.", "2021-01-15", "january 15"),
        ("The firm [moved] on Friday, 3 May 2019.", "2019-05-03", "may 3 2019"),
        ("Tuesday's [storm] damaged the pier.", "2021-03-02", "tuesday"),
        ("Tuesday's storm [damaged] the pier.", None, ""),
        ("She recalled the 2009 [bankruptcy].", "2009", "2009"),
        ("The [crash] happened on Sunday.", "2021-02-28", "sunday"),
        ("On Sunday he robbed a bank and [fled].", "2021-02-28", "sunday"),
        ("He robbed a bank on Sunday and [fled] the country.", None, ""),
        ("She said on Monday that the firm had [moved].", None, ""),
        ("Prices have [risen] since 2015.", None, ""),
        ("The firm [moved] before Monday.", None, ""),
        ("The shop [stayed] shut until March.", None, ""),
        ("The club [meets] every Monday.", None, ""),
        ("The firm [moved] the next month.", None, ""),
        ("Police made 2000 [arrests].", None, ""),
        ("The firm [moved] on February 30.", None, "february 30"),
    ],
)
def test_an_event_gets_the_date_that_its_sentence_states(text, iso, words):
    parsed, head = marked(text)
    assert (stated_date(parsed, head, DAY), stated_time(parsed, head)) == (iso, words)
    absolute = words[-4:].isdigit()
    assert stated_date(parsed, head, None) == (iso if absolute else None)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("Engineers are due to [inspect] it on Friday.", "2024-03-08"),
        ("Engineers were expected to [inspect] it on Friday.", "2024-03-08"),
        (
            "The bridge shut on Sunday, and engineers are due to [inspect] it on Friday.",
            "2024-03-08",
        ),
        ("Residents are cleaning up after Saturday's [storm].", "2024-03-02"),
        ("Crews will repair the damage from Saturday's [storm].", "2024-03-02"),
        ("Saturday's [storm] has closed the bridge.", "2024-03-02"),
        ("Shops closed ahead of Saturday's [storm].", "2024-03-09"),
    ],
)
def test_a_bare_weekday_follows_the_tense(text, iso):
    assert stated_date(*marked(text), date(2024, 3, 5)) == iso  # a Tuesday


@given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.integers(0, 6), st.integers(1, 12))
def test_weekdays_and_months_agree_with_a_walk_through_the_calendar(published, weekday, month):
    name = "monday tuesday wednesday thursday friday saturday sunday".split()[weekday]
    for tense in (PAST, FUTURE):
        days = [published + timedelta(tense * n) for n in range(400)]
        day = next(day for day in days if day.weekday() == weekday)
        ambiguous = day == days[6]  # the same name would suit the day next to publication
        assert Time(weekday=name).iso(published, tense) == (None if ambiguous else str(day))
        day = next(day for day in days if day.month == month)
        assert Time(month=month).iso(published, tense) == str(day)[:7]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The board [signed] the deal.", "stated"),
        ("The board didn't [sign] the deal.", "negated"),
        ("The board will never [sign] the deal.", "negated"),
        ("No one was [hurt] in the crash.", "negated"),
        ("No one was hurt in the [crash].", "stated"),
        ("Police made no [arrests].", "negated"),
        ("The board refused to [sign] the deal.", "negated"),
        ("The board [refused] to sign the deal.", "stated"),
        ("He denied [taking] the money.", "negated"),
        ("He denied the [charges].", "stated"),
        ("He left without [paying].", "negated"),
        ("They did not eat or [drink].", "negated"),
        ("They did not stay but [left] at once.", "stated"),
        ("The shop did not [open] until noon.", "stated"),
        ("She not only [won] but set a record.", "stated"),
        ("The board may [sign] the deal.", "possible"),
        ("The board plans to [sign] the deal.", "possible"),
        ("If the board [signs], we lose.", "possible"),
        ("The [vote] will take place soon.", "possible"),
        ("The proposed [merger] worries staff.", "possible"),
        ("The driver managed to [escape].", "stated"),
    ],
)
def test_status(text, expected):
    assert status(*marked(text)) == expected
