"""A collection against one `resolve`, and the cost of `add` and `find` as it grows.

python benchmarks/collection.py batches|growth [MODEL]
"""

import json
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from crosscoref import Collection, Resolver
from crosscoref.collection.store import transaction
from crosscoref.documents.types import KINDS
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.evaluation.heads import score_heads
from crosscoref.research.experiments.articles import _with_heads
from crosscoref.resolve.model import Model

from common import save, synthetic

SEEDS, BATCHES = range(3), 5
SIZES, WORDS, REPEATS = (500, 5000), 30, 3
EVERYWHERE = " The United Nations sent a team."  # in every fifth article, and so in every story


def mentions(result) -> dict:
    return {document.id: document.mentions for document in result.documents}


def batches(model: str, folder: Path) -> None:
    resolver = Resolver.load(model)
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
        save("collection", {corpus: figures | {"model": Model(model).fingerprint[:12]}})


def growth(model: str, folder: Path) -> None:
    articles = [
        {"id": article["id"], "text": article["text"] + EVERYWHERE * (number % 5 == 0)}
        for number, article in enumerate(synthetic(SIZES[-1] + 50, 10, WORDS))
    ]
    # The same 50 for each size: half go on with 25 old stories, and half begin new ones.
    fresh = articles[5:250:10] + articles[-25:]
    old = [article for article in articles if article not in fresh]
    (folder / "fresh.json").write_text(json.dumps(fresh))
    news, figures = Collection(folder / "news.db", model), {}
    for start in range(0, SIZES[-1], SIZES[0]):
        news.add(old[start : start + SIZES[0]], progress=False)
        if start + SIZES[0] in SIZES:
            shutil.copy(news.path, folder / f"{start + SIZES[0]}.db")
    for size in SIZES:
        path = folder / f"{size}.db"
        timed = subprocess.check_output([sys.executable, __file__, "timed_add", model, path])
        figures[size] = json.loads(timed) | {"mb": round(path.stat().st_size / 1e6, 1)}
        with transaction(path) as db:
            rare = db.one("SELECT label FROM clusters WHERE type = 'person' AND label LIKE '_% %'")
            former = db.one("SELECT id FROM former_ids") or db.one("SELECT id FROM clusters")
        queries = {"name": rare, "id": former, "common_name": "United Nations", "said": "said"}
        figures[size]["find"] = {name: timed_find(path, text) for name, text in queries.items()}
    words = sum(len(article["text"].split()) for article in old) // len(old)
    facts = {"words_an_article": words, "model": Model(model).fingerprint[:12]}
    save("collection", {"growth": figures | facts})


def timed_add(model: str, path: Path) -> None:
    """In a process of its own, for its peak memory. Loading the model is not timed."""
    fresh, times = json.loads(path.with_name("fresh.json").read_text()), []
    news = Collection(path.with_name("timed.db"), model)
    for _ in range(REPEATS + 1):
        shutil.copy(path, news.path)
        wall, cpu = time.perf_counter(), time.process_time()
        news.add(fresh, progress=False)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    # The peak of `getrusage` would be the parent's, from before this program began.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(json.dumps(medians(times[1:]) | {"peak_gb": round(int(peak) * 1024 / 1e9, 2)}))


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
    part, model = sys.argv[1], sys.argv[2] if sys.argv[2:] else "fast"
    if part == "timed_add":
        timed_add(model, Path(sys.argv[3]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            {"batches": batches, "growth": growth}[part](model, Path(scratch))
