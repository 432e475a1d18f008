"""Tunes the article reader's biases on dev, and its weight if it is part of an ensemble."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crosscoref.files import atomic, read_json, write_json
from crosscoref.research.experiments.plan import Plan

from common import DATA, READER_STATES, TRAINED_READER, TUNED_READER, gold_path

_REPORTED = "antecedent_biases", "chain_biases", "growth"


def tune(plan: Plan, folder: Path) -> dict[str, Any]:
    from crosscoref.research.corpora.store import read_corpus
    from crosscoref.research.features.cached import articles
    from crosscoref.research.features.frozen_states import read_states
    from crosscoref.research.systems.article_reader.model import ArticleReaderScorer
    from crosscoref.research.systems.article_reader.tuning import tune_biases, tune_mixes
    from crosscoref.research.systems.loading import load_scorer
    from crosscoref.research.training.data import Labelled

    documents = {document.id: document for document in read_corpus(gold_path("dev"))}
    dev, singletons = Labelled(articles(documents), documents), plan.mentions.source == "gold"
    scorer = ArticleReaderScorer(TRAINED_READER, read_states(READER_STATES, set(documents)))
    tune_biases(scorer, dev, singletons=singletons)
    report = {name: asdict(scorer.reader.config)[name] for name in _REPORTED}
    shutil.copytree(TRAINED_READER, folder, copy_function=shutil.copyfile)
    write_json(folder / "reader.json", read_json(folder / "reader.json") | report)
    if plan.scorer.ensemble:
        partner: Any = load_scorer(DATA / "model")
        mixes = tune_mixes(partner, scorer, dev, singletons=singletons)
        report["ensemble"] = {kind: mix._asdict() for kind, mix in mixes.items()}
        write_json(folder / "ensemble.json", report["ensemble"])
    return report


def main(plan: Plan) -> None:
    report: dict[str, Any] = {}
    with atomic(TUNED_READER) as folder:
        if plan.uses_article_reader:
            report = tune(plan, folder)
        else:
            write_json(folder / "none.json", {})
    write_json(DATA / "reports/tuning.json", report)
