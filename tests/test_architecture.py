import subprocess
import sys


def test_help_loads_no_heavy_library():
    code = "import sys, crosscoref.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"crosscoref.research", "numpy", "torch", "spacy", "pyarrow", "pydantic"} & set(
        loaded
    )
