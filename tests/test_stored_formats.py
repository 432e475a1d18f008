"""Files that a release wrote, from the sample corpus and the examples. Never write them again."""

import json
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

from crosscoref import Resolver, Result
from crosscoref.research.experiments.compare import compare
from crosscoref.research.systems.detector.store import read_mentions
from crosscoref.research.systems.loading import load_scorer
from crosscoref.research.systems.similarity import model as similarity

from helpers import partition

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("model", [1, 2, 3, 4])
def test_an_output_opens_whole(tmp_path, model):
    stored = Result.load(FIXTURES / f"output-{model}.jsonl")
    assert any(event.participants and len(event.documents) > 1 for event in stored.events)
    stored.save(tmp_path / "again.jsonl")
    before, after = (
        [json.loads(line) for line in path.read_text().splitlines()]
        for path in (FIXTURES / f"output-{model}.jsonl", tmp_path / "again.jsonl")
    )
    assert before == after


@pytest.mark.parametrize("model", [1, 3])
def test_an_exported_model_gives_the_same_clusters(model):
    stored = Result.load(FIXTURES / f"output-{model}.jsonl").documents
    again = Resolver.load(FIXTURES / f"model-{model}").resolve(
        {"id": d.id, "text": d.text} for d in stored
    )
    assert partition(again.documents) == partition(stored)
    same = {}  # a stored cluster's id in the new output
    for old, new in zip(stored, again.documents, strict=True):
        assert old.group == new.group
        same |= {a.cluster: b.cluster for a, b in zip(old.mentions, new.mentions, strict=True)}
    for old, new in zip(stored, again.documents, strict=True):
        for a, b in zip(old.mentions, new.mentions, strict=True):
            assert a.score == pytest.approx(b.score, abs=0.005)
            roles = {role: same[filler] for role, filler in a.extra.get("roles", {}).items()}
            assert roles == b.extra.get("roles", {})


@pytest.mark.parametrize("model", [2, 4])
def test_a_model_gives_nearly_the_same_links(model):
    """Format 2 has no word lists of its own, and the reader's last digits vary by processor."""

    def links(result):
        clusters = (sorted(m[:3] for m in c.mentions) for c in result.events + result.entities)
        return {pair for mentions in clusters for pair in combinations(mentions, 2)}

    stored = Result.load(FIXTURES / f"output-{model}.jsonl")
    texts = [{"id": d.id, "text": d.text} for d in stored.documents]
    again = Resolver.load(FIXTURES / f"model-{model}").resolve(texts)
    assert len(links(stored) & links(again)) > 0.85 * len(links(stored) | links(again))


def test_an_output_keeps_its_developments():
    result = Result.load(FIXTURES / "output-3.jsonl")
    stored = {entry["id"] for d in result.documents for entry in d.extra["developments"]}
    assert {development.id for development in result.developments(top=99)} == stored


def test_a_model_computes_only_the_features_that_it_lists(monkeypatch):
    monkeypatch.setitem(similarity.FIRST, "words/new", lambda pairs: pairs.same("lemma"))
    monkeypatch.setitem(similarity.KNOWN, "first", list(similarity.FIRST))
    test_an_exported_model_gives_the_same_clusters(1)


def test_a_program_written_for_the_first_release_runs(tmp_path):
    program = FIXTURES / "release-1/program.py"
    subprocess.run([sys.executable, program, FIXTURES / "model-1", tmp_path], check=True)


@pytest.mark.parametrize("kind", ["barhom", "cattan", "linear", "lemma"])
def test_a_pipeline_model_opens_whole(kind, tmp_path):
    load_scorer(FIXTURES / "pipeline-1" / kind).save(tmp_path)
    for path in (FIXTURES / "pipeline-1" / kind).iterdir():
        saved = (tmp_path / path.name).read_bytes()
        assert (
            saved.replace(b',\n    "paraphrases": false', b"") == path.read_bytes()
        )  # added since


def test_a_story_reader_opens_whole(encoder, tmp_path, monkeypatch):
    stored = shutil.copytree(FIXTURES / "pipeline-1/reader", tmp_path / "stored")
    shutil.copytree(FIXTURES / "model-1", stored / "similarity")
    shutil.copytree(encoder, tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)
    load_scorer(stored).save(tmp_path)
    for name in ("scorer.json", "scorer.safetensors"):
        assert (tmp_path / name).read_bytes() == (stored / name).read_bytes()


def test_pipeline_outputs_open():
    folder = FIXTURES / "pipeline-1"
    mentions = [m for found in read_mentions(folder / "clusters.parquet").values() for m in found]
    assert {m.kind for m in mentions} == {"event", "entity"} and all(m.cluster for m in mentions)
    expected = json.loads((folder / "scores.json").read_text())["test"]["event"]
    found = compare(str(folder), str(folder), "test", None, singletons=True)["event"]
    assert found.a == pytest.approx(expected, abs=0.01)
