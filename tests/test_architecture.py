import subprocess
import sys

import pytest
from imports import PACKAGE, ROOT, closure, imported_files, imported_modules

from helpers import STAGES

# These move bytes and report faults. They shape no result, so editing them reruns nothing.
PLUMBING = {PACKAGE / name for name in ("errors.py", "environment.py", "files.py", "download.py")}
SOURCES = sorted(PACKAGE.rglob("*.py"))


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_all_the_source_that_it_imports(name):
    listed = [ROOT / dependency for dependency in STAGES[name]["deps"]]
    used = set(closure(ROOT / STAGES[name]["cmd"].split()[2])) - PLUMBING
    assert not [file for file in used if not any(map(file.is_relative_to, listed))]


def test_encoding_does_not_depend_on_scorers_and_training_not_on_test_or_groups():
    for name in ("syntax", "embed_word", "embed_context", "embed_sentence", "embed_document"):
        assert not [dep for dep in STAGES[name]["deps"] if "scorers" in dep or "training" in dep]
    assert {
        name for name, stage in STAGES.items() if "data/corpus/gold.test.parquet" in stage["deps"]
    } == {"group", "score"}
    assert "data/groups.parquet" not in STAGES["train"]["deps"]


def test_imports_point_one_way():
    for path in SOURCES:
        assert not any(path in closure(other) for other in imported_files(path) if other != path)
        assert not [module for module in imported_modules(path) if module.split(".")[0] == "dvc"]


def test_help_loads_no_heavy_library():
    code = "import sys, crosscoref.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "torch", "spacy", "pyarrow", "pydantic"} & set(loaded)
