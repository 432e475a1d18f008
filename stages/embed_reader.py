"""Runs the frozen layers of the article reader's encoder over the labelled sentences."""

from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.parses import read_parsed
from crosscoref.research.features.store import write_encodings
from crosscoref.research.sections import split_revision
from crosscoref.research.systems.article_reader.settings import start_folder

from common import READER_STATES, SYNTAX


def main(plan: Plan) -> None:
    if not plan.uses_article_reader:
        write_encodings(READER_STATES, [], (1, 1))
        return
    from crosscoref.research.features.frozen_states import Layout, write_states
    from crosscoref.research.features.pretrained import cached_revision
    from crosscoref.weights import read_config

    settings = plan.article_reader
    if start := start_folder(settings.start):
        config = read_config(start / "reader.json")
        layout = Layout(*(config[name] for name in Layout._fields))
    else:
        name, revision = split_revision(settings.encoder)
        layout = Layout(name, cached_revision(name, revision), settings.depth, settings.tuned)
    write_states(READER_STATES, layout, read_parsed(SYNTAX))
