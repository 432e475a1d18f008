"""Chirps's rules, their stand-in, and what Barhom's scorer makes of them."""

from types import SimpleNamespace

import numpy as np
import pytest

from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.features.article import Article
from crosscoref.research.features.paraphrases import pair_features, read_chirps, read_rules
from crosscoref.research.features.parses import read_spans
from crosscoref.research.systems.barhom.paraphrases import find_rules
from crosscoref.research.training.data import Labelled

from helpers import SAMPLE, small


def test_templates_add_up_by_their_predicates(tmp_path):
    lines = [
        "{a0} die at {a1}\t{a0} pass away at {a1}\t7\t3",
        "{a0} have pass in {a1}\t{a1} Die {a0}\t2\t5",
        "{a0} be arrest in {a1}\t{a1} arrest {a0}\t9\t9",
        "{a0} {a1}\t{a0} die at {a1}\t4\t4",
        "\t{a0} die at {a1}\t4\t4",
        "",
    ]
    (tmp_path / "rules.tsv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    rules = read_chirps(tmp_path / "rules.tsv")
    assert rules == {("die", "pass"): (2, 9, 5)}
    features = pair_features(rules, ["pass", "arrest", "Die", "pass"])
    assert np.argwhere(features.any(2)).tolist() == [[0, 2], [2, 0], [2, 3], [3, 2]]
    assert features[0, 2] == pytest.approx([1, *np.log([3, 10, 6])])


@pytest.mark.parametrize("line", ["a\tb\t1", "a\tb\tmany\t1", "a\tb\t-3\t1"])
def test_a_bad_rule_is_named(tmp_path, line):
    (tmp_path / "rules.tsv").write_text(f"buy\tacquire\t1\t1\n{line}\n")
    with pytest.raises(CrosscorefError, match=r"rules\.tsv:2: expected two predicates"):
        read_chirps(tmp_path / "rules.tsv")


def test_a_topic_gets_no_rule_from_its_own_chains():
    chains = {"x": ["buy", "buy", "acquire"], "y": ["buy", "acquire"], "z": ["die", "pass"]}
    articles, documents = [], {}
    for id_, lemmas in chains.items():
        mentions = [Mention(n, n + 1, "event", f"{id_}1") for n in range(len(lemmas))]
        spans = [SimpleNamespace(**vars(m), lemma=w) for m, w in zip(mentions, lemmas, strict=True)]
        articles.append(Article(id_, None, spans))
        documents[id_] = SimpleNamespace(id=id_, topic=id_, mentions=mentions)
    rules, by_topic = find_rules("mined", Labelled(articles, documents))
    assert rules == {("acquire", "buy"): (2, 3, 2), ("die", "pass"): (1, 1, 1)}
    assert by_topic["z"] == {("acquire", "buy"): (2, 3, 2)}
    assert by_topic["x"] == {("acquire", "buy"): (1, 1, 1), ("die", "pass"): (1, 1, 1)}


def test_the_saved_scorer_uses_its_rules(pipeline, encoder, tmp_path):
    """Rules that hold the answers, for every split, must raise the score of events."""
    before = pipeline.run(small("original", encoder), "score").json("metrics/scores.json")
    spans, chains = read_spans(pipeline.folder / "data/spans/found.parquet"), {}
    for document in SAMPLE:
        lemmas = {(s.start, s.end): s.lemma for s in spans[document.id]}
        for m in (m for m in document.mentions if m.kind == "event"):
            chains.setdefault(m.cluster, set()).add(lemmas[m.start, m.end])
    lines = [f"{a}\t{b}\t50\t9\n" for chain in chains.values() for a in chain for b in chain]
    (tmp_path / "rules.tsv").write_text("".join(sorted(lines)))
    pipeline.run(
        small("paraphrase", encoder, barhom__paraphrases=str(tmp_path / "rules.tsv")), "score"
    )
    saved = read_rules(pipeline.folder / "data/model/paraphrases.parquet")
    assert saved == read_chirps(tmp_path / "rules.tsv")
    assert pipeline.json("metrics/scores.json")["test"]["event"] > before["test"]["event"] + 5
