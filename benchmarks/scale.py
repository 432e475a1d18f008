"""Time and peak memory of `fast` as input grows. Each case runs in a process of its own.

python benchmarks/scale.py [CASE...]
"""

import os
import resource
import subprocess
import sys
import time

from sklearn.metrics import v_measure_score

from crosscoref import Resolver
from crosscoref.documents.readers import as_documents
from crosscoref.documents.spool import Spool
from crosscoref.resolve.executors import default_count
from crosscoref.resolve.grouping import group

from common import save, synthetic

# Documents, documents a story, and words a document.
CASES = {
    "many-stories": (100, 10, 100),
    "many-stories-x10": (1000, 10, 100),
    "one-story": (60, 60, 200),
    "one-story-x10": (600, 600, 200),
    "one-document": (1, 1, 50_000),
    "grouping": (20_000, 10, 300),
}


def run(case: str) -> None:
    documents = Spool(as_documents(synthetic(*CASES[case])))
    figures = {"documents": len(documents), "words": sum(len(d.text.split()) for d in documents)}
    resolver = Resolver.load("fast")
    if case != "grouping":
        resolver.resolve("Only the workers' loading of the weights is timed.")
    workers = default_count(sum(len(document.text) for document in documents))
    started, used = time.perf_counter(), sum(os.times()[:4])
    if case == "grouping":
        pile = group(documents, [None] * len(documents), resolver.model, one=False)
        story = {index: name for name, members in pile.stories.items() for index in members}
        groups = [story[original] for original in pile.original]
    else:
        one = case.startswith("one-story")
        result = resolver.resolve(documents, groups="one" if one else "auto", progress=False)
        groups = [document.group for document in result.documents]
    figures["seconds"] = round(time.perf_counter() - started, 1)
    figures["cpu_seconds"] = round(sum(os.times()[:4]) - used, 1)
    largest_worker = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + workers * largest_worker
    figures["peak_gb"] = round(peak * (1 if sys.platform == "darwin" else 1024) / 1e9, 1)
    figures["stories"] = len(set(groups))
    figures["v_measure"] = round(v_measure_score([d.extra["truth"] for d in documents], groups), 3)
    save("scale", {case: figures})


if __name__ == "__main__":
    if len(sys.argv) == 2:
        run(sys.argv[1])
    else:
        for name in sys.argv[1:] or CASES:
            subprocess.run([sys.executable, __file__, name], check=True)
