"""Loads the system that the stages `train` and `tune_reader` have left."""

from collections.abc import Iterable
from typing import Any

from crosscoref.files import read_json
from crosscoref.research.features.article import Story
from crosscoref.research.systems.base import Clusterer
from crosscoref.research.systems.loading import load_scorer

from common import DATA, READER_STATES, TUNED_READER


def load_system(stories: Iterable[Story]) -> Clusterer:
    """The scorer, the article reader, or their ensemble, ready for these stories."""
    if not (TUNED_READER / "reader.json").exists():
        return load_scorer(DATA / "model")
    from crosscoref.research.features.frozen_states import read_states
    from crosscoref.research.systems.article_reader.ensemble import Ensemble, Mix
    from crosscoref.research.systems.article_reader.model import ArticleReaderScorer

    ids = {article.id for story in stories for article in story}
    reader = ArticleReaderScorer(TUNED_READER, read_states(READER_STATES, ids))
    if not (path := TUNED_READER / "ensemble.json").exists():
        return reader
    partner: Any = load_scorer(DATA / "model")
    return Ensemble(partner, reader, {kind: Mix(**mix) for kind, mix in read_json(path).items()})
