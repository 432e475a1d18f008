"""The product's reader in the pipeline. test_variants.py trains, resumes and exports it too."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from crosscoref import Resolver
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.research.experiments.notebook import load_split
from crosscoref.research.experiments.variants import nest
from crosscoref.research.features.article import keys_of
from crosscoref.research.features.frozen_states import labelled_sentences
from crosscoref.research.settings import validate
from crosscoref.research.systems.article_reader import tuning
from crosscoref.research.systems.article_reader.ensemble import Mix
from crosscoref.research.systems.detector.store import read_mentions
from crosscoref.research.systems.loading import load_scorer
from crosscoref.research.systems.similarity.model import Reading
from crosscoref.weights import load_weights

from helpers import DEFAULTS, NEWS, small


def test_unlabelled_sentences_are_left_out_and_the_parse_holds():
    parsed = parse_text("Ann sold a farm. Rain fell all day. She left the city.")
    whole = replace(parsed, annotated=np.isin(parsed.word, ["sold", "city"]))
    kept = labelled_sentences(whole)
    assert " ".join(kept.word) == "Ann sold a farm . She left the city ."
    assert kept.sentences == [(0, 5), (5, 10)]
    governors = dict(zip(whole.start, whole.start[whole.head], strict=True))
    assert kept.start[kept.head].tolist() == [governors[start] for start in kept.start]


def test_an_exported_reader_resolves_raw_text_and_starts_another(pipeline, encoder, tmp_path):
    pipeline.run(small("reader", encoder))
    first = shutil.copytree(pipeline.folder / "data/export", tmp_path / "first")
    assert len((pipeline.folder / "metrics/curves/reader-pair.csv").read_text().split()) > 1
    result = Resolver.load(first).resolve(list(NEWS.values())[:2])
    assert result.events and result.entities

    # Its encoder and rank are the first reader's, whatever the parameters say.
    changes = {"start": str(first), "learning_rate": 1e-6, "rank": 5, "depth": 1}
    values = small("reader-openings", encoder)
    pipeline.run(values | {f"article_reader.{key}": value for key, value in changes.items()})
    before, after = (
        load_weights(f / "reader")[1] for f in (first, pipeline.folder / "data/export")
    )
    network = [name for name in before if name.startswith("network.")]
    assert all(torch.allclose(before[name], after[name], atol=0.01) for name in network)
    assert all(before[name].shape == after[name].shape for name in before)
    assert (
        "the reader that it started as" in (pipeline.folder / "data/export/README.md").read_text()
    )
    with pytest.raises(SystemExit, match="start: nowhere is not a reader"):
        pipeline.run(values | {"article_reader.start": "nowhere"})


def test_a_stricter_threshold_merges_less(pipeline, encoder):
    def n_clusters(threshold):
        ends = {"threshold.start": threshold, "threshold.stop": threshold}
        pipeline.run(small("reader", encoder) | ends, "cluster")
        found = read_mentions(pipeline.folder / "data/clusters.parquet").values()
        return len({mention.cluster for mentions in found for mention in mentions})

    assert n_clusters(0.5) < n_clusters(0.95)


def test_an_ensemble_trusts_the_system_that_is_right(pipeline, encoder, monkeypatch):
    folder = pipeline.run(small("fast", encoder), "train").folder
    dev, partner = load_split("dev", folder), load_scorer(folder / "data/model")

    def mixes(sign):
        def logits(reader, story):
            labels = {k: [dev.gold[key] for key in keys_of(story, k)] for k in ("event", "entity")}
            same = {k: np.array(found)[:, None] == np.array(found) for k, found in labels.items()}
            return {kind: sign * np.where(truth, 9.0, -9.0) for kind, truth in same.items()}

        monkeypatch.setattr(tuning, "reader_logits", logits)
        return tuning.tune_mixes(partner, None, dev, singletons=True).values()

    assert [mix.weight for mix in mixes(-1)] == [0, 0]
    logits_of = Reading.logits
    monkeypatch.setattr(Reading, "logits", lambda *arguments: -logits_of(*arguments))
    assert [mix.weight > 0.25 for mix in mixes(1)] == [True, True]
    assert Mix(0.25, 1)(np.array(4), np.array(-4)) == 3


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"scorer.kind": "lemma", "scorer.ensemble": True}, "scorer.ensemble needs"),
        ({"corpus.name": "openings", "article_reader.start": "accurate"}, "trained on the test"),
    ],
)
def test_settings_that_do_not_suit_the_reader(values, message):
    with pytest.raises(CrosscorefError, match=message):
        validate(nest(DEFAULTS | values), "")
