"""Joining blocks' clusters, against a perfect scorer and against plain linkage."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from crosscoref.clustering.linkage import growing_linkage, renumber
from crosscoref.linking.clusters import join_chains
from crosscoref.reading.table import bags


@pytest.mark.parametrize("limit", [2400, 150])
def test_with_a_perfect_scorer_joining_blocks_loses_no_link(limit):
    rng, blocks = np.random.default_rng(0), []
    for _ in range(8):
        truth = rng.integers(0, 30, 50)
        heads = bags([f"word {thing}"] for thing in truth)
        blocks.append({"truth": truth, "cluster": renumber(truth), "bag/head": heads})

    def oracle(table):
        assert len(table["truth"]) <= limit
        return 1.0 * (table["truth"][:, None] == table["truth"])

    labels = join_chains(blocks, oracle, 0.5, limit=limit).labels
    truth = [b["truth"][np.unique(b["cluster"], return_index=True)[1]] for b in blocks]
    assert adjusted_rand_score(np.concatenate(truth), labels) == 1


def test_large_clusters_join_though_their_head_words_lie_in_different_parts():
    words = ["gm"] * 5 + [f"word {n}" for n in range(300)] + ["motors"] * 5
    truth = np.array([0] * 5 + [*range(1, 301)] + [0] * 5)
    block = {"truth": truth, "cluster": np.arange(310), "bag/head": bags([w] for w in words)}
    joined = join_chains(
        [block], lambda t: 1.0 * (t["truth"][:, None] == t["truth"]), 0.5, limit=20
    )
    assert np.array_equal(joined.labels, truth)


@pytest.mark.parametrize("seed", range(5))
def test_leaving_out_clusters_without_partners_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    scores = np.triu(rng.random((60, 60)) ** 0.5 * (rng.random((60, 60)) < 0.03), 1)
    scores += scores.T
    given = renumber(rng.integers(0, 150, 60))
    joined = join_chains([{"cluster": given}], lambda table: scores, 0.4, growth=0.4)
    assert np.array_equal(joined.labels[given], growing_linkage(scores, 0.4, 0.4, given))
    assert joined.labels.max() < given.max()
