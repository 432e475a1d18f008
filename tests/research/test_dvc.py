"""The real DVC, in a repository of its own, on the sample corpus."""

import csv
import json
import os
import re
import shutil
import subprocess
from unittest import mock

import pytest
import yaml

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_text
from crosscoref.research.experiments.sweep import plan_experiments
from crosscoref.research.experiments.variants import OPEN, is_open, nest, parse_overrides

from helpers import BRIEF, PARAMS, ROOT, crosscoref, error_line, small, tool_environment

ENCODER = "tiny-encoder"


def run(repo, command):
    done = subprocess.run(
        command.split(), cwd=repo, env=tool_environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def stages_run(output):
    return {line.split("'")[1] for line in output.splitlines() if line.startswith("Running stage")}


@pytest.fixture(scope="module")
def hub(tmp_path_factory, encoder):
    """Knows the tiny encoder by name. As a folder it would be a user's file, and be watched."""
    folder, revision = tmp_path_factory.mktemp("hub"), "0" * 40
    shutil.copytree(encoder, folder / f"models--{ENCODER}/snapshots/{revision}")
    write_text(folder / f"models--{ENCODER}/refs/main", revision)
    with mock.patch.dict(os.environ, HF_HUB_CACHE=str(folder), HF_HUB_OFFLINE="1"):
        yield


@pytest.fixture(scope="module")
def repo(tmp_path_factory, hub):
    folder = tmp_path_factory.mktemp("repo")
    for name in ("src", "stages", "data/sample", "data/watch"):
        shutil.copytree(
            ROOT / name,
            folder / name,
            ignore=shutil.ignore_patterns("accurate", "fast", "__pycache__"),
        )
    (folder / ".dvc").mkdir()
    for name in (
        "dvc.yaml",
        "variants.yaml",
        "data/watch.yaml",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
        ".dvc/.gitignore",
    ):
        shutil.copy(ROOT / name, folder / name)
    values = small("fast", ENCODER, features__word="none", **BRIEF)
    params = {k: f"{OPEN}{v}" if is_open(PARAMS[k]) else v for k, v in values.items()}
    (folder / "params.yaml").write_text(yaml.safe_dump(nest(params)))
    # The installed source must not be what runs.
    with (folder / "src/crosscoref/research/experiments/own_files.py").open("a") as file:
        file.write("import sys\nif sys.argv[1:] == ['plan']: print('the copy of the source')\n")
    run(folder, "git init")
    assert "train" in stages_run(run(folder, "dvc repro"))
    run(folder, "git add --all")
    run(folder, "git -c user.name=test -c user.email=test@example.org commit -m sample")
    return folder


def test_a_second_repro_does_nothing(repo):
    assert not stages_run(run(repo, "dvc repro"))
    assert json.loads((repo / "metrics/scores.json").read_text())["test"]["entity"] > 50
    plots = run(repo, "dvc plots diff --json")
    for name in ("second-pass-loss", "f1/event", "precision-recall/entity", "missed link"):
        assert name in plots


def test_a_variant_from_plain_dvc(repo):
    flags = "-S variant=lemma -S roles.heads=content -S barhom.hidden=9"
    output = run(repo, f"dvc exp run --temp --name baseline {flags} plan")
    assert "roles.heads=content in params.yaml wins over the variant's root" in output
    assert re.findall(r"warning: (\S+) is set", output) == ["barhom.hidden"]
    assert "the copy of the source" in output
    [command] = re.findall(r"(?s)dvc exp show --md.*?\n\n", (ROOT / "Makefile").read_text())
    table = run(repo, re.sub(r"['\\]", "", command).replace("$$", "$"))
    assert re.search(r"baseline.*\d.*lemma", table) and max(map(len, table.splitlines())) < 160
    assert "test.event" in table and "no_singletons" not in table


def test_experiments(repo):
    output = run(repo, "dvc exp run -S threshold.start=0.9 cluster")
    assert "5 rounds, at [0.9, 0.8, 0.7, 0.6, 0.5]" in output
    assert stages_run(output) == {"plan", "cluster"}

    # That run's value is still in params.yaml, and must not leak. Going back uses the cache.
    output = run(repo, "crosscoref experiment default --export model")
    assert stages_run(output) <= {"plan", "publish"} and "5 rounds" not in output
    assert json.loads((repo / "model/model.json").read_text())["threshold"]["start"] == 0.5
    assert (repo / "model/model.json").stat().st_nlink == 1

    output = run(repo, "crosscoref experiment default --groups predicted,topics")
    assert "default is done already" in output and "train" not in stages_run(output)
    rows = list(csv.DictReader((repo / "metrics/results.csv").read_text().splitlines()))
    assert sorted(row["groups"] for row in rows) == ["predicted"] * 4 + ["topics"] * 4
    for row in rows:
        mean = sum(float(row[f"{metric}_f1"]) for metric in ("muc", "b_cubed", "ceaf_e")) / 3
        assert mean == pytest.approx(float(row["conll_f1"]), abs=0.02)
        assert row["precision"] == "float32" and "encoder" in row["encoders"]
    assert "test.event" in run(repo, "dvc metrics diff default default-topics --all")
    compared = json.loads(run(repo, "crosscoref compare default default --json"))["event"]
    assert compared["a"] == compared["b"] > 0 and compared["high"] is None  # too few topics

    (repo / "empty.tsv").write_text("document\tcluster\n")
    arguments = "experiment default -S groups.method=table -S groups.table=empty.tsv"
    failed = crosscoref(*arguments.split(), cwd=repo)
    assert failed.returncode == 1 and "empty.tsv: no row for the document" in failed.stderr


def test_dvc_notices_a_changed_file_of_the_users(repo):
    def stages_after(word):
        mentions = [{"start": 0, "end": 3, "kind": "entity"}]
        (repo / "mine.jsonl").write_text(json.dumps({"text": word, "mentions": mentions}))
        return stages_run(run(repo, "dvc repro parse"))

    params = yaml.safe_load((repo / "params.yaml").read_text())
    params["corpus"]["score_on"] = ["mine.jsonl"]
    (repo / "params.yaml").write_text(yaml.safe_dump(params))
    assert stages_after("Ann") == {"plan", "parse"}
    assert stages_after("Bob") == {"watch@files", "plan", "parse"}
    assert stages_after("Bob") == {"watch@files"}
    run(repo, "git restore params.yaml")
    run(repo, "dvc repro plan")
    assert "up to date" in run(repo, "dvc status plan")


def test_bad_settings_fail_at_once_with_the_choices(repo, monkeypatch):
    assert "choose from default, fast" in error_line(crosscoref("experiment", "orignal", cwd=repo))
    monkeypatch.chdir(repo)
    for assignment, message in {
        "threshold.begin=1": "unknown key threshold.begin; choose from start, stop",
        "reduce.method=svd": "'none', 'pca' or 'autoencoder', not 'svd'",
        "threshold.start=0.1 threshold.stop=0.2": "must not be below",
    }.items():
        with pytest.raises(CrosscorefError, match=message):
            plan_experiments(["default"], parse_overrides(assignment.split()))


def test_stand_ins_are_chosen_by_a_flag_and_recorded(repo, monkeypatch):
    monkeypatch.chdir(repo)
    [plain] = plan_experiments(["original"], {})
    first, second = plan_experiments(
        ["original"], parse_overrides(["barhom.learning_rate=1e-4"]), seeds=2, use_stand_ins=True
    )
    assert (plain.values["features.word"], plain.columns["stand_ins"]) == ("glove", "")
    assert first.columns["stand_ins"] == "spacy for glove; FacebookAI/roberta-large for elmo"
    assert plain.name == "original" and first.name.startswith("original-stand-ins-")
    assert (second.name, second.values["barhom.learning_rate"]) == (f"{first.name}-seed2", 0.0001)
    with pytest.raises(CrosscorefError, match="expected key=value"):
        parse_overrides(["seed"])
