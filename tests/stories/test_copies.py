"""What is a copy of an article, and what is a correction of it or only looks like it."""

from datetime import date, timedelta

import pytest

from crosscoref.stories.copies import is_copy, originals, related

DAY = date(2021, 3, 4)
HEADLINE = "Harlan Paper posts profit"
SHORT = (
    "Harlan Paper made a profit of $12 million last year, it said on Friday. Sales rose 4 percent. "
    "Chairman Ida Marsh will not sell the mill at Tarn, despite an offer from Morley Pulp."
)
MORE = (
    "\n\nThe mill opened in 1921 and once employed half of the town. Its largest order, for a "
    "maker of maps, leaves by rail next week. Union leaders welcomed the news and asked for higher "
    "wages. Shopkeepers hope that the high street will fill again before winter.\n\nShares rose."
)
FILLER = "".join(f"\n\nLine {n} of the plant made {n * 7} tonnes of card." for n in range(70))
BODIES = pytest.mark.parametrize(
    "body", [SHORT, SHORT + MORE, SHORT + FILLER + MORE], ids=["short", "middling", "long"]
)


def copied(a, b):
    """Whichever came first."""
    return [
        is_copy(a, DAY, b, DAY),
        is_copy(b, DAY, a, DAY),
        originals([a, b], [DAY] * 2) != [0, 1],
    ]


@BODIES
@pytest.mark.parametrize(
    "change",
    [
        ("a profit", "a loss"),
        ("posts profit", "posts loss"),
        ("million", "billion"),
        ("$12", "$1.2"),
        ("$12", "€12"),
        ("Sales rose", "Sales fell"),
        ("Sales rose 4 percent", "Costs doubled"),
        ("will not", "will"),
        ("will not", "may not"),
        ("despite", "after"),
        ("Ida", "Eva"),
        ("Chairman", "Former Chairman"),
        ("Morley Pulp.", "Morley Pulp Holdings."),
        (HEADLINE, f"CORRECTED-{HEADLINE}"),
    ],
    ids=str,
)
def test_one_changed_word_makes_another_document(body, change):
    text = f"{HEADLINE}\n\n{body}"
    assert not any(copied(text, text.replace(*change)))


def test_a_figure_is_never_taken_to_break_off():
    assert not any(copied(f"{SHORT}\n\nPayable April 1", f"{SHORT}\n\nPayable April 15"))


def test_a_change_in_a_short_last_paragraph_is_no_footer():
    assert not any(copied(SHORT + MORE, SHORT + MORE.replace("Shares rose", "Shares fell")))


@BODIES
@pytest.mark.parametrize(
    "note",
    [
        "\n\nCorrection: the chairman is Eva Brandt.",
        "\n\n(This story has been corrected to say billion)",
        " An earlier version misspelt a name.",
    ],
)
def test_an_appended_correction_makes_another_document(body, note):
    assert not any(copied(body, body + note))


@BODIES
def test_a_later_text_that_says_more_of_the_matter_is_no_copy(body):
    assert not is_copy(body + "\n\nThe profit was $21 million, Marsh said later.", DAY, body, DAY)


@BODIES
@pytest.mark.parametrize("joint", ["\n\n", "\n", " "])
@pytest.mark.parametrize(
    "news",
    [
        "A signalman was later arrested on suspicion of manslaughter.",
        "Nobody was killed.",
        "Contact with the lifeboat was lost overnight.",
        "Updated forecasts show a loss.",
        "Published accounts omit the debt, auditors said.",
        "“We quit!”",
        "Talks collapse",
    ],
)
def test_a_later_wire_with_any_new_sentence_is_no_copy(body, joint, news):
    later, next_day = body + joint + news, DAY + timedelta(1)
    assert originals([body, later], [DAY, next_day]) == [0, 1]
    assert not is_copy(f"{later}\n\nCopyright 2021 Coast Post.", next_day, body, DAY)


@pytest.mark.parametrize(
    "tops",
    [
        ("HARLAN PAPER SETS QUARTERLY DIVIDEND", "MORLEY PULP SETS QUARTERLY DIVIDEND"),
        ("Harlan Paper sets payout", "Regular dividend at Morley"),
        ("Harlan: dividend declared", "Morley: dividend declared"),
    ],
)
@pytest.mark.parametrize("times", [1, 3])
def test_one_form_filled_in_for_two_firms_is_two_documents(tops, times):
    form = (
        "\n\nThe board declared a regular quarterly dividend of 10 cents a share, unchanged from "
        "the last quarter. It is payable on April 15 to holders of record on March 31."
    )
    assert not any(copied(*(top + form * times for top in tops)))


@BODIES
@pytest.mark.parametrize(
    "outlets",
    [
        (
            "Tarn Herald: {}\nBy Ann Lee, Staff Writer\n\n{}\n\nCopyright 2021 Tarn Herald. All "
            "rights reserved. Sign up for our morning newsletter.",
            "BUSINESS | {}\nBy Bo Ek | March 4, 2021\n\nTARN (Wire) - {}\n\nCopyright 2021 Coast "
            "Post. Follow us for more local news, sport and weather.",
        ),
        (
            "UPDATE 1-{}\n\n{}\n\n(Reporting by Ann Lee; editing by Cy Orr)",
            "{} - Coast Post\n\n{}\n\nThe Coast Post is owned by its readers.",
        ),
        (
            "[Herald] {}\n\n{}\n\nRead more at herald.example",
            "EXCLUSIVE: {}\n\nAdvertisement\n\n{}",
        ),
    ],
    ids=range(3),
)
def test_one_article_at_two_outlets_is_one_source(body, outlets):
    assert all(copied(*(outlet.format(HEADLINE, body) for outlet in outlets)))


def test_house_style_changes_no_fact():
    text = SHORT + MORE
    restyled = text.replace(" percent", "%").replace("hope that", "hope").replace(", ", ",\n")
    assert all(copied(text, restyled))


def test_a_corrected_text_is_related_and_another_is_not():
    assert related(SHORT, SHORT.replace("profit", "loss") + MORE) and related("Hi", "Hi")
    assert not related(SHORT, MORE) and not related("Hi", "Ho")
