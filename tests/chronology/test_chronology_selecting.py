"""Storing developments in documents, and choosing those to show."""

from dataclasses import replace
from datetime import date

import pytest
from test_chronology import STORY, find

from crosscoref import CrosscorefError, Development, Document
from crosscoref.chronology.developments import (
    date_order,
    developments_of,
    select,
    with_developments,
)

FINDINGS = find(STORY, encoded=False)


def row(number, day, score, **fields):
    plain = Development(
        f"d{number}", "story-1", day, "text", day, "a", 0, 1, "A", [], [], [], score
    )
    return replace(plain, **fields)


def chosen(rows, documents=STORY, **options):
    return " ".join(d.id for d in select(rows, documents, **options))


@pytest.mark.parametrize("own", ["mine", [], [{"id": "d1"}], None])
def test_a_users_field_stays(own):
    story = [replace(d, extra=d.extra | {"developments": own}) for d in STORY]
    stored = with_developments(story, FINDINGS)
    assert all(d.extra["developments"] == own for d in stored)
    assert {d.id for d in developments_of(stored)} == {d.id for d, _ in FINDINGS}


def test_storing_again_replaces_what_was_stored():
    assert with_developments(with_developments(STORY, FINDINGS), []) == STORY


def test_an_output_without_developments_gets_them_unless_it_lists_none():
    assert {d.sentence for d in developments_of(STORY)} == {d.sentence for d, _ in FINDINGS}
    assert developments_of([replace(d, extra={"developments": []}) for d in STORY]) == []


def test_an_entry_of_an_earlier_release_gets_the_new_fields():
    entry = {"id": "d1", "start": 0, "end": 15, "date": None, "dated_by": "report"}
    entry |= {"reported": None, "events": [], "score": 0.5}
    [found] = developments_of([Document("a", "A mill\nburned. ", extra={"developments": [entry]})])
    assert (found.display, found.background, found.edited) == ("A mill burned.", False, False)


def test_selecting():
    rows = [row(1, "2019-04-02", 0.9), row(2, "2019-04-08", 0.5, reported="2019-04-10")]
    rows += [row(3, "2019-05-20", 0.6), row(4, "2019-04-03", 0.01), row(5, None, 0.02)]
    assert chosen(rows) == "d1 d2 d3"
    assert chosen(rows, top=2) == "d1 d3"
    assert chosen(rows, since="2019-04-10", until="2019-04") == "d2"  # by first report
    assert chosen(rows, until=date(2019, 4, 3), top=9) == "d1 d4"


@pytest.mark.parametrize(
    ("n_news", "top", "shown"), [(20, 15, 3), (20, 4, 0), (9, 99, 2), (0, 3, 3)]
)
def test_background_takes_at_most_a_fifth_of_the_rows(n_news, top, shown):
    rows = [row(n, "1987", 0.9, background=True) for n in range(10)]
    rows += [row(10 + n, "2019-04-02", 0.5) for n in range(n_news)]
    found = select(rows, STORY, top=top)
    assert sum(d.background for d in found) == shown and len(found) == min(top, n_news + shown)


def test_what_the_user_edited_is_always_shown():
    rows = [row(n, "2019-04-02", 0.9) for n in range(1, 9)]
    rows.append(row(9, "1987", 0.0, background=True, edited=True))
    assert chosen(rows, top=1) == "d9" and chosen(rows).startswith("d9 d1")


def test_a_large_story_outweighs_a_small_one():
    rows = [row(1, "2019", 0.5, story="small"), row(2, "2019", 0.5)]
    assert chosen(rows, [Document("z", "", "small"), *STORY], top=1) == "d2"


@pytest.mark.parametrize("bad", ["yesterday", "2019-13", "2019-02-30", "20190402", "", "0000"])
def test_bad_dates(bad):
    with pytest.raises(CrosscorefError, match=f"since: '{bad}' is not a date"):
        select([], [], since=bad)


def test_a_year_or_month_does_not_sort_as_its_first_day():
    rows = [("2018-12-31", "2019-04-02"), ("2018", "2019-04-02"), ("2019-04-02", "2019-04-02")]
    rows += [("2019", "2019-04-05"), ("2019-04-09", "2019-04-09"), (None, None)]
    assert sorted([*rows[3:], *rows[1::-1], rows[2]], key=lambda row: date_order(*row)) == rows
