"""Trains the article reader on train's gold mentions, so predicted ones need no second training."""

import time

from crosscoref.files import atomic, write_json
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.experiments.timing import record_time

from common import (
    DATA,
    LEXICON,
    READER_STATES,
    SYNTAX,
    TRAINED_READER,
    checkpoint_folder,
    gold_path,
    write_curves,
)


def main(plan: Plan) -> None:
    if not plan.uses_article_reader:
        with atomic(TRAINED_READER) as folder:
            write_json(folder / "none.json", {})
        write_curves("train_reader", {})
        write_json(DATA / "reports/reader.json", {})
        return
    from crosscoref.lexicon.lists import Lexicon
    from crosscoref.research.corpora.store import read_corpus
    from crosscoref.research.features.frozen_states import read_layout
    from crosscoref.research.features.parses import read_parsed
    from crosscoref.research.systems.article_reader.trainer import train_article_reader
    from crosscoref.research.training.epochs import Run

    started = time.monotonic()
    documents, parses = read_corpus(gold_path("train")), read_parsed(SYNTAX, Lexicon.load(LEXICON))
    with checkpoint_folder("train_reader") as checkpoints, atomic(TRAINED_READER) as folder:
        run, settings = Run(plan.seed, checkpoints), plan.article_reader
        train_article_reader(
            folder, documents, parses, READER_STATES, plan.corpus.name, settings, run
        )
    write_curves("train_reader", run.curves)
    layout = read_layout(READER_STATES)
    encoder = "@".join(filter(None, (layout.encoder, layout.revision)))
    report = record_time(TRAINED_READER, started) | {"encoders": [encoder]}
    write_json(DATA / "reports/reader.json", report)
