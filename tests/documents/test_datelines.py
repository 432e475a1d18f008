"""Dates of documents, from their fields and their datelines."""

from datetime import date, datetime, timedelta

import pytest

from crosscoref.documents.datelines import dateline, without_dateline
from crosscoref.documents.dates import document_dates
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError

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
    ("values", "first"),
    [
        (["3/25/63"], "1963-03-25"),
        (["4 Mar 63"], "1963-03-04"),
        (["99-12-31"], "1999-12-31"),
        (["2024030512"], "2024-03-05"),
        ([2024030512.0], "2024-03-05"),
        (["199912312359"], "1999-12-31"),
        (["19991231235959"], "1999-12-31"),
        (["2024. 3. 5. 10:30"], "2024-03-05"),
        (["5. 3. 2024", "25. 3. 2024"], "2024-03-05"),
        (["24-03-05", "99-03-05"], "2024-03-05"),
        (["24-03-05", "25-03-99"], "2005-03-24"),
        (["24.03.05"], "2005-03-24"),
        (["Tue Mar 05 10:15:00 +0000 2024"], "2024-03-05"),
        (["5 Mar 24 10:15 -1000"], "2024-03-05"),
    ],
)
def test_short_years_and_bare_digits(values, first, caplog):
    assert str(column(*values)[0]) == first and not caplog.records


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        *((value, "in more than one order") for value in ("5. 3. 2024", "5 3 2024", "24-03-05")),
        *((value, "not one whole date") for value in ("March 5-7, 2024", "5-7 March 2024")),
        *((value, "not one whole date") for value in ("March 5-24, 2024", "5/7 March 2024")),
        ("2024-03-05/2024-03-07", "not one whole date"),
        ("2024-03", "not one whole date"),
        (date.today() + timedelta(30), "in the future"),
        (9_999_999_999, "in the future"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_value_that_is_not_used_is_named_with_its_cause(value, cause, caplog):
    assert column(value) == [None] and f"'{value}'" in caplog.text and cause in caplog.text


def test_it_is_already_tomorrow_somewhere():
    assert column(tomorrow := date.today() + timedelta(1)) == [tomorrow]


def test_a_named_column_must_be_in_some_document():
    documents = [Document("a", "", extra={"Filed": "2021-03-04"}), Document("b", "")]
    assert document_dates(documents, "filed") == [DAY, None]
    assert document_dates(documents) == [None, None] and document_dates([], "filled") == []
    with pytest.raises(CrosscorefError, match=r"no document has .*'filled'.* 'Filed'"):
        document_dates(documents, "filled")


DATELINES = """\
Mill burns¶¶Thursday, March 4, 2021¶¶A mill burned on May 1, 2020.
2021-03-04\r¶Mill burns
Mill burns¶04-Mar-2021
Mill burns¶Thursday the 4th of March 2021
Mill burns¶March 4, 2021-4:43 pm
Mill burns¶March 4, 2021 – 4:35 PM
Mill burns¶Thu 4 Mar 2021 10.15 GMT Last modified on Fri 5 Mar 2021 08.00 GMT
Mill burns¶Published: 4 March 2021, 10:15 GMT
Mill burns¶Published: 04 Mar 2021 11:25 GMT+02:00
Mill burns¶Posted on March 4, 2021 by admin
Mill burns¶Posted by Ann Lee on March 4, 2021 in Business
Mill burns¶Updated March 6, 2021¶Published March 4, 2021
Mill burns¶Last updated: 6 March 2021 | First published: 4 March 2021
Mill burns¶March 6, 2021¶This article was originally published on March 4, 2021.
Mill burns¶By Ann Lee | Mar. 4, 2021 at 9:05 a.m. ET | Updated March 6, 2021
Mill burns¶By Ann Lee and Bo van Dijk March 4, 2021
Mill burns¶by Ann Lee, The Tarn Post, March 4, 2021
Mill burns¶Ann Lee - March 4, 2021
Mill burns¶on March 4, 2021 at 4:31 AM, updated March 6, 2021 at 8:33 AM
Mill burns¶Tarn Post Mar 4, 2021, 02.16PM IST
SAN JOSE, Calif., March 4, 2021 (Wire) - A mill burned.
LEEDS (March 4, 2021) — A mill burned.
St. Paul, Minn. (March 4, 2021) – A mill burned.
ŁÓDŹ, Poland, March 4, 2021 (AFP) - A mill burned.
SA\u0303O PAULO, March 4, 2021 (Wire) - A mill burned.
Rio de Janeiro, March 4, 2021 – A mill burned.
LONDON and NEW YORK, March 4, 2021 /PRNewswire/ -- A mill burned.
TORONTO, March 04, 2021 (GLOBE NEWSWIRE) -- A mill burned.
PARIS & BOSTON--(BUSINESS WIRE)--Mar. 4, 2021-- A mill burned.
NEW YORK, NY / ACCESSWIRE / March 4, 2021 / A mill burned.
Vancouver, British Columbia--(Newsfile Corp. - March 4, 2021) - A mill burned.
Austin, TX (PRWEB) March 04, 2021 -- A mill burned.
WASHINGTON (AP) — March 4, 2021 — A mill burned.
Paris (AFP) March 4, 2021¶A mill burned.
MOSCOW, March 4, 2021. /TASS/. A mill burned.
Mumbai, March 4, 2021: A mill burned.
LEEDS, March 4, 2021 - eBay sold a mill.
Leeds, 4 March 2021 - The paper mill on the river Tarn, which has stood¶empty for years, burned.
GENEVA/NEW YORK, 4 March 2021 – A mill burned.
LEEDS, March 4, 2021. A mill burned.
LEEDS, England (March 4, 2021) A mill burned.
(March 4, 2021) A mill burned.
Mill burns¶March 4, 2021 / 10:15 AM / Tarn News
Mill burns¶**Published:** March 4, 2021
Mill burns¶Written by Ann Lee on March 4, 2021
Mill burns¶Correction, March 6, 2021: It was a mill.¶March 4, 2021
4 March 2021, Rome - A mill burned.
4 March 2021 | Geneva
March 4, 2021 (LEEDS) — A mill burned.
March 4, 2021 — A mill burned.
Brussels, 4 March 2021¶¶Mill burns
FOR IMMEDIATE RELEASE: March 4, 2021
For Immediate Release Thursday, March 4, 2021
Press release, 4 March 2021
Release date: March 4, 2021
Issued: 4 March 2021
Date: Thu, 4 Mar 2021 10:15:00 -0500
"""
OTHER_DATES = """\
On March 4, 2021, a mill burned.
March 4, 2021 was a cold day.
March 4, 2021 — a cold day — saw a mill burn.
March 4, 2021: The day the mill burned¶¶It was cold.
March 4, 2021 - The Day the Mill Burned¶It was cold.
However, March 4, 2021 (a Thursday) was cold.
Remembering Tarn, March 4, 2021¶¶It was cold.
Tarn Mill, March 4, 2021: What We Know¶¶It was cold.
March 4, 2021 in Leeds was cold.
Released March 4, 2021 in Japan, the game sold well.
Created on March 4, 2021 by Congress, the fund is empty.
Yesterday, March 4, 2021: A mill burned.
Tarn Mill (March 4, 2021): A History
Court Rules: March 4, 2021 (Thursday) Is Deadline
Deadline - March 4, 2021
Mill burns¶Deadline: March 4, 2021
New Rules Published March 4, 2021
The mill burned on Thursday, March 4, 2021.
The report was published on March 4, 2021.
The mill is named in a suit filed March 4, 2021 by the state.
Published on March 4, 2021, the report blames the mill.
Filed March 4, 2021 by the state, the suit names the mill.
By the time it closed on March 4, 2021 (a Thursday), the mill was empty.
By Friday, March 4, 2021, the mill was empty.
The mill will close at 10:15 am on March 4, 2021
The paper mill on the river Tarn, long empty, burned down on¶March 4, 2021.
What happened:¶• March 4, 2021: A mill burned.
Ann Lee (March 4, 1921 – May 1, 2020) ran a mill.
ANN LEE (March 4, 1921 – May 1, 2020) ran a mill.
Ann Lee, March 4, 1921 – May 1, 2020.
Mill burns¶03/04/2021
Mill burns¶March 4, 2999
Mill burns¶1¶2¶3¶4¶5¶March 4, 2021
"""


def examples(lines):
    return [line.replace("¶", "\n") for line in lines.rstrip("\n").split("\n")]


@pytest.mark.parametrize("text", examples(DATELINES))
def test_datelines(text):
    assert dateline(text) == DAY
    blanked = without_dateline(text)
    assert len(blanked) == len(text) and "2021" not in blanked
    assert ("burn" in blanked) == ("burn" in text)


@pytest.mark.parametrize("text", examples(OTHER_DATES))
def test_other_dates_are_no_datelines(text):
    assert dateline(text) is None
