"""Compresses mention vectors, if the variant asks for it."""

import time
from typing import Any

from crosscoref.files import atomic, write_json
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.experiments.timing import record_time
from crosscoref.research.features.store import write_vectors

from common import DATA, METRICS


def main(plan: Plan) -> None:
    started = time.monotonic()
    vectors: dict[str, Any] = {}
    report: dict[str, Any] = {}
    with atomic(DATA / "reduced") as folder:
        if plan.reduce.method != "none":
            from crosscoref.research.corpora.store import read_corpus
            from crosscoref.research.features.cached import articles, train_and_dev
            from crosscoref.research.training.epochs import Run
            from crosscoref.research.training.reduce import train_reducer

            from common import DOCUMENTS

            reducer, report = train_reducer(*train_and_dev("srl"), plan, Run(plan.seed))
            reducer.save(folder)
            for article in articles({d.id for d in read_corpus(DOCUMENTS)}, reduced=False):
                vectors |= {f"{article.id}#{n}": v for n, v in enumerate(reducer.reduce(article))}
            report |= record_time(folder, started)
        write_vectors(folder / "mentions.parquet", vectors)
    write_json(METRICS / "reduce.json", {"reduce": report} if report else {})
