"""Mentions from the parse, and the rules that hold whatever a model scores."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.systems.detector.candidates import with_entities
from crosscoref.research.systems.rules.facts.reading import with_names
from crosscoref.research.systems.rules.linker.decoding import decode
from crosscoref.research.systems.rules.linker.grammar import Grammar
from crosscoref.research.systems.rules.linker.inputs import _antecedents
from crosscoref.research.systems.rules.linker.model import NEVER
from crosscoref.research.systems.rules.linker.tidying import part_events, tidy


def grammar_of(text):
    parsed = parse_text(text)
    spans = with_names(parsed, [place(parsed, m) for m in with_entities(parsed, [])])
    return Grammar(parsed, spans), [text[span.start : span.end] for span in spans]


def test_mentions_include_possessive_and_modifying_names_but_no_empty_it():
    _, found = grammar_of(
        "It rained on Monday. Boeing's plant shut, a Boeing spokesman said. "
        "It is clear that he lied."
    )
    assert found == ["Monday", "Boeing", "plant", "Boeing", "spokesman", "he"]


def test_grammar_binds_appositions_relatives_and_speakers():
    grammar, found = grammar_of(
        'Ida Marsh, a baker, resigned. "I am glad," said Tom Reed, who replaced her.'
    )
    bound = {(found[a], found[b]) for a, b in grammar.bound}
    assert bound == {("baker", "Ida Marsh"), ("I", "Tom Reed"), ("who", "Tom Reed")}


@pytest.mark.parametrize("seed", range(5))
def test_no_scores_can_join_different_names_numbers_or_genders(seed):
    grammar, found = grammar_of(
        "Ida Marsh met Tom Marsh. Marsh said that she paid $5 million. He paid $7 million. "
        "The sum upset Marsh, and Ann Lee thanked him."
    )
    antecedents = _antecedents(grammar)
    logits = np.random.default_rng(seed).normal(5, 3, antecedents.shape)
    chains, _ = decode(grammar, antecedents, np.where(antecedents < 0, NEVER, logits))
    chain = dict(zip(found, chains, strict=True))
    assert len(set(chains)) < len(chains) - 3
    for apart in (
        ("Ida Marsh", "Tom Marsh", "Ann Lee"),
        ("$5 million", "$7 million"),
        ("she", "He"),
    ):
        assert all(chain[a] != chain[b] for a, b in combinations(apart, 2))


def test_no_score_joins_a_plural_or_an_age_to_one_named_bearer():
    grammar, found = grammar_of("Ida Marsh left. The bakers wept. Only 51 stayed.")
    antecedents = _antecedents(grammar)
    chains, _ = decode(grammar, antecedents, np.where(antecedents < 0, NEVER, 9.0))
    assert found == ["Ida Marsh", "bakers", "51"] and chains == [0, 1, 1]


def test_an_event_chain_is_parted_by_its_words_and_keeps_its_pronoun():
    grammar, found = grammar_of("The strike began. The walkout spread. It ended the strike.")
    assert found == ["strike", "walkout", "It", "strike"]
    spans = [replace(span, kind="event", chain=0, link=0.9) for span in grammar.spans]
    assert [span.chain for span in tidy(grammar.parsed, spans)] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("second", "parted"),
    [
        ({}, False),
        ({"date": "2009"}, False),
        ({"date": "2008"}, True),
        ({"status": "negated"}, True),
        ({"roles": (0, -1)}, False),
        ({"roles": (2, -1)}, True),
    ],
)
def test_an_event_leaves_a_chain_that_its_facts_deny(second, parted):
    grammar, found = grammar_of("Corvane feared a strike. Pellam had a strike. It ended.")
    assert found == ["Corvane", "strike", "Pellam", "strike", "It"]
    event = {"kind": "event", "chain": 1, "link": 0.9}
    facts = [
        {"name": "Corvane", "chain": 0},
        event | {"date": "2009-06", "roles": (0, -1)},
        {"name": "Pellam", "chain": 2},
        event | second,
        event,
    ]
    spans = [replace(span, **own) for span, own in zip(grammar.spans, facts, strict=True)]
    chains = [span.chain for span in part_events(grammar.parsed, spans)]
    assert chains == ([0, 1, 2, 3, 3] if parted else [0, 1, 2, 1, 1])


def test_antecedents_are_bounded_and_reach_a_distant_name():
    grammar, found = grammar_of("Ida Marsh spoke. " + "Dogs chase cats. " * 200 + "Marsh left.")
    antecedents = _antecedents(grammar)
    assert antecedents.shape[1] < len(found) / 4 and 0 in antecedents[-1]
    assert (antecedents < np.arange(len(found))[:, None]).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nordvik Paper Co <NPC> shut a mill.", [("Nordvik Paper Co", "NPC")]),
        ("Nordvik Paper (NYSE: XNP) shut a mill.", [("Nordvik Paper", "XNP")]),
        ("Nordvik, formerly known as Calder Labs, shut a mill.", [("Nordvik", "Calder Labs")]),
        ("Calder Labs, doing business as Nordvik, shut a mill.", [("Calder Labs", "Nordvik")]),
        ("Calder Labs, now called Nordvik, shut a mill.", [("Calder Labs", "Nordvik")]),
        ("Ida Marsh called Tom Reed from London (AP).", []),
    ],
)
def test_a_text_can_give_one_bearer_two_names(text, expected):
    grammar, found = grammar_of(text)
    assert [(found[a], found[b]) for a, b in grammar.aliases] == expected
    antecedents = _antecedents(grammar)
    chains, _ = decode(grammar, antecedents, np.full(antecedents.shape, NEVER))
    assert all(chains[a] == chains[b] for a, b in grammar.aliases)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("When she landed, Ann Lee called.", {("she", "Ann Lee")}),
        ("Ann Lee called when she landed.", set()),
        ("When it rained, Ann Lee called.", set()),
        ('"I trust you," Ann Lee told Tom Reed.', {("I", "Ann Lee"), ("you", "Tom Reed")}),
    ],
)
def test_pronouns_that_point_forward(text, expected):
    grammar, found = grammar_of(text)
    assert {(found[a], found[b]) for a, b in grammar.bound} == expected


def test_a_modifier_or_a_pronoun_alone_is_no_entity():
    grammar, found = grammar_of("The stone bridge fell. He wept.")
    assert found == ["stone", "bridge", "He"]
    spans = [replace(span, chain=n) for n, span in enumerate(grammar.spans)]
    assert [span.lemma for span in tidy(grammar.parsed, spans)] == ["bridge"]
