"""Finds the mentions, training a detector first unless they are the gold ones."""

import time
from collections import defaultdict
from pathlib import Path

from crosscoref.documents.types import Mention
from crosscoref.files import atomic, write_json
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.experiments.timing import record_time
from crosscoref.research.systems.detector.store import write_mentions

from common import DATA, DOCUMENTS

CHUNK = 256  # documents
Mentions = dict[str, list[Mention]]


def by_tagger(plan: Plan, ids: set[str], folder: Path) -> Mentions:
    """Training documents get the mentions of a member that never saw them."""
    from crosscoref.research.features.cached import encoded_articles, train_and_dev
    from crosscoref.research.systems.detector.trainer import train_tagger
    from crosscoref.research.systems.rules import steps
    from crosscoref.research.training.epochs import Run

    train, dev = train_and_dev("embed", lambda corpus: corpus.every_event)
    events_only = plan.mentions.entities == "parse"
    tagger = train_tagger(train, dev, plan.tagger, Run(plan.seed), events_only=events_only)
    tagger.save(folder)
    in_folds, settings = tagger, plan.tagger
    if settings.folds < plan.unseen:
        settings = settings.model_copy(update={"folds": plan.unseen})
        in_folds = train_tagger(train, dev, settings, Run(plan.seed), events_only=events_only)
    folds, by_member = train.folds(settings.folds), defaultdict(list)
    for article in (*train.articles, *encoded_articles(ids - train.documents.keys())):
        by_member[folds.get(article.id)].append(article)
    found: Mentions = {}
    for member, articles in by_member.items():
        for chunk in (articles[n : n + CHUNK] for n in range(0, len(articles), CHUNK)):
            mentions = steps.detect(chunk, tagger if member is None else in_folds, member)
            found |= zip((article.id for article in chunk), mentions, strict=True)
    return found


def by_span_scorer(plan: Plan, held_out: set[str], folder: Path) -> Mentions:
    """Candidates only: training goes on to change the mention scorer, and so which are kept."""
    from crosscoref.research.features.cached import encoded_articles, train_and_dev
    from crosscoref.research.systems.cattan.trainer import pretrain_cattan
    from crosscoref.research.training.epochs import Run

    scorer = pretrain_cattan(*train_and_dev("embed"), plan.cattan, Run(plan.seed))
    scorer.save(folder)
    return {article.id: scorer.candidates(article) for article in encoded_articles(held_out)}


def main(plan: Plan) -> None:
    started, documents = time.monotonic(), read_corpus(DOCUMENTS)
    with atomic(DATA / "detector") as folder:
        write_json(folder / "detector.json", {"format": 1, "kind": plan.detector})
        if plan.detector == "gold":
            mentions = {document.id: document.mentions for document in documents}
        elif plan.detector == "tagger":
            mentions = by_tagger(plan, {document.id for document in documents}, folder)
        else:
            mentions = by_span_scorer(plan, {d.id for d in documents if d.split != "train"}, folder)
    write_mentions(DATA / "mentions/found.parquet", mentions)
    # Our scorer learns from gold mentions as well, since users may bring their own.
    both = plan.detector == "tagger" and plan.mentions.entities == "tagger"
    gold = {d.id: d.mentions for d in documents if d.split == "train" and both}
    write_mentions(DATA / "mentions/gold.parquet", gold)
    report = {} if plan.detector == "gold" else record_time(DATA / "detector", started)
    write_json(DATA / "reports/detect.json", report)
