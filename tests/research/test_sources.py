"""Which source files and data each stage depends on."""

from functools import cache

import pytest

from crosscoref.files import write_text
from crosscoref.research.experiments.sources import Sources

from helpers import ROOT, STAGES

ENCODING = [name for name in STAGES if name == "syntax" or name.startswith("embed")]


@cache
def sources(kind):
    return Sources(ROOT, kind)


def depending_on(file, kind="similarity"):
    stages = STAGES.keys() - {"plan", "publish"}
    path = ROOT / "src/crosscoref" / file
    assert path.is_file()
    return {stage for stage in stages if path in sources(kind).files(stage)}


def test_every_way_of_importing_is_followed(tmp_path):
    files = {
        "stages/job.py": "import helper\ndef main():\n    from crosscoref.a import one",
        "stages/helper.py": "import numpy, crosscoref.a.two, crosscoref.files",
        "src/crosscoref/a/one.py": "from . import three\nfrom ..b.four import thing",
        "src/crosscoref/a/two.py": "import crosscoref.a.one",
        "src/crosscoref/a/three.py": "",
        "src/crosscoref/b/four.py": "print(__file__)",
        "src/crosscoref/b/words.txt": "",
    }
    unused = "src/crosscoref/files.py", "src/crosscoref/a/five.py", "src/crosscoref/c/words.txt"
    for name in (*files, *unused):
        write_text(tmp_path / name, files.get(name, ""))
    changed = []
    for name in (*files, *unused):
        before = Sources(tmp_path, "lemma").digest("job")
        write_text(tmp_path / name, files.get(name, "") + "\n# edited")
        changed += [name] * (Sources(tmp_path, "lemma").digest("job") != before)
    assert changed == list(files)


@pytest.mark.parametrize("stage", ENCODING)
def test_editing_a_scorer_or_a_trainer_does_not_encode_again(stage):
    for path in sources("similarity").files(stage):
        assert not {"systems", "training", "models", "labels"} & {*path.relative_to(ROOT).parts}
        assert path.name not in ("network.py", "scorer.py")


def test_editing_the_readers_network_trains_no_other_scorer_again():
    changed = depending_on("reading/network.py", "reader")
    assert "train_reader" in changed and not changed & {"detect", "train"}


def test_code_and_data_that_are_loaded_by_name_count():
    module = "research/systems/network/modules/perceptron.py"
    assert {"train", "cluster"} <= depending_on(module, "network") and not depending_on(module)
    assert "cluster" in depending_on("research/systems/story_reader/network.py", "reader")
    assert "cluster" in depending_on("research/systems/rules/chain/model.py", "chain")
    assert "lexicon" in depending_on("lexicon/lists.toml")
    assert "group" in depending_on("research/corpora/labels/piles.tsv")
    assert "group" in depending_on("models/furniture/furniture.safetensors")


def test_training_reads_neither_the_labels_of_test_nor_its_groups():
    def reading(file):
        return {name for name, stage in STAGES.items() if file in stage["deps"]}

    assert reading("data/corpus/gold.test.parquet") == {"group", "score"}
    assert reading("data/groups.parquet") == {"cluster", "errors", "thresholds"}
