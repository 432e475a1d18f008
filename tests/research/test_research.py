"""A researcher's tools, on the sample corpus: the quick loop, their own scorers, and `compare`."""

import random
import re
import shutil
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from crosscoref.answers.conll import conll_lines
from crosscoref.cli import app
from crosscoref.errors import CrosscorefError
from crosscoref.research.evaluation import paper
from crosscoref.research.experiments import timing
from crosscoref.research.experiments.compare import compare, read_runs
from crosscoref.research.experiments.notebook import cluster_split, load_split, score_clustering
from crosscoref.research.features.article import mentions_of
from crosscoref.research.features.windows import Encoding
from crosscoref.research.systems.lemma.model import LemmaScorer
from crosscoref.research.systems.network.model import mention_vectors, network_class
from crosscoref.research.systems.network.settings import NetworkSettings
from crosscoref.research.systems.network.trainer import train_network
from crosscoref.research.tables import read_about
from crosscoref.research.training import epochs
from crosscoref.research.training.epochs import Run

from helpers import Pipeline, small

LEMMA = small("lemma", "none", features__word="spacy")
NETWORK = {
    "module": "perceptron",
    "hidden": 16,
    "batch_size": 64,
    "learning_rate": 0.01,
    "epochs": 3,
    "patience": 3,
    "negatives": 0.5,
}


@pytest.fixture(scope="module")
def own_pipeline(tmp_path_factory):
    return Pipeline(tmp_path_factory.mktemp("research"))


@pytest.fixture
def lemma(own_pipeline):
    return own_pipeline.run(LEMMA)


@pytest.fixture(scope="module")
def splits(own_pipeline):
    folder = own_pipeline.run(LEMMA).folder
    return load_split("train", folder), load_split("dev", folder)


def test_the_quick_loop_gives_the_pipelines_scores(lemma, splits):
    train, dev = splits
    by_lemma = {
        article.key(span): (number, span.lemma)
        for number, group in enumerate(dev.groups)
        for article, span in mentions_of(group)
    }
    for kind, reported in lemma.json("metrics/report.json")["dev"].items():
        expected = reported["cross_document"]
        assert score_clustering(dev, by_lemma)[kind] == expected["with_singletons"]
        found = score_clustering(dev, cluster_split(dev, LemmaScorer()), singletons=False)
        assert found[kind] == expected["without_singletons"]
        assert score_clustering(train, train.gold)[kind]["conll_f1"] == 100
    with pytest.raises(CrosscorefError, match="of another split"):
        score_clustering(train, by_lemma)
    with pytest.raises(CrosscorefError, match="no split 'val'; choose from train, dev, test"):
        load_split("val", lemma.folder)
    with pytest.raises(CrosscorefError, match="run `dvc repro group reduce`"):
        load_split("dev", lemma.folder / "data")


def test_a_network_scores_the_same_in_the_pipeline_and_in_a_notebook(own_pipeline, splits):
    train, dev = splits
    values = {f"network.{key}": value for key, value in NETWORK.items()}
    pipeline = own_pipeline.run(LEMMA | values | {"scorer.kind": "network"})
    scorer = train_network(
        network_class("perceptron"), train, dev, NetworkSettings(**NETWORK), Run(1)
    )
    found = score_clustering(dev, cluster_split(dev, scorer))
    for kind in ("event", "entity"):
        f1 = found[kind]["conll_f1"]
        assert pipeline.json("metrics/scores.json")["dev"][kind] == round(f1, 2)
        for trivial in ({key: key for key in dev.gold}, dict.fromkeys(dev.gold, 0)):
            assert f1 > score_clustering(dev, trivial)[kind]["conll_f1"] + 5
        curve = pipeline.folder / f"metrics/curves/network-{kind}-dev.csv"
        assert len(curve.read_text().split()) == 1 + NETWORK["epochs"]


def test_a_stopped_network_resumes_to_the_same_weights(splits, tmp_path, monkeypatch):
    def weights(run):
        scorer = train_network(
            network_class("perceptron"), *splits, NetworkSettings(**NETWORK), run
        )
        return torch.cat([value.ravel() for value in scorer.state_dict().values()])

    def save_and_stop(*arguments, save=epochs._save):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(epochs, "_save", save_and_stop)
        weights(Run(1, tmp_path))
    assert list(tmp_path.iterdir())
    expected = weights(Run(1))
    assert weights(Run(1, tmp_path)).equal(expected) and not weights(Run(2)).equal(expected)


def test_a_network_may_bring_its_own_vectors_and_is_told_its_mistakes(splits):
    gold = splits[0].gold | splits[1].gold
    numbers = {cluster: number for number, cluster in enumerate(set(gold.values()))}

    class Oracle(torch.nn.Module):
        def __init__(self, dim, hidden):
            super().__init__()
            self.scale = torch.nn.Parameter(torch.tensor(9.0))

        @staticmethod
        def mention_vectors(story, kind):
            return [
                [numbers[gold[article.key(span)]]] for article, span in mentions_of(story, kind)
            ]

        def forward(self, left, right):
            return self.scale * ((left == right).all(1).float() - 0.5)

    class Column(Oracle):
        def forward(self, left, right):
            return super().forward(left, right)[:, None]

    train_network(Oracle, *splits, NetworkSettings(**NETWORK), run := Run(1))
    assert run.summary == {"held_out_dev_entity": 100, "held_out_dev_event": 100}
    with pytest.raises(CrosscorefError, match=r"one logit a pair, of shape \[64\], not \[64, 1\]"):
        train_network(Column, *splits, NetworkSettings(**NETWORK), Run(1))
    with pytest.raises(CrosscorefError, match=r"no 'os\.path'; choose from .*perceptron"):
        network_class("os.path")


def test_mention_vectors_hold_the_head_and_the_whole_span(splits):
    article = splits[0].articles[0]
    tokens = np.arange(len(article.parsed))
    layers = np.stack([tokens - 1, tokens + 1], 1)[..., None].astype(np.float16)  # mean: the token
    story = [replace(article, words={}, encodings=(Encoding(tokens, layers),))]
    story.append(replace(story[0], spans=[]))
    expected = [[s.head, (s.first + s.stop - 1) / 2] for _, s in mentions_of(story, "entity")]
    assert mention_vectors(story, "entity") == pytest.approx(np.array(expected))


def test_a_scorer_that_fits_itself_is_seeded_and_gets_no_curve(lemma, monkeypatch):
    drawn = []

    def fit(*arguments):
        drawn.append((torch.rand(1).item(), np.random.rand(), random.random()))
        return LemmaScorer()

    monkeypatch.setattr(LemmaScorer, "fit", fit)
    lemma.stage("train")
    lemma.stage("train")
    assert drawn[0] == drawn[1]
    assert (lemma.folder / "metrics/curves/no-loss.csv").read_text() == "epoch,loss\n"


def test_the_parameter_chooses_the_precision_and_the_environment_does_not(
    own_pipeline, encoder, monkeypatch
):
    def stored(precision):
        values = LEMMA | {"features.context": encoder, "precision": precision}
        folder = own_pipeline.run(values, "embed_context").folder
        return read_about(folder / "data/features/context.parquet")["precision"]

    monkeypatch.setenv("CROSSCOREF_PRECISION", "int8")
    assert [stored("float32"), stored("bfloat16")] == ["float32", "bfloat16"]
    monkeypatch.setattr("crosscoref.hardware.prefers_int8", lambda device: False)  # as on a GPU
    with pytest.raises(SystemExit, match=r"precision=int8: .* would run in float32"):
        stored("int8")


def test_training_time_is_kept_but_changes_no_output(lemma, monkeypatch):
    before = lemma.json("data/reports/train.json")
    monkeypatch.setattr("time.monotonic", count(step=1000).__next__)
    lemma.stage("train")
    monkeypatch.undo()
    assert lemma.json("data/reports/train.json") == before
    assert timing.training_seconds([before]) is None  # as in another clone
    monkeypatch.chdir(lemma.folder)
    assert timing.training_seconds([before, {}]) >= 1000


def test_export_refuses_what_resolve_would(lemma, monkeypatch):
    plan = lemma.folder / "data/plan/export.json"
    plan.write_text(re.sub(r'(?s)"needs": \[.*?\]', '"needs": []', plan.read_text()))

    def reason():
        lemma.stage("export")
        [notice] = (lemma.folder / "data/export").iterdir()
        return notice.read_text()

    assert "the method `join`, which lemma lacks" in reason()
    monkeypatch.setattr("crosscoref.research.systems.base.Joiner", object)
    about = {"encoder": {"name": "e", "revision": None, "layers": [1]}, "window": 0}
    monkeypatch.setattr("export.read_about", lambda path: about)
    assert "data/export/scorer.safetensors: missing" in reason()


def test_compare_reads_the_conll_files_themselves(lemma, tmp_path):
    output = lemma.folder / "data/output"
    swapped = shutil.copytree(output, tmp_path / "swapped")
    shutil.copy(swapped / "test.event.key.conll", swapped / "test.event.response.conll")
    found = compare(str(output), str(swapped), "test", None, singletons=True)
    assert found["event"].a < found["event"].b == 100 and found["entity"].a == found["entity"].b
    files = [str(folder / "test.event.response.conll") for folder in (output, swapped)]
    assert compare(*files, "test", None, singletons=True) == {"event": found["event"]}
    stored, rescored = (read_runs(str(f), "test", None) for f in (lemma.folder / "metrics", output))
    assert stored == rescored


def write_conll(path, wrong_topics):
    """Eight topics of two documents. Each has the chains {a1, a2, b1} and {b2}, unless it is
    among the first `wrong_topics`, where all four mentions are joined."""
    lines = ["#begin document (all); part 000\n"]
    for topic in range(8):
        last = topic if topic < wrong_topics else 100 + topic
        for name, second in (("a", topic), ("b", last)):
            words = [(0, "one"), (0, "two")]
            lines += conll_lines(f"{name}{topic}", words, {(0, 0): topic, (1, 1): second})
    path.write_text("".join(lines) + "#end document\n")
    return path.name


def test_a_papers_table_from_bare_conll_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key, joined = write_conll(tmp_path / "key.conll", 0), write_conll(tmp_path / "a_1.conll", 8)
    lucky = write_conll(tmp_path / "b.conll", 7)

    def table(*options):
        done = CliRunner().invoke(app, ["compare", joined, key, lucky, "--key", key, *options])
        assert done.exit_code == 0, done.exception
        return done.stdout

    caption, _, header, _, *rows = table().splitlines()
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]
    assert "over 8 topics" in caption and header.count("|") == len(rows[0]) + 1
    # Worked by hand. MUC: 2/2, 2/3. B³: 1, 10/16. CEAF-e: (6/7)/2, 6/7. LEA: 3/4, 3/6.
    figures = "100.0 66.7 80.0 100.0 62.5 76.9 42.9 85.7 57.1 75.0 50.0 60.0 71.4"
    assert rows[0] == [r"a\_1.conll", "1", *figures.split(), "", "", ""]
    assert rows[1][-4:] == ["100.0", "+28.6", "+28.6 to +28.6", "<0.001"]
    # A sample misses the one better topic with a chance of (7/8)^8.
    assert float(rows[2][-1]) == pytest.approx(2 * (7 / 8) ** 8, abs=0.03)
    latex = table("--table", "latex")
    assert rf"a\_1.conll & 1 & {figures.replace(' ', ' & ')} &" in latex and latex.isascii()
    assert r"$+$28.6 & $+$28.6 to $+$28.6 & $<$0.001 \\" in latex
    with pytest.raises(CrosscorefError, match="needs --key, a CoNLL file"):
        compare(joined, lucky, "test", None, singletons=True)

    seeds = [read_runs(name, "test", tmp_path / key)[0] for name in (joined, key)]
    monkeypatch.setattr(paper, "read_runs", lambda *arguments: seeds)
    averaged = paper.paper_tables(["mine"], "test", None, singletons=True, style="markdown")
    assert "| mine | 2 | 100.0 | 83.3 | 90.0 ± 14.1 |" in averaged
