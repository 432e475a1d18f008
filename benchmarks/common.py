"""What the benchmarks share: ECB+'s test articles, a synthetic corpus, and how results are kept."""

import os
import platform
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch

from crosscoref import hardware
from crosscoref.files import read_json, write_json
from crosscoref.research.corpora.ecbplus import read_ecbplus
from crosscoref.research.corpora.fetch import fetch_ecbplus, unpack
from crosscoref.research.corpora.types import CorpusDocument

RESULTS = Path(__file__).parent / "results"
MODELS = ("fast", "accurate")
PRECISIONS = ("float32", "bfloat16", "int8")
_HAS = True, hardware.has_bfloat16(), hardware.has_int8()
NATIVE = [name for name, has in zip(PRECISIONS, _HAS, strict=True) if has]  # on this processor


def ecbplus(split: str) -> list[CorpusDocument]:
    with tempfile.TemporaryDirectory() as folder:
        fetch_ecbplus(Path(folder, "ecbplus.zip"))
        return [d for d in read_ecbplus(unpack(Path(folder, "ecbplus.zip"))) if d.split == split]


def synthetic(
    n_documents: int, story_size: int, n_words: int, seed: int = 0
) -> Iterator[dict[str, str]]:
    """News-like text for timing: sentences drawn from an ECB+ training story, with new names."""
    rng, pools = random.Random(seed), defaultdict(list)
    for document in ecbplus("train"):
        pools[document.group] += [document.text[start:end] for start, end in document.sentences]
    for story in range(-(-n_documents // story_size)):
        # Each story gets its own few sentences, and its own spelling of every name.
        pool = rng.choice(list(pools.values()))
        pool = rng.sample(pool, min(len(pool), max(n_words // 10, 4 * story_size)))
        ending = "".join(rng.choice(letters) for letters in ("aeiou", "bdgklmnrstv") * 2)
        pool = [
            re.sub(r"(?<=[a-z,] )[A-Z][a-z]{2,}", rf"\g<0>{ending}", sentence) for sentence in pool
        ]
        for number in range(min(story_size, n_documents - story * story_size)):
            sentences, length = [], 0
            while length < n_words:
                sentences.append(rng.choice(pool))
                length += len(sentences[-1].split())
            yield {"id": f"{story}-{number}", "text": " ".join(sentences), "truth": str(story)}


def save(name: str, figures: dict[str, object]) -> None:
    """Merge into `results/<name>.json`, so that parts can be run apart."""
    info = Path("/proc/cpuinfo")
    cpu = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    machine = {
        "cpu": cpu[1] if cpu else platform.processor(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "device": str(on := hardware.device()),
        "precision": "int8" if hardware.prefers_int8(on) else str(hardware.precision(on)),
    }
    path = RESULTS / f"{name}.json"
    write_json(path, (read_json(path) if path.exists() else {}) | {"machine": machine} | figures)
    for key, value in figures.items():
        print(f"{key}: {value}", flush=True)
