import json
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosscoref.answers.conll import conll_lines
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.conll import read_conll, read_pair
from crosscoref.research.evaluation import metrics
from crosscoref.research.evaluation.error_analysis import Judged, link_errors, tally
from crosscoref.research.evaluation.pairs import read_sides
from crosscoref.research.evaluation.significance import paired_bootstrap

from helpers import crosscoref, error_line

clusterings = st.dictionaries(st.integers(0, 11), st.integers(0, 4), min_size=1)


def clustering(*clusters):
    return {mention: number for number, cluster in enumerate(clusters) for mention in cluster}


def conll(path, *cells):
    path.write_text(
        "#begin document (d); part 000\n" + "".join(f"d\t{c}\n" for c in cells) + "#end document\n"
    )
    return path


def test_matches_the_official_scorer(beside_mirror):
    folder = beside_mirror("reference/scorer")
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert len(cases) == 38
    for case in cases:
        scores = metrics.score(*read_pair(folder / case["key"], folder / case["response"]))
        for name in ("muc", "b_cubed", "ceaf_e", "conll_f1"):
            assert scores[name] == pytest.approx(case[name], abs=0.01), (case["response"], name)


def test_worked_example_with_predicted_mentions():
    scores = metrics.score(clustering("abc", "defg"), clustering("ab", "cd", "fghi"))
    expected = {
        "muc": (2 / 5, 2 / 5),
        "b_cubed": (5 / 12, 1 / 2),
        "ceaf_e": (1.3 / 2, 1.3 / 3),
        "lea": (5 / 21, 1 / 3),
    }
    for name, pair in expected.items():
        assert (scores[name]["recall"], scores[name]["precision"]) == pytest.approx(
            100 * np.array(pair), abs=1e-3
        )


@given(clusterings, clusterings)
def test_ceaf_and_lea_match_brute_force(key, response):
    keys, responses = (
        [{m for m in side if side[m] == c} for c in range(5)] for side in (key, response)
    )
    best = max(
        sum(2 * len(k & r) / max(len(k) + len(r), 1) for k, r in zip(keys, order, strict=True))
        for order in permutations(responses)
    )

    def links(cluster):
        return set(combinations(sorted(cluster), 2)) or {(m, m) for m in cluster}

    found = set().union(*map(links, responses))
    lea = sum(len(k) * len(links(k) & found) / len(links(k)) for k in keys if k) / len(key)
    scores = metrics.score(key, response)
    assert scores["ceaf_e"]["recall"] == pytest.approx(
        100 * best / len(set(key.values())), abs=1e-3
    )
    assert scores["lea"]["recall"] == pytest.approx(100 * lea, abs=1e-3)


def test_singletons_are_dropped_from_both_sides():
    key, response = clustering("ab", "c"), clustering("ab", "x")
    assert metrics.score(key, response)["conll_f1"] < 100
    assert metrics.score(key, response, singletons=False)["conll_f1"] == 100


def test_command_warns_of_one_sided_singletons(tmp_path):
    key, response = (
        conll(tmp_path / "k", "(1)", "(1)", "(2)"),
        conll(tmp_path / "r", "(7)", "(7)", "-"),
    )
    done = crosscoref("score", key, response, "--json")
    assert list(json.loads(done.stdout)) == ["muc", "b_cubed", "ceaf_e", "lea", "conll_f1"]
    assert f"only {key} has singletons" in done.stderr
    assert "100.00" in crosscoref("score", key, response, "--no-singletons").stdout.splitlines()[-1]


def test_an_empty_response_scores_zero(tmp_path):
    (tmp_path / "r").touch()
    assert (
        metrics.score(*read_pair(conll(tmp_path / "k", "(1)", "(1)"), tmp_path / "r"))["conll_f1"]
        == 0
    )


def test_a_repeated_mention_warns(tmp_path, caplog):
    key = conll(tmp_path / "k", "(1)", "(1)|(2)")
    assert len(set(read_pair(key, key)[0].values())) == 1
    assert "k:3: a mention is repeated" in caplog.text


@pytest.mark.parametrize("cells", [("-", "(1", "-"), ("-", "1)"), ("-", "(")])
def test_unbalanced_brackets_name_the_line(tmp_path, cells):
    assert f"{tmp_path / 'r'}:3:" in error_line(
        crosscoref("score", *[conll(tmp_path / "r", *cells)] * 2)
    )


@given(spans=st.sets(st.tuples(st.integers(0, 7), st.integers(0, 3))))
def test_conll_round_trip(tmp_path_factory, spans):
    mentions = {(first, first + width): number for number, (first, width) in enumerate(spans)}
    path = tmp_path_factory.getbasetemp() / "round.conll"
    lines = conll_lines("#a b", [(n // 4, "x\ty") for n in range(11)], mentions)
    path.write_text("#begin document (d)\n" + "".join(lines))
    assert read_conll(path)["(d)"].mentions(path) == {span: str(n) for span, n in mentions.items()}


def test_bootstrap_tells_a_steady_gain_from_one_topic_of_luck():
    key = clustering("ab", "cd")
    right, wrong = (metrics.count(key, r).ravel() for r in (key, clustering("ac", "bd")))
    base = dict.fromkeys("stuvwxyz", wrong)
    steady = paired_bootstrap([base], [dict.fromkeys(base, right)] * 2)
    assert (steady.b, steady.spread_a, steady.spread_b) == (100, None, 0)
    assert steady.low == pytest.approx(100 - 100 / 3)
    lucky = paired_bootstrap([base], [base | {"s": right}])
    assert lucky.low == pytest.approx(0) and lucky.high > lucky.b - lucky.a > 0
    with pytest.raises(CrosscorefError, match="same topics"):
        paired_bootstrap([base], [{"s": right}])


def test_bootstrap_counts_the_noise_of_seeds_and_declines_few_topics():
    key = clustering("ab", "cd")
    right, wrong = (metrics.count(key, r).ravel() for r in (key, clustering("ac", "bd")))
    good, bad = (dict.fromkeys("stuvwxyz", counts) for counts in (right, wrong))
    one_lucky_seed = paired_bootstrap([bad] * 3, [bad, bad, good])
    assert one_lucky_seed.low == pytest.approx(0) and one_lucky_seed.high > 40
    empty = dict.fromkeys("abcdefg", 0 * right)
    few = paired_bootstrap([empty | {"s": wrong}], [empty | {"s": right}])
    assert (few.b, few.low, few.high, few.topics) == (100, None, None, 1)


def test_one_token_opens_before_it_closes_as_in_the_official_scorer(tmp_path):
    path = conll(tmp_path / "k", "(1", "1)|(1", "1)")
    assert set(read_conll(path)["(d); part 000"].mentions(path)) == {(1, 1), (0, 2)}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Ann\t1", "won\t-", "she\t1"], "r:2: expected brackets"),
        (["Ann\t(1)\t0.9", "won\t-\t0.9", "she\t(1)\t0.9"], "r:2: expected brackets"),
        (["Ann\t(1)\t_", "won\t-\t_", "she\t(1)\t_"], "the one before it has brackets"),
        (["Bob\t(1)", "lost\t-", "he\t(1)"], "r:2: 'Bob' where the key has 'Ann'"),
        (["Ann\t(1)", "she\t(1)"], "r:3: 'she' where the key has 'won'"),
    ],
)
def test_a_response_that_would_be_misread_is_refused(tmp_path, cells, message):
    key = conll(tmp_path / "k", "Ann\t(1)", "won\t", "she\t(1)")
    with pytest.raises(CrosscorefError, match=message):
        read_pair(key, conll(tmp_path / "r", *cells))


def test_a_chain_in_several_parts_warns(tmp_path, caplog):
    part = conll(tmp_path / "k", "(1)").read_text()
    (tmp_path / "k").write_text(part + part.replace("(d)", "(e)"))
    assert len(set(read_pair(tmp_path / "k", tmp_path / "k")[0].values())) == 2
    assert "chain 1 is in 2 '#begin document' parts" in caplog.text


def test_json_lines_against_corefud_by_span_and_by_head(tmp_path):
    words = [
        ("The", 2, "(e1-person"),
        ("mayor", 3, "e1)"),
        ("said", 0, ""),
        ("she", 3, "(e1-person)"),
    ]
    key, response = tmp_path / "k.conllu", tmp_path / "r.jsonl"
    key.write_text(
        "# newdoc id = d\n"
        + "".join(
            f"{n}\t{word}\t_\t_\t_\t_\t{head}\t_\t_\t{f'Entity={cell}' if cell else '_'}\n"
            for n, (word, head, cell) in enumerate(words, 1)
        )
    )
    mentions = [
        {"start": a, "end": b, "kind": "entity", "cluster": "x"} for a, b in ((6, 11), (17, 20))
    ]
    record = {"id": "d.txt", "text": " The  mayor\nsaid she", "mentions": mentions}
    response.write_text(json.dumps(record))

    def f1(*paths, heads=False):
        return metrics.score(*read_sides(*paths, None, heads=heads))["conll_f1"]

    assert f1(key, key) == f1(response, response) == 100
    assert f1(key, response) == pytest.approx((0 + 25 + 50) / 3)
    assert (
        json.loads(crosscoref("score", key, response, "--heads", "--json").stdout)["conll_f1"]
        == 100
    )
    response.write_text(json.dumps(record | {"text": " The  major\nsaid she"}))
    with pytest.raises(CrosscorefError, match="document d has other text"):
        f1(key, response)


def test_errors_are_counted_by_cause_and_scope():
    rows = [
        ("a", "g", "buy", False, "1", "x"),
        ("b", "g", "buy", False, "1", "x"),
        ("c", "g", "buy", False, "2", "x"),
        ("a", "g", "it", True, "1", "y"),
        ("d", "h", "deal", False, "1", "z"),
        ("b", "g", "sale", False, "1", None),
    ]
    judged = [Judged(row[0], n, n + 1, *row[1:]) for n, row in enumerate(rows)]
    assert tally(list(link_errors(judged))) == {
        "wrong merge": {"same lemma": {"across documents": 1}},
        "missed link": {
            "pronoun": {"within a document": 1},
            "different lemma": {"across groups": 1},
            "missed mention": {"within a document": 1},
        },
    }
