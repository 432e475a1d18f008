"""Places the mentions on the parse and, if asked, trains the linker and finds their chains."""

import time
from dataclasses import replace

from tqdm import tqdm

from crosscoref.files import atomic, write_json
from crosscoref.reading.syntax.spans import Span, place
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.experiments.timing import record_time
from crosscoref.research.features.parses import read_parsed, write_spans
from crosscoref.research.systems.detector.store import read_mentions

from common import DATA, SYNTAX, checkpoint_folder, gold_path

Spans = dict[str, list[Span]]


def linked(plan: Plan, found: Spans, gold: Spans) -> tuple[Spans, Spans, dict[str, object]]:
    from crosscoref.research.corpora.corpora import CORPORA
    from crosscoref.research.corpora.store import read_corpus
    from crosscoref.research.features.cached import articles
    from crosscoref.research.systems.rules import steps
    from crosscoref.research.systems.rules.linker.trainer import count_conflicts, train_linkers
    from crosscoref.research.training.data import Labelled
    from crosscoref.research.training.epochs import Run

    train = {document.id: document for document in read_corpus(gold_path("train"))}
    read = articles(found, spans=found)
    with checkpoint_folder("link") as checkpoints, atomic(DATA / "linker") as folder:
        labelled = Labelled([article for article in read if article.id in train], train)
        linkers = train_linkers(labelled, plan.linker, plan.unseen, Run(plan.seed, checkpoints))
        linkers[None].save(folder)
    folds = labelled.folds(plan.unseen)
    # No scorer learns from a corpus whose chains stay in their documents.
    unused = {d.id for d in train.values() if d.corpus and not CORPORA[d.corpus].across}

    def link(spans: Spans, given: bool) -> Spans:
        chosen = [
            replace(a, spans=spans[a.id]) for a in read if a.id in spans and a.id not in unused
        ]
        progress = tqdm(chosen, "Linking", unit="doc", mininterval=2, delay=2)
        return {
            a.id: steps.link(a, linkers.get(folds.get(a.id), linkers[None]), given=given).spans
            for a in progress
        }

    report: dict[str, object] = {"conflicts": count_conflicts(labelled)}
    return link(found, plan.detector == "gold"), link(gold, True), report


def main(plan: Plan) -> None:
    started, parsed = time.monotonic(), read_parsed(SYNTAX)
    options = {"corpus_types": plan.roles.types == "corpus", "any_head": plan.roles.heads == "root"}
    found, gold = (
        {
            id_: [place(parsed[id_], mention, **options) for mention in mentions]
            for id_, mentions in read_mentions(DATA / f"mentions/{name}.parquet").items()
        }
        for name in ("found", "gold")
    )
    report: dict[str, object] = {}
    if plan.mentions.chains == "learned":
        found, gold, report = linked(plan, found, gold)
        report |= record_time(DATA / "linker", started)
    else:
        with atomic(DATA / "linker") as folder:
            write_json(folder / "none.json", {})
    write_spans(DATA / "chains/found.parquet", found)
    write_spans(DATA / "chains/gold.parquet", gold)
    write_json(DATA / "reports/link.json", report)
