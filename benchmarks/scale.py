"""Time and peak memory of `fast` as input grows. Each case runs in a process of its own.

python benchmarks/scale.py [CASE...]
"""

import resource
import subprocess
import sys
import time

from sklearn.metrics import v_measure_score

from crosscoref import Resolver
from crosscoref.documents.readers import as_documents
from crosscoref.documents.spool import Spool
from crosscoref.stories.groups import group_documents

from common import save, synthetic

# Documents, documents a story, and words a document.
CASES = {
    "200-documents": (200, 10, 100),
    "2000-documents": (2000, 10, 100),
    "one-story": (500, 500, 200),
    "one-document": (1, 1, 100_000),
    "grouping": (50_000, 10, 300),
}


def run(case: str) -> None:
    documents = Spool(as_documents(synthetic(*CASES[case])))
    figures = {"documents": len(documents), "words": sum(len(d.text.split()) for d in documents)}
    if case == "grouping":
        started = time.perf_counter()
        groups = group_documents(document.text for document in documents).tolist()
    else:
        resolver = Resolver.load("fast")
        resolver.resolve("Loading the weights is not timed.")
        started = time.perf_counter()
        result = resolver.resolve(
            documents, groups="one" if case == "one-story" else "auto", progress=False
        )
        groups = [document.group for document in result.documents]
    figures["seconds"] = round(time.perf_counter() - started, 1)
    unit = 1 if sys.platform == "darwin" else 1024
    figures["peak_gb"] = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9, 2)
    figures["stories"] = len(set(groups))
    figures["v_measure"] = round(v_measure_score([d.extra["truth"] for d in documents], groups), 3)
    save("scale", {case: figures})


if __name__ == "__main__":
    if len(sys.argv) == 2:
        run(sys.argv[1])
    else:
        for name in sys.argv[1:] or CASES:
            subprocess.run([sys.executable, __file__, name], check=True)
