"""Builds and times the collections of `collection.py growth`, each step in a process of its own.

It uses only the public interface, so that it runs on an earlier release too.
"""

import json
import shutil
import sys
import time
from pathlib import Path

from crosscoref import Collection

BATCH, REPEATS = 500, 3


def build(model: str, folder: Path, *sizes: int) -> None:
    articles, news = (
        json.loads((folder / "old.json").read_text()),
        Collection(folder / "n.db", model),
    )
    ends = sorted({*sizes, *range(BATCH, max(sizes), BATCH)})
    for start, end in zip([0, *ends], ends, strict=False):
        news.add(articles[start:end], progress=False)
        if end in sizes:
            shutil.copy(news.path, folder / f"{end}.db")


def add(model: str, folder: Path, size: int) -> None:
    """Prints each call's seconds, by the clock and the processor. The first loads the model."""
    articles, times = json.loads((folder / "fresh.json").read_text()), []
    news = Collection(folder / "timed.db", model)
    for batch in [articles[:1], *[articles] * REPEATS]:
        shutil.copy(folder / f"{size}.db", news.path)
        wall, cpu = time.perf_counter(), time.process_time()
        news.add(batch, progress=False)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    # The peak of `getrusage` would be the parent's, from before this program began.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(json.dumps([times[1:], round(int(peak) * 1024 / 1e9, 2)]))


if __name__ == "__main__":
    step, model, folder, *sizes = sys.argv[1:]
    {"build": build, "add": add}[step](model, Path(folder), *map(int, sizes))
