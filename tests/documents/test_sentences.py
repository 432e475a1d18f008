"""Where sentences end, for the parser and without it."""

import pytest

from crosscoref.documents.sentences import sentence_range, sentence_ranges
from crosscoref.reading.syntax.parser import parse_text

# "|" stands between sentences.
TEXTS = [
    "The mill closed on Monday.|Tessaly bought it.",
    "The mill closed in 1964.|NASA bought it.|A museum opened.",
    "“We won!”|Marsh left the hall.",
    "Who pays?|Nobody knows.",
    "Sales rose 5%.|“We are glad,” she said.",
    "She wrote to ida.Marsh@example.org about Nordvik.Com and its ASP.NET site.",
    "Mr.Marsh has a Ph.D. from Leeds.",
    "The host of Jeopardy! Live resigned.",
    "Shares in Yum! Brands fell, E! News reported.",
    "She sued Guess? Inc. last year.",
    "They flew to Paris! |The city was empty.",
    "We won on Monday! |Tessaly lost.",
    "Who is Ida Marsh? |Police want to know.",
]


@pytest.mark.parametrize("marked", TEXTS)
def test_every_reader_finds_the_same_sentences(marked):
    text, expected = marked.replace("|", ""), [part.strip() for part in marked.split("|")]
    ranges = list(sentence_ranges(text, 0, len(text)))
    assert [text[start:end] for start, end in ranges] == expected
    around = (sentence_range(text, start, start + 1) for start, _ in ranges)
    assert [text[start:end].strip() for start, end in around] == expected
    parsed = parse_text(text)
    assert [(parsed.start[a], parsed.end[b - 1]) for a, b in parsed.sentences] == ranges


@pytest.mark.parametrize(
    ("after", "n_sentences"),
    [("Early reports say so.", 2), ("Monday in Leeds.", 1), ("London time on Monday.", 1)],
)
def test_a_time_of_day_may_end_a_sentence(after, n_sentences):
    text = f"The mill burned at 3 p.m. {after}"
    assert len([*sentence_ranges(text, 0, len(text))]) == n_sentences
