"""A collection against one `resolve`, and the cost of `add` and `find` as it grows.

python benchmarks/collection.py batches|growth [MODEL] [--sizes N...] [--source FOLDER]

`--source` is the src/ of another release, to measure that one's growth. Figures are saved only
for a shipped model, at the usual sizes.
"""

import argparse
import json
import os
import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from crosscoref import Collection, Resolver
from crosscoref.documents.types import KINDS
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.evaluation.heads import score_heads
from crosscoref.research.experiments.articles import _with_heads
from crosscoref.resolve.model import Model

from common import MODELS, save, synthetic

SEEDS, BATCHES = range(3), 5
SIZES, WORDS, REPEATS = [500, 5000], 30, 3
EVERYWHERE = " The United Nations sent a team."  # in every fifth article, and so in every story


def mentions(result) -> dict:
    return {document.id: document.mentions for document in result.documents}


def batches(model: str, folder: Path) -> dict:
    resolver, by_corpus = Resolver.load(model), {}
    for corpus in ("gvc", "meantime"):
        gold = [*map(_with_heads, load_corpus(corpus, "dev"))]
        kinds = [kind for kind in KINDS if any(m.kind == kind for d in gold for m in d.mentions)]
        articles = [{"id": document.id, "text": document.text} for document in gold]
        found = mentions(resolver.resolve(articles, progress=False))
        figures = {"resolve": {kind: score_heads(gold, found, kind)["conll_f1"] for kind in kinds}}
        for seed in SEEDS:
            order = random.Random(seed).sample(articles, len(articles))
            news = Collection(folder / f"{corpus}-{seed}.db", model)
            for batch in range(BATCHES):
                news.add(order[batch::BATCHES], progress=False)
                if batch == 0:
                    first = mentions(news.result())
            found = mentions(news.result())
            pairs = (pair for id_ in first for pair in zip(first[id_], found[id_], strict=True))
            kept = statistics.mean(a.cluster == b.cluster for a, b in pairs)
            scores = {kind: score_heads(gold, found, kind)["conll_f1"] for kind in kinds}
            figures[f"seed {seed}"] = scores | {"ids_kept": round(100 * kept, 1)}
        figures["kb_an_article"] = round(news.path.stat().st_size / len(articles) / 1000)
        figures["words_an_article"] = sum(len(d.text.split()) for d in gold) // len(gold)
        by_corpus[corpus] = figures | {"model": Model(model).fingerprint[:12]}
    return by_corpus


def growth(model: str, folder: Path, sizes: list[int]) -> dict:
    articles = [
        {"id": article["id"], "text": article["text"] + EVERYWHERE * (number % 5 == 0)}
        for number, article in enumerate(synthetic(sizes[-1] + 50, 10, WORDS))
    ]
    # The same 50 for each size: half go on with 25 old stories, and half begin new ones.
    fresh = articles[5:250:10] + articles[-25:]
    old = [article for article in articles if article not in fresh]
    (folder / "fresh.json").write_text(json.dumps(fresh))
    (folder / "old.json").write_text(json.dumps(old))
    growing, figures = [sys.executable, Path(__file__).with_name("growing.py")], {}
    subprocess.run([*growing, "build", model, folder, *map(str, sizes)], check=True)
    for size in sizes:
        path = folder / f"{size}.db"
        times, peak = json.loads(
            subprocess.check_output([*growing, "add", model, folder, str(size)])
        )
        figures[size] = medians(times) | {
            "peak_gb": peak,
            "mb": round(path.stat().st_size / 1e6, 1),
        }
        with closing(sqlite3.connect(path)) as db:
            people = "SELECT label, id FROM clusters WHERE type = 'person' AND label LIKE '_% %'"
            name, id_ = db.execute(people).fetchone()
        queries = {"name": name, "id": id_, "common_name": "United Nations", "said": "said"}
        figures[size]["find"] = {name: timed_find(path, text) for name, text in queries.items()}
    words = sum(len(article["text"].split()) for article in old) // len(old)
    return {"growth": figures | {"words_an_article": words, "model": Model(model).fingerprint[:12]}}


def timed_find(path: Path, query: str) -> dict:
    """The whole command, from Python's start."""
    command, times = [sys.executable, "-m", "crosscoref", "find", path, query, "--json"], []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        found = json.loads(subprocess.check_output(command))
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
        times.append((time.perf_counter() - wall, cpu))
    return medians(times) | {"mentions": sum(cluster["mentions"] for cluster in found)}


def medians(times: list[tuple[float, float]]) -> dict:
    wall, cpu = (round(statistics.median(own), 2) for own in zip(*times, strict=True))
    return {"seconds": wall, "cpu_seconds": cpu}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["batches", "growth"])
    parser.add_argument("model", nargs="?", default="fast")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="each at least 250")
    parser.add_argument("--source")
    given = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # these are for the processes that this one starts
    if given.source:
        os.environ["PYTHONPATH"] = given.source
    with tempfile.TemporaryDirectory() as scratch:
        if given.part == "batches":
            found = batches(given.model, Path(scratch))
        else:
            found = growth(given.model, Path(scratch), sorted(given.sizes))
    if given.model in MODELS and given.sizes == SIZES and not given.source:
        save("collection", found)
    else:
        print(json.dumps(found))
