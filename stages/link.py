"""Places the mentions on the parse and, if asked, trains the linker and finds their chains."""

import time
from dataclasses import replace

from tqdm import tqdm

from crosscoref.experiments.plan import Plan
from crosscoref.files import atomic, write_json
from crosscoref.mentions.store import read_mentions
from crosscoref.syntax.parsed import read_parsed
from crosscoref.syntax.spans import Span, place, write_spans

from common import DATA, SYNTAX, checkpoint_folder, gold_path

Spans = dict[str, list[Span]]


def linked(plan: Plan, found: Spans, gold: Spans) -> tuple[Spans, Spans]:
    from crosscoref.datasets.store import read_corpus
    from crosscoref.inference import steps
    from crosscoref.training.data import Labelled
    from crosscoref.training.epochs import Run
    from crosscoref.training.linker import train_linker

    from inputs import articles

    train = {document.id: document for document in read_corpus(gold_path("train"))}
    read = articles(found, spans=found)
    with checkpoint_folder("link") as checkpoints, atomic(DATA / "linker") as folder:
        labelled = Labelled([article for article in read if article.id in train], train)
        linker = train_linker(labelled, plan.linker, Run(plan.seed, checkpoints))
        linker.save(folder)

    def link(spans: Spans, given: bool) -> Spans:
        chosen = [replace(a, spans=spans[a.id]) for a in read if a.id in spans]
        progress = tqdm(chosen, "Linking", unit="doc", mininterval=2, delay=2)
        return {a.id: steps.link(a, linker, given=given).spans for a in progress}

    return link(found, plan.detector == "gold"), link(gold, True)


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
    if learned := plan.mentions.chains == "learned":
        found, gold = linked(plan, found, gold)
    else:
        with atomic(DATA / "linker") as folder:
            write_json(folder / "none.json", {})
    write_spans(DATA / "chains/found.parquet", found)
    write_spans(DATA / "chains/gold.parquet", gold)
    write_json(DATA / "reports/link.json", {"seconds": round(time.monotonic() - started) * learned})
