"""The days that an article as a whole puts in doubt."""

from datetime import date

import pytest

from crosscoref import Document
from crosscoref.reading.doubts import doubtful_days

SATURDAY = date(2025, 12, 6)


def doubts(text, **fields):
    return sorted(doubtful_days(Document("a", text, extra=fields), SATURDAY))


@pytest.mark.parametrize(
    "text",
    [
        "The dam burst on Nov. 3. It was rebuilt after the flood of Nov. 3, 2019.",
        "The dam burst on 3 November. The flood of November 2019 is not forgotten.",
        "In 2019, the dam burst on November 3rd.",
        "The dam burst on Nov. 3 that year.",
        "It is six years since the dam burst on Nov. 3.",
    ],
)
def test_a_day_of_an_earlier_year_is_not_this_year_s(text):
    assert doubts(text) == ["2025-11-03"]


@pytest.mark.parametrize(
    "text",
    [
        "The dam, built in 1962, burst on Nov. 3.",
        "The dam burst on Nov. 3. It was built in May 1962, and mended ten years ago.",
        "The dam burst on Nov. 3, 2025. On Nov. 3, ten years after it opened, nobody was there.",
        "The mayor died on Monday. Marchers met 30 times on February 30.",
    ],
)
def test_other_years_leave_a_day_alone(text):
    assert doubts(text) == []


@pytest.mark.parametrize(
    ("note", "fields"),
    [
        ("Updated 9:15 AM EST, December 9, 2025", {}),
        ("[Updated Tuesday at noon]", {}),
        ("This story was updated on 9 Dec.", {}),
        ("", {"updated_at": "2025-12-09T09:15:00Z"}),
        ("", {"dateModified": "9 December 2025"}),
    ],
)
def test_the_weekdays_up_to_an_update_are_not_last_week_s(note, fields):
    text = f"The mayor died on Monday.\n\n{note}"
    assert doubts(text, **fields) == ["2025-11-30", "2025-12-01", "2025-12-02"]
    assert "2025-12-01" not in doubts(f"He fell ill on Dec. 1. {text}", **fields)


def test_an_update_on_the_same_day_or_months_later_changes_no_week():
    assert doubts("Updated December 6, 2025") == doubts("", updated="2026-03-02") == []
