"""What is furniture and what is opinion."""

import numpy as np
import pytest

from crosscoref.documents.fields import blanked, furniture_of, is_opinion, news_text, with_marks
from crosscoref.documents.types import Document, Mention
from crosscoref.linking.borrowing import borrow
from crosscoref.reading.found import Found
from crosscoref.reading.line_features import wording
from crosscoref.reading.lines import line_ranges
from crosscoref.reading.marking import mark_documents, marks_of
from crosscoref.reading.passages import passages_of
from crosscoref.research.training.furniture import Page, common_words, train_furniture
from crosscoref.resolve.resolver import Resolver
from crosscoref.stories.texts import story_text

from helpers import SAMPLE

HEADLINE = "Two dead as train leaves rails near Norby"
BODY = [
    "Two people died when a train left the rails near Norby on Monday, police said.",
    "The driver, Per Holm, was taken to hospital with a broken arm.",
    "Northern Rail said that the line would stay shut until Friday.",
]
FURNITURE = [
    "Rescuers search a carriage near Norby on Monday, May 6, 2024. (AP Photo/Lena Berg)",
    "Photograph: Lena Berg/Getty Images",
    "By Olga Reyes and Tim Achebe",
    "Story highlights",
    "Sign up for the Norby Courier's evening newsletter here.",
    "READ MORE: Rail fares to rise again in June",
    "Updated at 4:40 p.m. ET",
    "Olga Reyes contributed to this report.",
    "Copyright 2024 Norby Courier. All rights reserved.",
]


def marked(*lines, **fields):
    [document] = mark_documents([Document("a", "\n\n".join(lines), extra=fields)])
    return document


def removed(document):
    return [document.text[start:end] for start, end in furniture_of(document)]


@pytest.mark.parametrize("line", FURNITURE)
@pytest.mark.parametrize("place", [1, 4])
def test_furniture_is_marked_and_the_news_around_it_is_not(line, place):
    lines = [HEADLINE, *BODY]
    lines.insert(place, line)
    document = marked(*lines)
    assert removed(document) == [line] and document.text == "\n\n".join(lines)


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("[Updated 1:23 p.m. ET] ", ["[Updated 1:23 p.m. ET]"]),
        ("NORBY, Sweden (Reuters) - ", ["NORBY, Sweden (Reuters) -"]),
        ("Northern Rail (NRL) ", []),
    ],
)
def test_a_stamp_is_marked_without_its_paragraph(opening, expected):
    assert removed(marked(opening + "CEO Mia Lund resigned on Monday.", *BODY)) == expected


def test_a_text_without_line_breaks_is_judged_by_sentences():
    text = " ".join([*(document.text for document in SAMPLE[:20]), FURNITURE[7]])
    assert removed(marked(" ".join(text.split()))) == [FURNITURE[7]]


def test_a_caption_that_runs_into_the_news_takes_none_of_it():
    paragraph = " ".join(
        [FURNITURE[0].replace("(AP Photo/Lena Berg)", "Photo: AP."), *BODY, BODY[0]]
    )
    assert " ".join(BODY) in news_text(marked(HEADLINE, paragraph, *BODY))


@pytest.mark.parametrize("line", [FURNITURE[n] for n in (0, 1, 4, 7, 8)])
@pytest.mark.parametrize("form", ["{furniture} {lead}", "{lead} {furniture}"])
def test_a_short_lead_survives_the_furniture_in_its_line(line, form):
    paragraph = form.format(furniture=line, lead=BODY[0])
    assert BODY[0] in news_text(marked(HEADLINE, paragraph, "Advertisement", *BODY[1:]))


@pytest.mark.parametrize("headline", ["Norby waits", "Rail strike", "Acme buys Bolt", "Line Shut"])
def test_a_short_headline_is_news(headline):
    assert removed(marked(headline, *BODY)) == []


@pytest.mark.parametrize("byline", ["Olga Reyes", "Olga Reyes and Tim Achebe"])
def test_a_byline_of_names_alone_is_furniture(byline):
    assert removed(marked(HEADLINE, byline, *BODY)) == [byline]
    assert removed(marked(byline, *BODY, title=HEADLINE)) == [byline]


def test_a_caption_with_no_credit_is_furniture():
    caption = "Mia Lund, left, speaks to reporters outside the station in Norby on May 6, 2024."
    assert removed(marked(HEADLINE, caption, *BODY)) == [caption]


def test_a_summary_with_no_full_stop_is_news():
    summary = "Line closed until Friday as investigators ask why the evening service was speeding"
    assert removed(marked(HEADLINE, summary, *BODY)) == []


@pytest.mark.parametrize(
    "line",
    [
        "Ingrid Solberg, the transport minister, resigned on Tuesday.",
        "A third passenger died overnight.",
        "Kvist Bank owns a fifth of the company.",
    ],
)
def test_a_new_fact_is_news_in_the_last_paragraph_and_alone(line):
    assert removed(marked(HEADLINE, *BODY, line)) == []
    assert removed(marked(line, FURNITURE[8])) == [FURNITURE[8]]


def test_a_headline_under_a_date_is_news():
    assert HEADLINE in news_text(marked("2024-05-06", HEADLINE, *BODY))


def test_clean_articles_and_tables_have_none():
    assert not any(map(furniture_of, mark_documents([Document(d.id, d.text) for d in SAMPLE])))
    table = ["NORTHERN RAIL 2ND QTR", "Profit 4.1 mln vs 3.8 mln", "Fares 52 mln vs 49 mln"]
    assert removed(marked(*table)) == []


def test_a_headline_a_correction_and_a_whole_text_are_never_furniture():
    assert removed(marked(FURNITURE[5], *BODY, title=FURNITURE[5])) == []
    assert removed(marked(*BODY, "This story has been updated to correct the toll.")) == []
    assert removed(marked(FURNITURE[0])) == removed(marked("")) == removed(marked(" \n")) == []


def pile(last_line, outlets):
    return [
        Document(d.id, f"{d.text}\n\n{last_line}", extra={"outlet": outlet})
        for d, outlet in zip(SAMPLE[::5], outlets, strict=False)
    ]


def test_what_an_outlet_repeats_whatever_the_subject_is_furniture():
    motto = "Somebody once called honesty the cheapest luxury, and we agree."
    documents = pile(motto, ["Courier"] * 4 + ["Post"])
    assert [*map(removed, mark_documents(documents))] == [[motto]] * 4 + [[]]
    assert [*map(removed, mark_documents(documents[:1]))] == [[]]
    [marks] = marks_of(documents[:1], earlier=documents[1:])
    assert removed(with_marks(documents[0], marks)) == [motto]


def test_what_wires_repeat_of_a_story_is_news():
    leads = [
        "Investigators said the train that crashed near Norby was speeding, and named the driver.",
        "Norby buried the two people killed in the train crash, as flags flew at half mast.",
        "Northern Rail reopened the line at Norby, after a train crashed there and killed two.",
        "A signalman was charged on Friday over the two people who died in the Norby train crash.",
    ]
    background = "The train crashed near Norby, killing two people."
    wires = [Document(lead, f"{lead}\n\n{background}") for lead in leads]
    versions = [Document(str(n), "\n\n".join([*BODY, f"The toll is {n}."])) for n in range(6)]
    assert not any(map(furniture_of, mark_documents(wires + versions)))


def test_a_users_own_fields_stay_and_overrule_ours_only_if_they_have_the_same_form():
    document = marked(*BODY, FURNITURE[4], furniture="oak", opinion="mixed", section="Opinion")
    assert (document.extra["furniture"], document.extra["opinion"]) == ("oak", "mixed")
    assert removed(document) == [FURNITURE[4]] and is_opinion(document)
    assert not is_opinion(marked(*BODY, opinion=False, section="Opinion"))
    assert removed(marked(*BODY, FURNITURE[4], furniture=[])) == []
    assert removed(marked(*BODY, FURNITURE[4], furniture=[[0, 3]])) == ["Two"]


def test_blanking_keeps_offsets():
    assert blanked("abcdefgh", [(1, 4), (2, 3), (3, 5), (7, 8)]) == "a    fg "


def test_a_lines_features_depend_on_no_other_line():
    common = common_words(BODY * 3)
    rows, columns, values = wording([*BODY, "x", FURNITURE[0]], common)
    for number, line in enumerate([*BODY, "x", FURNITURE[0]]):
        _, alone, weights = wording([line], common)
        assert np.array_equal(columns[rows == number], alone)
        assert np.allclose(values[rows == number], weights)


def test_lines_cover_every_word_once():
    rng = np.random.default_rng(0)
    parts = [*BODY, "[Updated 9:00] ", "OSLO (AP) - ", "(CNN)", "\n", "\r\n\r\n", " ", "x" * 600]
    for _ in range(200):
        text = "".join(rng.choice(parts, rng.integers(12)))
        lines = [text[start:end] for start, end in line_ranges(text)]
        assert "".join("".join(lines).split()) == "".join(text.split())
        assert all(line and line == line.strip() for line in lines)


def test_furniture_is_not_read_unless_it_has_a_given_mention():
    document = marked(FURNITURE[1], *BODY, FURNITURE[7])
    [passage] = passages_of(document, None)
    assert passage.text.split() == " ".join(BODY).split()
    assert passage.text.index("Per Holm") == document.text.index("Per Holm")
    given = Document("a", document.text, None, [Mention(12, 21, "entity")], document.extra)
    [passage] = passages_of(given, None)
    assert "Lena Berg" in passage.text and "Olga Reyes" not in passage.text


def test_a_copy_borrows_no_mention_into_its_furniture():
    text = "Olga Reyes spoke. Olga Reyes left."
    name = "Olga Reyes"
    first = Found(0, 0, 10, "entity", 1, name, name, False, name, "person", "", "", "", 0, None)
    mentions = [first, first._replace(number=1, start=18, end=28)]
    copy = Document("b", text, extra={"furniture": [[18, 34]]})
    assert borrow(copy, Document("a", text), mentions) == [first]


def test_a_story_is_found_by_headline_and_news():
    expected = "\n\n".join([HEADLINE, *BODY])
    assert story_text(marked(FURNITURE[1], *BODY, title=HEADLINE)) == expected
    assert story_text(marked(HEADLINE, *BODY, FURNITURE[8], title=HEADLINE)) == expected


def test_resolve_marks_furniture_and_finds_nothing_in_it():
    footer = "\n\n".join(["", *FURNITURE[4:]])
    texts = ["\n\n".join(BODY) + footer, "A bakery in Lyon won a prize for its bread." + footer]
    train, bakery = Resolver.load("fast").resolve(texts).documents
    assert train.group != bakery.group
    for document in (train, bakery):
        assert removed(document) == FURNITURE[4:] and document.mentions
        assert all(news_text(document)[m.start : m.end].strip() for m in document.mentions)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning", "ignore:Got `batch")
def test_training_learns_a_new_kind_of_line():
    pages = [
        Page(
            f"site{n % 9}",
            [*BODY[n % 3 :], f"Zorp {n} blix"],
            ["news"] * (3 - n % 3) + ["furniture"],
        )
        for n in range(300)
    ]
    model = train_furniture(pages, {HEADLINE: "news"})
    assert model.is_furniture([*BODY, "Zorp 1234 blix"]).tolist() == [False] * 3 + [True]


@pytest.mark.parametrize(
    "fields",
    [
        {"section": "EDITORIAL; Pg. 24"},
        {"sectionName": "Opinion"},
        {"Document type": "Commentary"},
        {"categories": ["Rail", "Letters to the Editor"]},
        {"url": "https://courier.example/commentisfree/2024/may/07/rail"},
        {"link": "https://courier.example/story/opinion/columnists/rail"},
        {"title": "Opinion | Our railways are a disgrace"},
        {"title": "Our railways are a disgrace (opinion)"},
    ],
    ids=str,
)
def test_opinion_is_known_by_section_link_or_headline(fields):
    assert is_opinion(marked(*BODY, **fields))


def test_opinion_is_known_by_its_text():
    assert is_opinion(marked("ANALYSIS/OPINION:", *BODY))
    assert is_opinion(marked("Editorial: Fix the line", *BODY))
    assert is_opinion(marked(*BODY, "The opinions expressed in this commentary are her own."))


@pytest.mark.parametrize(
    "fields",
    [
        {"section": "News"},
        {"section": "Public opinion research"},
        {"url": "https://courier.example/news/opinion-polls-favour-rail?from=/opinion/"},
        {"title": "Opinion polls favour rail"},
        {"title": "Court issues opinion in rail case"},
        {"title": "No comment: Northern Rail stays silent"},
    ],
    ids=str,
)
def test_news_about_opinions_is_none(fields):
    views = "The views expressed by the driver were dismissed."
    assert "opinion" not in marked(*BODY, views, **fields).extra
