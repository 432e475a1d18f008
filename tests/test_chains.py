"""Names, mentions from the parse, and the rules that hold whatever a model scores."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from crosscoref.chains import names
from crosscoref.chains.decoding import decode
from crosscoref.chains.grammar import Grammar, with_names
from crosscoref.chains.inputs import _antecedents
from crosscoref.chains.linker import NEVER
from crosscoref.chains.tidying import part_events, tidy
from crosscoref.clustering.linkage import renumber
from crosscoref.inference.aliases import by_alias
from crosscoref.inference.naming import Profile, usual_name
from crosscoref.mentions.candidates import with_entities
from crosscoref.scorers.chain.joining import FACTS, join_chains
from crosscoref.scorers.chain.rules import entity_rules
from crosscoref.syntax.parser import parse_text
from crosscoref.syntax.spans import place


def grammar_of(text):
    parsed = parse_text(text)
    spans = with_names(parsed, [place(parsed, m) for m in with_entities(parsed, [])])
    return Grammar(parsed, spans), [text[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    ("a", "b", "type_", "expected"),
    [
        ("the Nordvik Co.", "NORDVIK", "organisation", names.SAME),
        ("Mr. Zoë O'Neil", "Zoe ONeil", "person", names.SAME),
        ("U.K.", "United Kingdom", "location", names.SAME),
        ("F.B.I.", "Federal Bureau of Investigation", "organisation", names.ACRONYM),
        ("Fbi", "Federal Bureau of Investigation", "organisation", names.DIFFERENT),
        ("Marsh", "Ida Marsh", "person", names.SHORT),
        ("Ida Marsh", "Ida B. Marsh", "person", names.SHORT),
        ("Ida Marsh", "Tom Marsh", "person", names.DIFFERENT),
        ("Nordvik", "Nordvik Airlines", "organisation", names.SHORT),
        ("Nordvik Systems", "Nordvik System Inc.", "organisation", names.SAME),
        ("Nordvik", "Nordvik 300", "", names.DIFFERENT),
        ("Route 9", "Route 19", "location", names.DIFFERENT),
        ("Virginia", "West Virginia", "location", names.DIFFERENT),
        ("Leeds", "University of Leeds", "organisation", names.DIFFERENT),
        ("", "Leeds", "location", names.UNNAMED),
    ],
)
def test_how_two_names_stand(a, b, type_, expected):
    pair = [names.read_name(text, type_) for text in (a, b)]
    matrix, row = names.relations(pair)
    assert names.relation(*pair) == names.relation(*pair[::-1]) == expected
    assert matrix[row[0], row[1]] == expected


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


@pytest.mark.parametrize("limit", [2400, 150])
def test_with_a_perfect_scorer_joining_blocks_loses_no_link(limit):
    rng = np.random.default_rng(0)
    vectors, blocks = rng.normal(size=(40, 2, 8)), []
    for _ in range(8):
        truth = rng.integers(0, 40, 50)
        blocks.append(
            {"truth": truth, "cluster": renumber(truth), "vector/chain": vectors[truth]}
            | {f"text/{name}": np.full(50, "") for name in FACTS}
            | {"number/earliest": np.zeros(50), "number/latest": np.ones(50)}
        )

    def oracle(table):
        assert len(table["truth"]) <= limit
        return 1.0 * (table["truth"][:, None] == table["truth"])

    labels = join_chains(blocks, oracle, 0.5, limit).labels
    truth = [b["truth"][np.unique(b["cluster"], return_index=True)[1]] for b in blocks]
    assert adjusted_rand_score(np.concatenate(truth), labels) == 1


def joined(*clusters):
    """Which of the clusters, each a type and its names, join across stories."""
    profiles = [Profile(len(own), "", Counter(own), Counter([type_])) for type_, *own in clusters]
    keys = by_alias(profiles)
    return {frozenset(n for n, k in enumerate(keys) if k == key) for key in keys if key} - {
        frozenset([n]) for n in range(len(keys))
    }


def test_short_names_join_across_stories_only_if_they_have_one_bearer():
    firm, place, person = "organisation", "location", "person"
    assert joined((firm, "World Rail Union"), (firm, "WRU")) == {frozenset([0, 1])}
    assert not joined((firm, "World Rail Union"), (firm, "WRU"), (firm, "Welsh Rugby Union"))
    assert joined(
        (firm, "World Rail Union", "WRU"), (firm, "WRU"), (firm, "Welsh Rugby Union")
    ) == {frozenset([0, 1])}
    assert joined((firm, "Nordvik Airlines"), (firm, "Nordvik Inc.")) == {frozenset([0, 1])}
    assert joined((place, "U.S."), (place, "United States")) == {frozenset([0, 1])}
    assert not joined(
        (person, "Ida Marsh"), (person, "Marsh"), (person, "Marsh"), (person, "Tom Marsh")
    )


@pytest.mark.parametrize(
    ("names", "joined"),
    [
        (["Corvane", "Corvane Dredging"], True),
        (["Corvane", "Corvane Dredging", "Corvane Trust"], False),
        (["Corvane", "Corvane Store", "Corvane"], False),
    ],
)
def test_a_firms_first_word_stands_for_its_usual_name(names, joined):
    n = len(names)
    table = {f"text/{column}": np.full(n, "") for column in ("lemma", "figures", "gender")}
    numbers = "person", "measure", "published", "modifier", "plural"
    table |= {f"number/{column}": np.zeros(n) for column in numbers} | {"id/lemma": np.arange(n)}
    table |= {"text/name": np.array(names), "text/type": np.full(n, "organisation")}
    assert entity_rules(table)[0][0, 1] == joined


def test_a_label_is_the_usual_full_name():
    assert usual_name(Counter({"GM": 9, "General Motors": 2}), "organisation") == "General Motors"
    assert usual_name(Counter({"U.S.": 9, "United States": 1}), "location") == "United States"
    assert usual_name(Counter({"Nordvik": 9, "Nordvik Arena": 1}), "organisation") == "Nordvik"
