"""`python stages/run.py NAME` calls `main` of stages/NAME.py with that stage's plan."""

import atexit
import ctypes
import gc
import logging
import os
import sys
from importlib import import_module
from pathlib import Path


def run(name: str) -> None:
    # A queued or temporary experiment must run its own copy of the source, not the installed one.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))
    from crosscoref.environment import collecting_seldom
    from crosscoref.errors import CrosscorefError
    from crosscoref.files import read_json
    from crosscoref.research.experiments.own_files import with_files_located
    from crosscoref.research.experiments.plan import typed

    logging.basicConfig(format="%(message)s")
    logging.getLogger("crosscoref").setLevel(logging.INFO)
    atexit.register(gc.freeze)  # or the collector would walk every object once more
    try:
        with collecting_seldom():
            if name in ("watch", "plan", "publish"):
                import_module(name).main()
                return
            plan = with_files_located(read_json(Path(f"data/plan/{name}.json")))
            # The library reads its precision from here, and would else let the hardware choose.
            os.environ["CROSSCOREF_PRECISION"] = plan.get("precision", "float32")
            import_module(name).main(typed(plan))
    except CrosscorefError as error:
        sys.exit(f"error: {error}")


# glibc hands big blocks back to the kernel, and faulting them in again can double a step.
if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
    trim_threshold, mmap_threshold = -1, -3
    mallopt(trim_threshold, 2**28)
    mallopt(mmap_threshold, 2**25)
run(sys.argv[1])
