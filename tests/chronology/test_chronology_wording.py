"""The dates that sentences state, the sentences that are read, and how a row is shown."""

import pytest
from marked import marked

from crosscoref import Document
from crosscoref.chronology.days import ordinal
from crosscoref.chronology.display import displayed, trimmed
from crosscoref.chronology.statements import statements_of

SATURDAY = "2026-02-28"


def read(text, day=SATURDAY):
    return statements_of([Document("a", text, extra={"document_date": day})])


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The mill burned on Monday.", "2026-02-23"),
        ("The mill burned on Saturday.", SATURDAY),
        ("The mill burned last Saturday.", "2026-02-21"),
        ("The general was killed in a strike on Sunday.", "2026-03-01"),  # an updated article
        ("The mill burned on Tuesday of last week.", "2026-02-17"),
        ("The mill burned last night.", "2026-02-27"),
        ("The mill burned over the weekend.", "2026-02-21"),
        ("Leeds marked the anniversary of the fire on February 3.", None),
        ("Two men are suspects in the fire on February 3.", None),
        ("The mill will shut over the weekend.", None),
        ("Bell was fined for lying on February 3.", None),
        ("The mill burned on Dec. 30.", "2025-12-30"),
        ("The mill burned on 3 June 2019.", "2019-06-03"),
        ("The fair was held on February 3-5.", "2026-02-03"),
        ("The mill burned in November.", "2025-11"),
        ("The mill burned last month.", "2026-01"),
        ("Acme built the mill in 1987.", "1987"),
        ("Monday's fire destroyed the mill.", "2026-02-23"),
        ("Bell, who was arrested on Monday, confessed on Friday.", "2026-02-27"),
        ("After Monday's fire, the mill closed on Thursday.", "2026-02-26"),
        ("Lee took over following Bell's death on May 3, Acme said Friday.", "2026-02-27"),
        ("The mill has been shut since Monday.", None),
        ("The council will vote on Monday.", None),
        ("The council will vote today.", None),
        ("The council meets on March 9.", None),
        ("The September 11 attacks destroyed the towers.", None),
        ("Bell joined in May and left Acme during 2019.", None),
        ("Theresa May told USA Today of the fire.", None),
        ('"Prices today are high," Bell wrote.', None),
        ("The mill burned on February 30.", None),
    ],
)
def test_the_date_of_a_sentences_news(sentence, expected):
    [statement] = read(sentence)
    assert (statement.stated and statement.stated.date) == expected


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31", ""])
def test_dates_at_the_ends_of_the_calendar(day):
    text = "It shut yesterday. It will open on Sunday. It burned on Friday. It shut on May 3, 2019."
    assert read(text, day)[-1].stated.day == ordinal("2019-05-03")


@pytest.mark.parametrize(
    "dateline",
    ["LEEDS, May 3 (Wire) - ", "LEEDS — ", "Leeds, England (CNN) ", "(AP) -- ", "Leeds (CNN)"],
)
def test_a_dateline_is_cut(dateline):
    assert [s.text for s in read(f"{dateline}The mill burned.")] == ["The mill burned."]


def test_what_a_revised_article_adds_is_read():
    text = " ".join(f"Carriage {n} left the track." for n in range(30))
    added = "A signalman was later arrested."
    story = [
        Document("a", text, extra={"document_date": "2019-04-01"}),
        Document("b", f"{text} {added}", extra={"document_date": "2019-04-02"}),
    ]
    assert added in [statement.text for statement in statements_of(story)]


LEAD = "The board of Acme voted on Monday to close the mill in Leeds and to sell its land to Bolt"
TAIL = "the jobs of more than four hundred people in one of the poorest towns of the north"


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("But the mill\nburned.", "The mill burned."),
        ("The mill, however, burned.", "The mill burned."),
        ("• The mill burned.", "The mill burned."),
        ("Updated 10:50 a.m. ET: The mill burned.", "The mill burned."),
        (
            f"In the wake of a fire that destroyed {TAIL}, a crowd demanded {TAIL}.",
            None,
        ),
        (f"{LEAD} and to delay, by one year, a plan for {TAIL}.", None),
        ("Anderson left, ending the row.", None),
        (f"{LEAD}, ending {TAIL}.", f"{LEAD}."),
        (f"{LEAD} — a blow to {TAIL}.", f"{LEAD}."),
        (f"{LEAD}, ending {TAIL}, a union claimed.", None),
        (f"{LEAD}, ending {TAIL} but was overruled.", None),
        (f"{LEAD}, a firm with {TAIL}, and failed.", None),
        (f'{LEAD} "at once, ending {TAIL}."', None),
    ],
)
def test_trimming_keeps_the_meaning(sentence, shown):
    assert trimmed(sentence) == (shown or sentence)


@pytest.mark.parametrize(
    ("before", "pronoun", "shown"),
    [
        ("[Zoë O’Hara|e4] spoke.", "[She|e4]", "[Zoë O’Hara] quit."),
        ("[Zoë O’Hara|e4] spoke.", "[She|e4 link_score=0.55]", "She quit."),
        ("[Zoë O’Hara|e4] met [Ann Lee|e9 type=person].", "[She|e4]", "She quit."),
        ("A [clerk|e4] spoke.", "[She|e4]", "She quit."),
    ],
)
def test_a_pronoun_gets_a_name_only_where_that_is_sure(before, pronoun, shown):
    document = marked("a", f"{before} {pronoun} quit.")
    assert displayed(document, (document.text.index("She"), len(document.text))) == shown
