"""The reader's parts, each against a worked example or another way of computing the same."""

from datetime import date

import numpy as np
import pytest
import torch

from crosscoref.documents.types import Document, Mention
from crosscoref.linking.chances import chances_of
from crosscoref.reading import passages
from crosscoref.reading.candidates import candidates_of
from crosscoref.reading.chains import Antecedents, decode
from crosscoref.reading.clues import clues_of
from crosscoref.reading.comparison import BAGS, Comparison
from crosscoref.reading.dates import date_options
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.table import concatenate, take
from crosscoref.resolve.reading import read

from helpers import NEWS


def words_of(parsed, candidate):
    return " ".join(parsed.word[candidate.first : candidate.stop])


def test_candidates_are_names_times_and_head_words():
    parsed = parse_text("Helen Varga said on Monday that her firm would close the night service.")
    assert [(words_of(parsed, c), c.form) for c in candidates_of(parsed)] == [
        *[("Helen Varga", "name"), ("said", "verb"), ("Monday", "time"), ("her", "pronoun")],
        *[("firm", "noun"), ("close", "verb"), ("night", "noun"), ("service", "noun")],
    ]


def test_a_verb_knows_its_participants_and_shares_its_subject():
    parsed = parse_text("The union sued the firm and won.")
    candidates = candidates_of(parsed)
    neighbours = clues_of(parsed, candidates, None).neighbours

    def pairs(sort):
        found = zip(*neighbours[sort].nonzero(), strict=True)
        return {tuple(words_of(parsed, candidates[n]) for n in pair) for pair in found}

    assert pairs("subject") == {("sued", "union"), ("won", "union")}
    assert pairs("object") == {("sued", "firm")}


def test_a_weekday_is_offered_as_the_last_one_and_the_next():
    parsed = parse_text("It opened in 1962, and the vote is on Tuesday.")
    assert date_options(parsed, date(2026, 3, 5)).dates == ["1962", "2026-03-03", "2026-03-10"]
    assert date_options(parsed, None).dates == ["1962"]


def test_a_mention_joins_the_chain_whose_members_together_are_likeliest():
    # The last mention's likeliest antecedent is the third, but the first two are one chain.
    chances = torch.tensor([[0, 0, 0], [0.9, 0, 0], [0.1, 0.1, 0], [0.28, 0.28, 0.34]])
    logits = (chances / (1 - chances.sum(1, keepdim=True))).log()
    antecedents = Antecedents(
        None, np.tile(np.arange(3), (4, 1)), logits, None, np.eye(4, k=-3, dtype=bool)
    )
    chain, link = decode(antecedents, 0.5)
    assert chain.tolist() == [0, 0, 1, 0]
    assert link == pytest.approx([0.9, 0.9, np.nan, 0.56], nan_ok=True, abs=1e-4)
    assert decode(antecedents, 0.5, part_rivals=True)[0].tolist() == [0, 0, 1, 2]
    assert decode(antecedents, 0.6)[0].tolist() == [0, 0, 1, 2]
    assert decode(antecedents, 1)[0].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("text", [" ".join(NEWS.values()) * 3, "xqzj9kw" * 40 + " ü😀 " * 700])
def test_every_token_of_a_long_text_is_in_one_window(encoder, text):
    parsed, encoder = parse_text(text), Encoder(str(encoder), None, 2, 1)
    subwords = encoder.subwords(parsed)
    assert len(subwords.windows) > 1 and max(subwords.windows) <= 66
    tokens = subwords.token[subwords.token < len(parsed)]
    assert (
        np.array_equal(np.unique(tokens), np.arange(len(parsed))) and (np.diff(tokens) >= 0).all()
    )


def test_passages_keep_the_text_and_every_given_mention(monkeypatch):
    monkeypatch.setattr(passages, "PASSAGE_CHARACTERS", 120)
    text = NEWS["flood-1.txt"]
    mentions = [Mention(start, start + 3, "event") for start in range(0, len(text) - 3, 7)]
    pieces = [*passages.passages_of(Document("a", text, None, mentions), None)]
    assert len(pieces) > 2 and "".join(piece.text for piece in pieces) == text
    assert [mention for piece in pieces for mention in piece.mentions] == mentions
    assert all(0 <= m.start - p.offset < len(p.text) for p in pieces for m in p.mentions)


@pytest.mark.parametrize("kind", ["entity", "event"])
def test_the_order_of_chains_changes_no_chance(accurate, kind):
    system = accurate.model.system
    readings = [read((Document("", text), None), accurate.model, 0.5) for text in NEWS.values()]
    tables = [reading.chains[kind] for reading in readings]
    table = concatenate([t | {"id/passage": t["id/passage"] + n} for n, t in enumerate(tables)])
    order = np.random.default_rng(0).permutation(len(table["id/passage"]))
    chances = chances_of(system.reader, system.lexicon, table)
    assert chances.max() > 0.8 and np.median(chances) < 0.05
    shuffled = chances_of(system.reader, system.lexicon, take(table, order))
    assert np.allclose(shuffled, chances[np.ix_(order, order)], atol=0.02)


def test_no_chain_of_likenesses_joins_two_people_with_different_names(accurate):
    texts = [
        f"{who} was shot on Saturday outside the mill. The man had worked there for years."
        for who in ("Dale Harmon", "A man", "Paul Denholm", "The man")
    ]
    result = accurate.resolve(texts, groups="one", threshold=0.01)
    assert result.entity("Dale Harmon").id != result.entity("Paul Denholm").id


@pytest.mark.parametrize(
    "text",
    [
        "[Corvane Motors] said that sales fell. [Pellam Motors] said that sales fell.",
        "[Bill Corwin] said that he would run. [Hillary Corwin] said that she would run.",
        "The fund lost [$40 million] in May. The fund lost [$900 million] in May.",
        "The plant [closed] on Monday, police said. The plant [closed] on Thursday, police said.",
        "The riots spread through [St. Louis] and all of [St. Louis County] on Monday.",
    ],
)
def test_conflicting_facts_keep_look_alikes_apart_even_at_a_low_threshold(accurate, text):
    plain = text.replace("[", "").replace("]", "")
    ends = text.index("]") - 2, text.rindex("]") - 4
    mentions = accurate.resolve([plain], threshold=0.3).documents[0].mentions
    assert len({m.cluster for m in mentions for at in ends if m.start <= at < m.end}) == 2


def test_the_cosines_of_chosen_pairs_are_those_of_dense_vectors(accurate):
    system = accurate.model.system
    table = read((Document("", NEWS["flood-1.txt"]), None), accurate.model, 0.5).chains["entity"]
    left, right = np.random.default_rng(0).integers(0, len(table["text/name"]), (2, 200))
    pairs = Comparison(table, system.lexicon).pairs(left, right)
    for column, name in enumerate(BAGS):
        bag = table[f"bag/{name}"]
        dense = bag[:, np.unique(bag.indices)].toarray()
        assert np.allclose(pairs.cosines[:, column], (dense[left] * dense[right]).sum(1), atol=1e-6)


@pytest.mark.parametrize(
    ("text", "is_denied"),
    [
        ("The bank denied on Friday that it had sold the firm.", True),
        ("The bank did not deny that it had sold the firm.", False),
    ],
)
def test_what_someone_denies_is_not_stated(accurate, text, is_denied):
    assert (accurate.resolve([text]).find("sold")[0].status == "negated") == is_denied
