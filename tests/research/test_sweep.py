"""What `crosscoref experiment` reads, names and records. DVC runs only the first stages here."""

import json
import shutil

import pytest
import yaml

from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.experiments import compare, repository, results, sweep
from crosscoref.research.experiments.repository import git

from helpers import ROOT, SAMPLE

AUTHOR = "-c", "user.name=test", "-c", "user.email=test@example.org"


def commit():
    git("add", "--all")
    git(*AUTHOR, "commit", "--allow-empty", "-m", "change")


@pytest.fixture
def clone(tmp_path, monkeypatch):
    folder, skipped = tmp_path / "clone", shutil.ignore_patterns("models", "labels", "__pycache__")
    for name in ("src", "stages", "data/sample", "data/watch"):
        shutil.copytree(ROOT / name, folder / name, ignore=skipped)
    (folder / ".dvc").mkdir()
    settings = "dvc.yaml", "params.yaml", "variants.yaml", "data/watch.yaml", ".dvc/config"
    for name in (*settings, ".gitignore", ".dvcignore", ".dvc/.gitignore"):
        shutil.copy(ROOT / name, folder / name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    git("init")
    commit()
    return folder


def edit_params(clone, change):
    params = yaml.safe_load((clone / "params.yaml").read_text())
    change(params)
    (clone / "params.yaml").write_text(yaml.safe_dump(params))


def write_corpus(path, documents):
    records = (
        {"id": d.id, "text": d.text, "split": d.split, "group": d.group}
        | {"mentions": [vars(m) for m in d.mentions]}
        for d in documents
    )
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, records)))


def test_an_experiment_reads_files_that_git_does_not_have_and_replaces_its_namesake(clone):
    splits = {name: [d for d in SAMPLE if d.split == name] for name in ("train", "dev", "test")}
    write_corpus(clone / "mine/train.jsonl", splits["train"])
    commit()
    write_corpus(clone / "mine/dev.jsonl", splits["dev"])
    write_corpus(clone / "mine/test.jsonl", splits["test"][:3])
    write_corpus(clone.parent / "outside.jsonl", splits["test"][3:5])
    (clone / "src/crosscoref/uncommitted.py").touch()
    with (clone / "stages/parse.py").open("a") as file:
        file.write("import crosscoref.uncommitted\n")
    overrides = {"corpus.name": "custom", "corpus.path": "mine"}
    [run] = sweep.plan_experiments(["lemma"], overrides | {"corpus.score_on": ["../outside.jsonl"]})
    assert repository.run_experiment("mine", "first", [*sweep.parameter_flags(run), "parse"])
    first = repository.experiments()["mine"]
    assert repository.dvc("get", ".", "data/corpus/documents.parquet", "--rev", first, "-o", "../d")
    found = [document.split for document in read_corpus(clone.parent / "d")]
    assert [found.count(name) for name in ("dev", "test", "../outside.jsonl")] == [
        len(splits["dev"]), 3, 2,
    ]  # fmt: skip

    commit()
    assert repository.run_experiment("mine", "second", [*sweep.parameter_flags(run), "plan"])
    [ref] = git("for-each-ref", "--format=%(refname)", "refs/exps/??/**").split()
    assert ref.endswith(f"{git('rev-parse', 'HEAD').strip()[2:]}/mine")
    assert repository.inputs_of(repository.experiments()["mine"]) == "second"


@pytest.fixture
def run_lemma(clone, monkeypatch):
    """With DVC replaced by a commit that names the inputs. Gives the table, and what has run."""
    ran = []

    def run_experiment(name, inputs, flags):
        ran.append(name)
        date = f"2020-01-01T00:00:{len(ran):02}"
        monkeypatch.setenv("GIT_COMMITTER_DATE", date)
        made = git(*AUTHOR, "commit-tree", "HEAD^{tree}", "-m", f"Experiment with inputs {inputs}")
        git("update-ref", f"refs/exps/00/00/{name}", made.strip())
        return True

    def run(overrides=None, **options):
        planned = sweep.plan_experiments(["lemma"], overrides or {}, **options)
        list(sweep.run_experiments(planned, clone / "results.csv"))
        return results.read_results(clone / "results.csv"), ran

    monkeypatch.setattr(repository, "run_experiment", run_experiment)
    monkeypatch.setattr(results, "rows_of", lambda commit, run: [run | {"split": "test"}])
    shutil.copy(ROOT / "metrics/results.csv", clone / "results.csv")
    return run


@pytest.mark.parametrize(
    "change",
    [
        lambda params: params["corpus"].update(name="sample"),
        lambda params: params["groups"].update(similarity=0.3),
        lambda params: params.update(precision="bfloat16"),
    ],
)
def test_a_committed_parameter_overwrites_no_row(clone, run_lemma, change):
    shipped = results.read_results(clone / "results.csv")
    before, _ = run_lemma()
    edit_params(clone, change)
    commit()
    after, _ = run_lemma()
    assert len(after) == len(shipped) + 2 and all(row in after for row in shipped + before)
    # The experiment named `lemma` is now the changed one, so going back must run it again.
    git("checkout", "HEAD~", "params.yaml")
    commit()
    again, ran = run_lemma()
    assert len(again) == len(after) and ran == ["lemma"] * 3
    assert run_lemma()[1] == ["lemma"] * 3


def test_a_row_names_its_corpus_and_precision(run_lemma):
    rows, ran = run_lemma({"precision": "int8", "corpus.name": "sample", "corpus.also": ["gum"]})
    [row] = [row for row in rows if "sample" in row["corpus"]]
    assert (row["corpus"], row["precision"]) == ("sample+gum", "int8")
    assert ran[0].startswith("lemma-int8-")


def test_new_code_replaces_its_rows_and_is_not_averaged_with_old_seeds(clone, run_lemma, caplog):
    before, _ = run_lemma(seeds=2)
    assert len(compare._seeds_of("lemma")) == 2
    with (clone / "src/crosscoref/research/systems/lemma/model.py").open("a") as file:
        file.write("# changed\n")
    after, ran = run_lemma()
    assert len(after) == len(before) and ran == ["lemma", "lemma-seed2", "lemma"]
    assert compare._seeds_of("lemma") == [repository.experiments()["lemma"]]
    assert "lemma-seed2 is left out" in caplog.text


def test_an_uncommitted_section_asks_for_a_commit(clone):
    edit_params(clone, lambda params: params.update(my_idea={"size": 3}))
    with pytest.raises(CrosscorefError, match=r"my_idea\.size was added.*commit params\.yaml"):
        sweep.plan_experiments(["lemma"], {})
