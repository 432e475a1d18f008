"""Opens a saved scorer of any kind."""

from importlib import import_module
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.scorers.base import Scorer
from crosscoref.weights import read_config

_CLASSES = {
    "lemma": ("lemma", "LemmaScorer"),
    "linear": ("linear", "LinearScorer"),
    "barhom": ("barhom", "BarhomScorer"),
    "cattan": ("cattan", "CattanScorer"),
    "similarity": ("similarity.model", "SimilarityScorer"),
    "cross-encoder": ("cross_encoder", "CrossEncoderScorer"),
}


def load_scorer(folder: Path) -> Scorer:
    kind = read_config(folder / "scorer.json").get("kind")
    if kind not in _CLASSES:
        raise CrosscorefError(f"{folder / 'scorer.json'}: unknown kind of scorer {kind!r}")
    module, name = _CLASSES[kind]
    return getattr(import_module(f"crosscoref.scorers.{module}"), name).load(folder)
