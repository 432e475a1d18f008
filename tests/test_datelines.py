"""Dates of documents, from their fields and their datelines."""

from datetime import date, datetime

import pytest

from crosscoref.documents.dates import dateline, document_dates
from crosscoref.documents.types import Document

DAY = date(2021, 3, 4)  # a Thursday


def column(*values, text="No date here."):
    return document_dates(Document(f"d{n}", text, extra={"date": v}) for n, v in enumerate(values))


def test_the_usual_spellings_give_one_day(caplog):
    values = [
        *("2021-03-04", "2021/3/4", "20210304", "March 4, 2021", "4 Mar 2021", "4th of March 2021"),
        *("2021-03-04T23:30:00-08:00", "Thu, 04 Mar 2021 10:00:00 GMT", "202103041030"),
        *(20210304, 20210304.0, 1614859200, 1614859200000, DAY, datetime(2021, 3, 4, 9)),
    ]
    assert column(*values) == [DAY] * len(values)
    assert column(None, "", float("nan")) == [None] * 3
    assert not caplog.records


def test_the_rest_of_the_column_settles_day_and_month(caplog):
    assert column("04/03/2021", "25/03/2021", "2021-03-04")[::2] == [DAY, DAY]
    assert column("03/04/21 10:30", "3/25/21", "05/05/2021")[0] == DAY
    assert not caplog.records


@pytest.mark.parametrize(
    "values",
    [
        ["03/04/2021", "05/06/2021"],
        ["03/04/2021", "25/03/2021", "03/25/2021"],
        ["Monday", "March 2021", "March 4", 2021, 121212, "soon", "2021-02-30", "9" * 5000, [1]],
    ],
)
def test_doubtful_dates_get_one_warning_and_no_guess(values, caplog):
    found = column(*values)
    assert found[0] is None and set(found) <= {None, date(2021, 3, 25)}
    assert [record.getMessage()[:12] for record in caplog.records] == ["d0: the date"]


def test_the_field_comes_before_the_dateline():
    assert column("2020-01-02", None, text="March 4, 2021\nA fire.") == [date(2020, 1, 2), DAY]
    assert document_dates([Document("a", "", extra={"day": "2021-03-04"})], "day") == [DAY]


@pytest.mark.parametrize(
    "text",
    [
        "Mill burns\n\nThursday, March 4, 2021\n\nA mill burned on May 1, 2020.",
        "2021-03-04\r\nMill burns",
        "Mill burns\nPublished: 4 March 2021, 10:15 GMT",
        "Mill burns\nBy Ann Lee | Mar. 4, 2021 at 9:05 a.m. ET | Updated March 6, 2021",
        "SAN JOSE, Calif., March 4, 2021 (Wire) - A mill burned.",
        "LEEDS (March 4, 2021) — A mill burned.",
    ],
)
def test_datelines(text):
    assert dateline(text) == DAY


@pytest.mark.parametrize(
    "text",
    [
        "On March 4, 2021, a mill burned.",
        "March 4, 2021 was a cold day.",
        "The mill burned on Thursday, March 4, 2021.",
        "Ann Lee (March 4, 1921 – May 1, 2020) ran a mill.",
        "Mill burns\n03/04/2021",
        "A line.\n" * 20 + "March 4, 2021",
    ],
)
def test_other_dates_are_no_datelines(text):
    assert dateline(text) is None
