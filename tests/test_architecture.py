import subprocess
import sys

import pytest
from imports import PACKAGE, ROOT, closure, plumbing

from helpers import STAGES


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_all_the_source_that_it_imports(name):
    listed = [ROOT / dependency for dependency in STAGES[name]["deps"]]
    used = [file for file in closure(ROOT / f"stages/{name}.py") if not plumbing(file)]
    assert not [file for file in used if not any(map(file.is_relative_to, listed))]
    assert all(path.exists() for path in listed if path.is_relative_to(PACKAGE))


def test_encoding_does_not_depend_on_scorers_and_training_not_on_test_or_groups():
    for name in ("syntax", "embed_word", "embed_context", "embed_sentence", "embed_document"):
        assert not [dep for dep in STAGES[name]["deps"] if "systems" in dep or "training" in dep]
    assert {
        name for name, stage in STAGES.items() if "data/corpus/gold.test.parquet" in stage["deps"]
    } == {"group", "score"}
    assert "data/groups.parquet" not in STAGES["train"]["deps"]


def test_help_loads_no_heavy_library():
    code = "import sys, crosscoref.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "torch", "spacy", "pyarrow", "pydantic"} & set(loaded)
