"""Names, quantities and dates, and what two of them say of being one."""

import random
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

import numpy as np
import pytest

from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.lists import Lexicon, packaged
from crosscoref.linking.aliases import by_alias, by_occasion
from crosscoref.linking.naming import Profile
from crosscoref.reading import names
from crosscoref.reading.syntax.casing import restore_case
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.systems.detector.candidates import with_entities
from crosscoref.research.systems.rules.chain.rules import Block
from crosscoref.research.systems.rules.facts.blocks import between, closest_relations
from crosscoref.research.systems.rules.facts.reading import facts_of, with_names
from crosscoref.research.systems.rules.facts.record import (
    AGREE,
    CONFLICT,
    UNKNOWN,
    Facts,
    Interval,
    verdict,
)

FIRM, PERSON, PLACE = ORGANIZATION, "person", "location"
LEXICON = replace(
    packaged(),
    common=frozenset("airlines bank buys cash credit for paper telephone".split()),
    places=frozenset(["norway", "kansas"]),
    nicknames={"peggy": "margaret"},
    bearers={"met": "1", "metropolitan_opera": "1"},
)
NAMES = [
    ("the Nordvik Co.", "NORDVIK", FIRM, names.SAME),
    ("Mr. Zoë O'Neil", "Zoe ONeil", PERSON, names.SAME),
    ("U.K.", "United Kingdom", PLACE, names.SAME),
    ("F.B.I.", "Federal Bureau of Investigation", FIRM, names.ACRONYM),
    ("Fbi", "Federal Bureau of Investigation", FIRM, names.DIFFERENT),
    ("Marsh", "Ida Marsh", PERSON, names.SHORT),
    ("Ida Marsh", "Ida B. Marsh", PERSON, names.SHORT),
    ("Ida C. Marsh", "Ida B. Marsh", PERSON, names.DIFFERENT),
    ("Ida Marsh", "Tom Marsh", PERSON, names.DIFFERENT),
    ("I. Marsh", "Ida Marsh", PERSON, names.VARIANT),
    ("I.", "Ida Marsh", PERSON, names.DIFFERENT),
    ("Peggy Marsh", "Margaret Marsh", PERSON, names.VARIANT),
    ("Yusuf Qaddumi", "Yousef Kadumi", PERSON, names.VARIANT),
    ("Maria Rossi", "Mario Rossi", PERSON, names.DIFFERENT),
    ("the Met", "Metropolitan Opera", FIRM, names.VARIANT),
    ("Nordvik", "Nordvik Airlines", FIRM, names.SHORT),
    ("Nordvik Corp", "Nordvik Credit Corp", FIRM, names.DIFFERENT),
    ("Nordvik Systems", "Nordvik System Inc.", FIRM, names.VARIANT),
    ("Norway", "Norway Airlines", "", names.DIFFERENT),
    ("Norway", "Bank of Norway", FIRM, names.DIFFERENT),
    ("Kansas", "Kansas City", PLACE, names.DIFFERENT),
    ("Nordvik", "Nordvik 300", "", names.DIFFERENT),
    ("Route 9", "Route 19", PLACE, names.DIFFERENT),
    ("Virginia", "West Virginia", PLACE, names.DIFFERENT),
    ("Leeds", "University of Leeds", FIRM, names.DIFFERENT),
    ("", "Leeds", PLACE, names.UNNAMED),
]


@pytest.mark.parametrize(("a", "b", "type_", "expected"), NAMES)
def test_how_two_names_stand(a, b, type_, expected):
    pair = [names.read_name(text, type_, LEXICON) for text in (a, b)]
    assert names.relation(*pair) == names.relation(*pair[::-1]) == expected


def test_the_lists_of_a_collections_pins_read_names_as_they_always_have():
    texts = "Nordvik Airlines GmbH", "the EU", "Carl Voss Jr.", "Nordvik Oy"
    found = [" ".join(names.read_name(text, FIRM, packaged("pins")).words) for text in texts]
    assert found == ["nordvik airline", "european union", "carl voss jr", "nordvik oy"]


def test_blocks_agree_with_comparing_every_pair():
    rng = random.Random(0)
    read = [names.read_name(text, type_, LEXICON) for *texts, type_, _ in NAMES for text in texts]
    bearers = [rng.sample(read, rng.choice([1, 1, 2])) for _ in range(80)]
    expected = [[min(names.relation(x, y) for x in a for y in b) for b in bearers] for a in bearers]
    assert closest_relations(bearers).tolist() == expected
    facts = [Facts(gender=rng.choice(["", "he", "she"])) for _ in range(9)]
    found = between([own.gender for own in facts], partial(verdict, "gender"))
    assert found.tolist() == [[verdict("gender", a.gender, b.gender) for b in facts] for a in facts]


def facts(phrase):
    """Of the subject."""
    parsed = parse_text(f"Then {phrase} went missing.", LEXICON)
    spans = with_names(parsed, [place(parsed, m) for m in with_entities(parsed, [])])
    return facts_of(parsed, spans[-1])


@pytest.mark.parametrize(
    ("a", "b", "field", "expected"),
    [
        ("$7 million", "$7 billion", "quantity", CONFLICT),
        ("$7 million", "$7,000,000", "quantity", AGREE),
        ("about 50 sailors", "54 sailors", "quantity", AGREE),
        ("about 50 sailors", "90 sailors", "quantity", CONFLICT),
        ("three sailors", "4 sailors", "quantity", CONFLICT),
        ("the sailors", "4 sailors", "quantity", UNKNOWN),
        ("Mr. Lindqvist", "Mrs. Lindqvist", "gender", CONFLICT),
        ("Mrs Lindqvist", "she", "gender", AGREE),
        ("Ida Marsh", "the sailors", "number", CONFLICT),
    ],
)
def test_facts_are_read_and_compared(a, b, field, expected):
    assert verdict(field, getattr(facts(a), field), getattr(facts(b), field)) == expected


def test_dates_conflict_unless_one_lies_within_the_other():
    days = [str(date(2019, 12, 25) + timedelta(n)) for n in range(0, 75, 3)]
    dates = {day[:length] for day in days for length in (4, 7, 10)}
    for a in dates:
        for b in dates:
            within = a.startswith(b) or b.startswith(a)
            assert verdict("date", Interval.of(a), Interval.of(b)) == (
                AGREE if within else CONFLICT
            )


def joined(*clusters, by=lambda profiles: by_alias(profiles, range(len(profiles)), LEXICON)):
    """Which of the clusters, each a type and its names, join across stories."""
    keys = by([Profile(Counter(own), Counter([type_])) for type_, *own in clusters])
    together = (
        [n for n, other in enumerate(keys) if other == key] for key in dict.fromkeys(keys) if key
    )
    return [own for own in together if len(own) > 1]


def test_short_names_join_across_stories_only_if_they_have_one_bearer():
    union, rugby = (FIRM, "World Rail Union"), (FIRM, "Welsh Rugby Union")
    assert joined(union, (FIRM, "WRU")) == [[0, 1]]
    assert not joined(union, (FIRM, "WRU"), rugby)
    assert joined((*union, "WRU"), (FIRM, "WRU"), rugby) == [[0, 1]]
    assert joined((FIRM, "Nordvik Airlines Inc"), (FIRM, "Nordvik")) == [[0, 1]]
    assert not joined((FIRM, "Nordvik Credit Corp"), (FIRM, "Nordvik Corp"))
    assert joined((PLACE, "U.S."), (PLACE, "United States")) == [[0, 1]]
    assert joined((PERSON, "Peggy Marsh"), (PERSON, "Margaret Marsh")) == [[0, 1]]
    assert not joined((PERSON, "Carl Voss"), (PERSON, "Carl Voss Jr."), (PERSON, "Carl Voss Sr."))
    assert not joined(*((PERSON, name) for name in ("Ida Marsh", "Marsh", "Marsh", "Tom Marsh")))


def test_a_former_name_joins_across_stories_whichever_is_usual():
    assert joined((FIRM, "Nordvik", "Nordvik", "Calder Labs"), (FIRM, "Calder Labs")) == [[0, 1]]
    both = [(FIRM, a, a, b) for a, b in (("Nordvik", "Calder Labs"), ("Calder Labs", "Nordvik"))]
    assert joined(*both) == [[0, 1]]


def test_a_recalled_event_joins_where_its_month_can_mean_one_day():
    def fell(*dates):
        return joined(*(("event", f"fall wenlow bridge@{day}") for day in dates), by=by_occasion)

    assert fell("2024-02-03", "2024-02", "2023-02", "2024-02-03") == [[0, 1, 3]]
    assert not fell("2024-02-03", "2024-02", "2024-02-20")


@pytest.mark.parametrize(
    ("texts", "one"),
    [
        (["Corvane", "Corvane Dredging"], True),
        (["Corvane", "Corvane Dredging", "Corvane Trust"], False),
        (["Corvane", "Corvane Store", "Corvane"], False),
        (["Corvane|CVN", "CVN"], True),
    ],
)
def test_a_firms_first_word_stands_for_its_usual_name(texts, one):
    n = len(texts)
    table = {
        "text/name": np.array(texts),
        "text/type": np.full(n, FIRM),
        "number/person": np.zeros(n),
    }
    assert Block(table, LEXICON).by_name[0][0, 1] == one


@pytest.mark.parametrize(
    ("uses", "label"),
    [
        ({"GM": 6, "General Motors": 2}, "General Motors"),
        ({"U.S.": 9, "United States": 1}, "United States"),
        ({"Nordvik": 9, "Nordvik Arena": 1}, "Nordvik"),
        ({"Nordvik Corp": 5, "Nordvik": 4, "Nordvik Credit Corp": 3}, "Nordvik Corp"),
    ],
)
def test_a_label_is_the_name_that_most_documents_use_in_full(uses, label):
    assert names.usual_name(Counter(uses), FIRM, LEXICON) == label


@pytest.mark.parametrize(
    ("headline", "restored"),
    [
        (
            "MCNAB TELEPHONE <MNT> BUYS U.S. RIVAL'S IBM UNIT",
            "McNab Telephone <MNT> buys U.S. rival's IBM unit",
        ),
        ("Rival Buys Oslo Paper Mill For Cash", "Rival buys Oslo paper mill for cash"),
        ("Ida Marsh Buys Paper Mills.", "Ida Marsh Buys Paper Mills."),
    ],
)
def test_a_headline_gets_the_case_of_its_body(headline, restored):
    body = "\n\nA rival of McNab Telephone sold an IBM unit, a mill, a telephone, a telephone."
    assert restore_case(headline + body, LEXICON.common) == restored + body


def test_a_lexicon_is_stored_whole(tmp_path):
    assert Lexicon.load(tmp_path) is Lexicon.load()
    LEXICON.save(tmp_path)
    assert vars(Lexicon.load(tmp_path)) == vars(LEXICON)
