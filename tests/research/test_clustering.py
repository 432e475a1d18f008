from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from crosscoref.clustering.linkage import average_linkage, renumber
from crosscoref.clustering.thresholds import schedule
from crosscoref.research.features.groups import group_documents, kmeans_groups
from crosscoref.research.systems.cattan.model import outermost
from crosscoref.research.systems.joint import Task, resolve_jointly
from crosscoref.research.systems.similarity.representatives import merge_blocks, representatives
from crosscoref.research.training.selection import Scored, best_bias

from helpers import NEWS, SAMPLE


def merge_loop(scores, threshold, labels):
    labels = labels.copy()
    while True:
        pairs = combinations(np.unique(labels), 2)
        means = {(a, b): scores[np.ix_(labels == a, labels == b)].mean() for a, b in pairs}
        if not means or max(means.values()) <= threshold:
            return renumber(labels)
        a, b = max(means, key=means.get)
        labels[labels == b] = a


@pytest.mark.parametrize("seed", range(30))
def test_linkage_matches_a_brute_force_merge_loop(seed):
    rng = np.random.default_rng(seed)
    n, threshold = rng.integers(1, 16), rng.uniform(0.3, 0.9)
    scores = np.triu(rng.random((n, n)), 1)
    start = rng.integers(0, n, n) if seed % 2 else np.arange(n)
    assert np.array_equal(
        average_linkage(scores, threshold, start), merge_loop(scores + scores.T, threshold, start)
    )


def test_a_score_must_exceed_the_threshold():
    assert list(average_linkage(np.full((2, 2), 0.5), 0.5)) == [0, 1]
    assert list(average_linkage(np.full((2, 2), 0.5), 0.49)) == [0, 0]


def test_schedules():
    assert schedule(0.5, 0.5) == [0.5, 0.5]
    assert schedule(0.9, 0.5) == [0.9, 0.8, 0.7, 0.6, 0.5]
    assert schedule(0.75, 0.5, 0.2, min_rounds=4) == [0.75, 0.55, 0.5, 0.5]


def test_kinds_alternate_and_see_each_others_clusters():
    calls = []

    def merge(kind, clusters, threshold):
        calls.append((kind, threshold, list(clusters["entity"])))
        return np.zeros(2, int)

    resolve_jointly(Task({"entity": ["a", "b"], "event": ["c", "d"]}, merge), [0.9, 0.5])
    assert calls == [
        ("entity", 0.9, [0, 1]),
        ("event", 0.9, [0, 0]),
        ("entity", 0.5, [0, 0]),
        ("event", 0.5, [0, 0]),
    ]


def test_look_alike_stories_stay_apart():
    texts, truth = [d.text for d in SAMPLE], [d.group for d in SAMPLE]
    assert adjusted_rand_score(truth, group_documents(texts)) == 1
    assert adjusted_rand_score(truth, kmeans_groups(texts, 14)) > 0.7


def test_two_documents_are_grouped_on_their_merits():
    assert list(group_documents([NEWS["merger-1.txt"], NEWS["merger-2.txt"]])) == [0, 0]
    assert list(group_documents([NEWS["merger-1.txt"], NEWS["flood-1.txt"]])) == [0, 1]
    assert list(group_documents(["", "the"])) == [0, 1]


@pytest.mark.parametrize("block", [2, 8])
def test_nearest_neighbours_find_the_exact_groups(block):
    texts = [document.text for document in SAMPLE]
    assert adjusted_rand_score(group_documents(texts), group_documents(texts, block=block)) > 0.9


@pytest.mark.parametrize("bucket", [1000, 40])
def test_blocks_are_joined_through_their_representatives(bucket):
    rng = np.random.default_rng(0)
    heads, blocks, truths = rng.normal(size=(30, 2, 8)), [], []
    for _ in range(6):
        truth = rng.integers(0, 30, 40)
        table = {"truth": truth, "vector/head 0": heads[truth], "number/pronoun": np.zeros(40)}
        blocks.append(representatives(table, renumber(truth)))
        truths.append(truth)

    def oracle(table):
        assert len(table["truth"]) <= 3 * bucket
        return 1.0 * (table["truth"][:, None] == table["truth"])

    bounds = np.cumsum([len(set(t)) for t in truths])[:-1]
    merged = np.split(merge_blocks(blocks, oracle, 0.5, bucket).labels, bounds)
    found = np.concatenate([m[renumber(t)] for m, t in zip(merged, truths, strict=True)])
    assert adjusted_rand_score(np.concatenate(truths), found) == 1


def test_only_spans_nested_in_their_own_cluster_are_dropped():
    keys = [("a", 0, 9, "event"), ("a", 2, 5, "event"), ("a", 6, 9, "event"), ("b", 2, 5, "event")]
    assert list(outermost(keys, np.array([0, 0, 1, 0]))) == [True, False, True, True]


def test_the_bias_is_chosen_for_all_rounds_and_not_the_last_alone():
    keys = [("d", n, n + 1, "event") for n in range(2)]
    gold, apart, together = dict(zip(keys, "ab", strict=True)), -np.ones((2, 2)), np.ones((2, 2))
    assert best_bias([Scored(keys, apart)], gold)[0] == 0
    assert best_bias([Scored(keys, apart, None, [(together, 0.5)])], gold)[0] <= -1
