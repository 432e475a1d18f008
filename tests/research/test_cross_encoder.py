from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch

from crosscoref.documents.types import Mention
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.features.article import Article, mentions_of
from crosscoref.research.systems.cross_encoder.model import Blend
from crosscoref.research.systems.cross_encoder.pair_encoder import PairEncoder, marked


def article(text):
    parsed, kinds = parse_text(text), {"Ann Lee": "entity", "sold": "event", "farm": "entity"}
    ann, sold, farm = (
        place(parsed, Mention(text.index(words), text.index(words) + len(words), kind))
        for words, kind in kinds.items()
    )
    return Article("a", parsed, [ann, replace(sold, roles=(0, 2, -1, -1)), farm])


def test_marks():
    a = article("It rained. Ann Lee sold the farm, he said. Nobody came.")
    assert marked(a, a.spans[1], 2, False) == "Ann Lee <m> sold </m> the farm"
    assert marked(a, a.spans[1], 0, True) == "<p> Ann Lee</p><m> sold</m> the<p> farm</p>, he said."
    assert (
        marked(a, a.spans[0], 2, True) == " rained.<m> Ann Lee</m><p> sold</p> the farm, he said."
    )


def test_pairs_of_ids_give_what_the_tokenizers_own_pairs_do(encoder):
    network, mentions = PairEncoder(encoder).eval(), mentions_of([article("Ann Lee sold a farm.")])
    pairs = np.array([*combinations(range(3), 2)])
    for pair, found in zip(pairs, network.read(mentions, pairs), strict=True):
        texts = (marked(*mentions[n], 16, False) for n in pair)
        batch = network.tokenizer(*texts, return_tensors="pt")
        states = network.encoder(**batch).last_hidden_state[0]
        edges = torch.isin(batch["input_ids"][0], torch.tensor(network.markers)).nonzero()
        a, b = (states[first:stop].mean(0) for first, stop in edges.reshape(2, 2))
        expected = network.head(torch.cat([states[0], a + b, a * b]))
        assert found == pytest.approx(expected.item(), abs=1e-5)


def test_a_restored_network_reads_alike_and_reads_nothing_twice(encoder):
    network = PairEncoder(encoder, frozen=0.5, sentences=True).eval()
    mentions = mentions_of([article(f"{'very ' * 200}old Ann Lee sold a farm {'and so ' * 99}on.")])
    assert all(1 in parts for _, parts in network.texts(mentions))  # a cut keeps the mention
    pairs = np.array([[0, 1], [0, 1], [1, 2]])
    before = network.read(mentions, pairs[:1])
    state, restored = network.learned(), PairEncoder(encoder, sentences=True).eval()
    assert {name.split(".")[3] for name in state if name.startswith("encoder")} == {"1"}
    restored.restore(state)
    assert restored.read(mentions, pairs[2:]) == pytest.approx(network.read(mentions, pairs[2:]))
    restored.forward = None
    assert restored.read(mentions, pairs[:2]).tolist() == [before[0]] * 2


def test_a_full_fade_leaves_only_the_encoder_and_the_bias():
    logits, pairs = np.full((3, 3), 2.0), np.array([[0, 2]])
    blended = Blend(1, fade=1, centre=0.5, shift=0.25)(logits, pairs, np.array([-3.0]))
    assert (blended[0, 2], blended[0, 1]) == (-2.25, 2.25)
