"""The conflicts between two chains, on worked examples."""

from dataclasses import replace
from datetime import date

import pytest

from crosscoref.documents.types import Mention
from crosscoref.lexicon.lists import packaged
from crosscoref.reading.roles.rules import from_parse
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.reading.table import concatenate
from crosscoref.research.features.article import Article
from crosscoref.research.systems.detector.candidates import with_entities
from crosscoref.research.systems.rules import steps
from crosscoref.research.systems.rules.chain import describe
from crosscoref.research.systems.rules.chain.rules import CONFLICTS, Block
from crosscoref.research.systems.rules.facts.reading import with_names

LEXICON = replace(packaged(), senses={"open": "|||close"})


def row(marked, kind, published):
    """The table of the one chain in brackets."""
    text, start, end = (
        marked.replace("[", "").replace("]", ""),
        marked.index("["),
        marked.index("]") - 1,
    )
    parsed = parse_text(text, LEXICON)
    mentions = with_entities(parsed, [Mention(start, end, kind)] * (kind == "event"))
    spans = with_names(parsed, [place(parsed, mention) for mention in mentions])
    article = Article(
        text, parsed, [replace(s, chain=n) for n, s in enumerate(spans)], date=published
    )
    chains = describe.chains_of(steps.label(article, None, (from_parse,)))
    return describe.describe([[chain for chain in chains if chain.first.end == end]])


@pytest.mark.parametrize(
    ("kind", "a", "b", "expected"),
    [
        ("event", "The dam [broke] in 2018.", "The dam [broke] in 2019.", {"date"}),
        ("event", "The dam [broke] in 2019.", "The dam [broke] in May 2019.", set()),
        ("event", "The dam [broke] on Monday.", "The dam [broke] on Friday.", {"weekday"}),
        ("event", "The dam [broke].", "The dam did not [break].", {"status"}),
        ("event", "It [lost] $5 million.", "It [lost] $5 billion.", {"amount"}),
        ("event", "It [lost] $5 million.", "It [lost] $4.8 million.", set()),
        ("event", "They [opened] it.", "They [closed] it.", {"opposites"}),
        ("event", "Ida Marsh [resigned].", "Tom Reed [resigned].", {"participants"}),
        ("event", "Daniel Marsh [resigned].", "Dan Marsh [resigned].", set()),
        ("event", "Police [said] it sank.", "Owners [said] it floats.", {"speech"}),
        ("event", "Police [said] it sank.", "Police [said] it sank.", set()),
        ("entity", "They met [Ida Marsh].", "They met [Tom Marsh].", {"names"}),
        ("entity", "They met Mr. [Marsh].", "They met Mrs. [Marsh].", {"gender"}),
        ("entity", "It cost [$5 million].", "It cost [$5 billion].", {"quantity"}),
        ("entity", "Three [miners] died.", "Nine [miners] died.", {"count"}),
        ("entity", "They sued [Boeing].", "They sued [rivals].", {"generic"}),
        ("entity", "It cost [$5 million].", "They paid the [sum].", {"measure"}),
    ],
)
def test_what_two_chains_conflict_in(kind, a, b, expected, monkeypatch):
    monkeypatch.setattr(describe, "_vectors", lambda chains: {})
    block = Block(concatenate([row(text, kind, None) for text in (a, b)]), LEXICON)
    assert {name for name in CONFLICTS[kind] if block.conflict(name)[0, 1]} == expected


def test_today_is_another_day_tomorrow(monkeypatch):
    monkeypatch.setattr(describe, "_vectors", lambda chains: {})
    rows = [row("It rained [today].", "entity", date(2024, 3, day)) for day in (4, 4, 5)]
    assert Block(concatenate(rows), LEXICON).conflict("day")[0].tolist() == [False, False, True]
