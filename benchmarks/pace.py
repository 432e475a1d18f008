"""Times `crosscoref resolve` on a pile of real articles, beside another version's source.

python benchmarks/pace.py PILE.jsonl [--before OTHER/src] [--models fast] [--workers 1 2]
"""

import argparse
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import psutil

from crosscoref.files import read_text

from common import MODELS, save


def measured(arguments: list[object], environment: dict[str, str]) -> dict[str, float]:
    """The whole command, from a cold start. Memory is that of its largest process."""
    command = [sys.executable, "-m", "crosscoref", "resolve", *map(str, arguments)]
    started = time.perf_counter()
    first = psutil.Popen(command, stdout=DEVNULL, env=os.environ | environment)
    processor_seconds, peak = {}, 0
    while first.poll() is None:
        with suppress(psutil.Error):
            for process in (first, *first.children(recursive=True)):
                processor_seconds[process.pid] = sum(process.cpu_times()[:2])
                peak = max(peak, process.memory_info().rss)
        time.sleep(0.25)
    assert first.returncode == 0
    return {
        "seconds": round(time.perf_counter() - started),
        "cpu_seconds": round(sum(processor_seconds.values())),
        "peak_gb": round(peak / 1e9, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("pile", type=Path)
    parser.add_argument("--before", help="the src folder of the version to compare with")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--workers", nargs="*", type=int, default=[1, 2])
    parser.add_argument("--outputs", type=Path, default=Path("data/pace"))
    options = parser.parse_args()
    texts = [json.loads(line)["text"] for line in read_text(options.pile).split("\n") if line]
    save("pace", {"articles": len(texts), "words": sum(len(text.split()) for text in texts)})
    for model in options.models:
        runs = [(model, workers, {}) for workers in options.workers]
        if options.before:
            runs.append((f"{model} before", 1, {"PYTHONPATH": options.before}))
        for name, workers, environment in runs:
            output = options.outputs / f"{name} {workers}.jsonl"
            output.unlink(missing_ok=True)
            arguments = [options.pile, "--model", model, "-o", output]
            # With one thread, every version works in its own process unless it is told otherwise.
            arguments += ["--workers", workers] if workers > 1 else []
            one_thread_each = environment | {"OMP_NUM_THREADS": "1"}
            save("pace", {f"{name}, {workers}": measured(arguments, one_thread_each)})


if __name__ == "__main__":
    main()
