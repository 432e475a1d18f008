"""Time and peak memory of the commands on a dated pile of real news, in JSON Lines.

python benchmarks/wire.py PILE.jsonl [whole|daily]...
"""

import json
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import psutil

from common import save


def measured(*arguments: object) -> dict[str, float]:
    """Of a command, and of its first process alone. Memory counts shared pages once."""
    command = [sys.executable, "-m", "crosscoref", *map(str, arguments), "--model", "fast"]
    started, first = time.perf_counter(), psutil.Popen(command, stdout=DEVNULL)
    cpu, peak, own_peak = {}, 0, 0
    while first.poll() is None:
        with suppress(psutil.Error):
            processes = [first, *first.children(recursive=True)]
            cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
            memory = [process.memory_full_info().pss for process in processes]
            peak, own_peak = max(peak, sum(memory)), max(own_peak, memory[0])
        time.sleep(0.5)
    assert first.returncode == 0
    return {
        "seconds": round(time.perf_counter() - started),
        "cpu_seconds": round(sum(cpu.values())),
        "peak_gb": round(peak / 1e9, 1),
        "first_cpu_seconds": round(cpu[first.pid]),
        "first_peak_gb": round(own_peak / 1e9, 1),
    }


def written(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(lines), encoding="utf-8")
    return path


def whole(lines: list[str], folder: Path) -> dict:
    pile = written(folder / "pile.jsonl", lines)
    return {"documents": len(lines)} | measured("resolve", pile, "-o", folder / "whole.jsonl")


def daily(lines: list[str], folder: Path) -> list[dict]:
    days = defaultdict(list)
    for line in lines:
        days[json.loads(line)["date"][:10]].append(line)
    return [
        {"documents": len(own)} | measured("add", folder / "news.db", written(folder / name, own))
        for day, own in sorted(days.items())
        for name in [f"{day}.jsonl"]
    ]


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as file, TemporaryDirectory() as scratch:
        pile = list(file)
        for part in (whole, daily):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                save("wire", {part.__name__: part(pile, Path(scratch))})
