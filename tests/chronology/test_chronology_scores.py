"""Labelled stories, the ranker's training, and the scores of chronologies."""

import json
import random
import runpy
from datetime import date
from types import SimpleNamespace

import pytest
from test_chronology import FIRE, STORY, find

from crosscoref import CrosscorefError, Resolver, Result
from crosscoref.chronology.developments import new_ids
from crosscoref.chronology.finding import find_developments
from crosscoref.research.commands.evaluate import evaluate
from crosscoref.research.corpora.chronologies import (
    LABELS,
    Labelled,
    MainDevelopment,
    RowLabels,
    main_developments,
    read_chronologies,
    sentence_key,
)
from crosscoref.research.evaluation.chronologies import Row, score_story, score_told
from crosscoref.research.training.ranker import Pile, train_ranker


def words(word, ids):
    return [(d.id, at := d.text.rindex(word), at + len(word)) for d in STORY if d.id in ids]


RECORD = {
    "story": "mill",
    "documents": [{"id": d.id, "date": d.extra["document_date"], "text": d.text} for d in STORY],
    "developments": [
        {"date": "2019-04-02", "words": words("fire", "abcd")},
        {"date": "2019-04-08", "words": words("arrested", "de")},
    ],
}


def test_a_worked_example():
    gold = [
        Labelled("2019-04-02", [("a", 5, 9), ("b", 0, 4)]),
        Labelled("2019-05", [("a", 7, 9), ("c", 0, 4)]),
    ]
    # The first row names both, and must leave the first development to the second row.
    rows = [Row("2019", "a", 0, 20, ["a"]), Row("2019-04-03", "b", 0, 20, ["a", "b"])]
    assert score_story(gold, rows) == pytest.approx({"found": 1, "dated": 0.5, "sources": 5 / 6})
    assert score_story(gold, []) == {"found": 0, "dated": 0, "sources": 0}


def test_against_the_reference_scorer(beside_mirror):
    oracle = runpy.run_path(str(beside_mirror("tools") / "score_chronology.py"))["score_story"]
    draw, dates = random.Random(0), ["2019", "2019-04", "2019-04-30", "2019-05-01", "2019-05-02"]

    def place():
        start = draw.randrange(900)
        return draw.choice("abc"), start, start + draw.randrange(1, 900)

    for _ in range(200):
        gold = [Labelled(draw.choice(dates), [place(), place()]) for _ in range(draw.randint(1, 4))]
        rows = [
            Row(draw.choice([*dates, None]), *place(), draw.sample("abc", 2))
            for _ in range(draw.randrange(6))
        ]
        expected = oracle([*map(vars, gold)], [row._asdict() for row in rows])
        assert score_story(gold, rows) == pytest.approx(expected)


def test_training_follows_the_labels():
    """Even those of an editor who lists only share prices."""
    label = MainDevelopment(date(2019, 4, 3), "Acme's shares fall.", ["shares"])
    pile = Pile(STORY, [label])
    keys = {s.text: sentence_key(s.text) for s in pile.statements}
    labels = RowLabels(
        clarity={key: 1 if "shares" in text else 0.5 for text, key in keys.items()},
        sources={(keys[FIRE], key): "destroyed" in text for text, key in keys.items()},
    )
    ranker = train_ranker([pile], labels, {}, encoded=False)
    best, *_ = find_developments(STORY, ranker, new_ids())
    assert best.development.document == "c" != find(STORY, encoded=False)[0].development.document


def test_evaluate_records_each_method(tmp_path, monkeypatch):
    resolver = SimpleNamespace(resolve=lambda documents: Result(STORY))
    monkeypatch.setattr(Resolver, "load", lambda model: resolver)
    monkeypatch.chdir(tmp_path)
    (labelled := tmp_path / "mill.jsonl").write_text(json.dumps(RECORD))
    evaluate(["fast"], chronologies=labelled)
    table = (tmp_path / "metrics/chronologies.csv").read_text()
    header, busiest, ours, largest, _ = table.splitlines()
    assert header == "model,set,rows,found,dated,sources"
    assert ours.startswith("fast,mill,developments,100.0,100.0,")
    assert busiest == "fast,mill,busiest days,50.0,50.0,66.7"
    assert largest.startswith("fast,mill,largest clusters,50.0,50.0,")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"developments": []}, "no developments"),
        ({"developments": [{"date": "May", "words": []}]}, "'May' is not an ISO date"),
        ({"developments": [{"date": "2019", "words": [["z", 0, 4]]}]}, "not in a document 'z'"),
        ({"documents": [{"id": "a"}]}, "no 'text' field"),
    ],
)
def test_bad_labels(tmp_path, change, cause):
    (path := tmp_path / "bad.jsonl").write_text(f"\n{json.dumps(RECORD | change)}")
    with pytest.raises(CrosscorefError, match=f"bad.jsonl:2: .*{cause}"):
        read_chronologies(path)


def test_told_against_the_reference_scorer(beside_mirror, tmp_path):
    oracle = runpy.run_path(str(beside_mirror("tools") / "score_told.py"))["score_story"]
    found, draw = [d for d, _ in find(STORY, encoded=False)], random.Random(0)
    for _ in range(50):
        labels = [
            {"story": "s", "date": f"2019-04-0{draw.randint(1, 9)}", "text": "", "needs": [word]}
            for word in draw.choices(["fire", "acme", "guard", "jury"], k=3)
        ]
        (path := tmp_path / "developments.jsonl").write_text("\n".join(map(json.dumps, labels)))
        expected = oracle(tmp_path, [*map(vars, found)])
        assert score_told(main_developments(path)["s"], found) == pytest.approx(expected)


def test_our_labels_are_those_of_the_training_piles():
    piles = {line.split("\t")[0] for line in LABELS.with_name("piles.tsv").read_text().splitlines()}
    assert main_developments().keys() == piles
