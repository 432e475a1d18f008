import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosscoref.documents.types import ROLES, Mention
from crosscoref.reading.roles.rules import from_parse, label_roles
from crosscoref.reading.syntax.parser import LONGEST_SENTENCE, parse_text
from crosscoref.reading.syntax.segments import cut
from crosscoref.reading.syntax.spans import place
from crosscoref.research.features.article import Article
from crosscoref.research.features.swirl import swirl_labeller
from crosscoref.research.systems.rules.linker.sieve import sieve

from helpers import NEWS


def placed(text, event, *entities):
    parsed = parse_text(text)
    mentions = [(event, "event"), *((entity, "entity") for entity in entities)]
    return parsed, [
        place(parsed, Mention(text.index(m), text.index(m) + len(m), kind)) for m, kind in mentions
    ]


def roles(text, event, entities, *labellers):
    parsed, spans = placed(text, event, *entities)
    found = label_roles(parsed, spans, *([labellers] if labellers else []))[0].roles
    return {role: entities[n - 1] for role, n in zip(ROLES, found, strict=True) if n >= 0}


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("The police arrested a man in Paris on Monday.", "arrested"),
        ("A man was arrested by police in Paris on Monday.", "arrested"),
        ("The police tried to arrest a man in Paris on Monday.", "arrest"),
        ("The arrest of a man by police happened in Paris on Monday.", "arrest"),
    ],
)
def test_roles_follow_meaning_not_order(text, event):
    entities = ["police", "man", "in Paris", "on Monday"]
    assert roles(text, event, entities, from_parse) == dict(zip(ROLES, entities, strict=True))


def test_empty_roles_fall_back_to_the_nearest_participants():
    text, entities = "Doctors said that the outbreak worried parents.", ["Doctors", "parents"]
    assert roles(text, "outbreak", entities, from_parse) == {}
    assert roles(text, "outbreak", entities) == {"arg0": "Doctors", "arg1": "parents"}


def test_swirl_is_read_and_skipped_where_it_does_not_line_up():
    text, entities = "Ann saw the dog", ["Ann", "dog"]
    rows = "-\t(R-A1*)\nsee\t*\n-\t(A0*\n-\t*)\n"
    for content, expected in ((rows, {"arg0": "dog", "arg1": "Ann"}), (rows + "-\t*\n", {})):
        assert roles(text, "saw", entities, swirl_labeller(content, parse_text(text))) == expected


def test_heads():
    parsed, spans = placed(
        "The firm took over two small banks on Monday.", "took over", "two small banks", "on Monday"
    )
    assert [span.lemma for span in spans] == ["take", "bank", "monday"]
    assert place(parsed, Mention(35, 44, "entity"), any_head=True).lemma == "on"


def test_the_sieve_links_names_and_pronouns_within_a_document():
    parsed, spans = placed(
        "Mary Smith met the mayor. Smith's aide said she was glad.",
        "met",
        "Mary Smith",
        "mayor",
        "she",
    )
    assert list(sieve([Article("a", parsed, spans), Article("b", parsed, spans)])) == [
        0,
        1,
        0,
        2,
        3,
        2,
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "  \xa0"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("'", "’"),
        lambda text: "\n\n".join(textwrap.fill(p, 60) for p in text.split("\n\n")),
        lambda text: "\n".join(textwrap.fill(p, 72) for p in text.split("\n\n")),
    ],
)
def test_layout_does_not_change_the_parse(save):
    text = NEWS["merger-1.txt"] + "It's done."
    text = text.replace(".\nIt", ". It")
    clean, saved = parse_text(text), parse_text(save(text))
    assert (saved.word, saved.sentences, saved.dep) == (clean.word, clean.sentences, clean.dep)


@given(st.text(st.sampled_from("ab Z.\n\r\t“’é😀\u0301\u200b\xad中-"), max_size=60))
def test_tokens_cover_exactly_the_visible_text(text):
    parsed = parse_text(text)
    tokens = "".join(text[start:end] for start, end in zip(parsed.start, parsed.end, strict=True))
    assert tokens == "".join(text.replace("\u200b", " ").split())


def test_text_without_punctuation_gets_bounded_sentences():
    assert (
        max(stop - first for first, stop in parse_text("word " * 700).sentences) <= LONGEST_SENTENCE
    )


@given(st.text("ab .\nA", max_size=200), st.integers(2, 40))
def test_pieces_are_bounded_and_complete(text, limit):
    pieces = [text[start:end] for start, end in cut(text, 0, len(text), limit)]
    assert "".join(pieces) == text and max(map(len, pieces)) <= limit
