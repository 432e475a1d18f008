"""Finds a scorer by its kind, so that a new one needs no list."""

from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from crosscoref.errors import CrosscorefError
from crosscoref.research.settings import scorer_folder
from crosscoref.research.systems.base import Scorer
from crosscoref.weights import read_config

_PACKAGES = "crosscoref.research.systems", "crosscoref.research.systems.rules"


def scorer_class(kind: str) -> Any:
    """The kind "my-idea" is `MyIdeaScorer`, in `my_idea/model.py`. None if there is none."""
    name = scorer_folder(kind)
    for package in _PACKAGES:
        if name.isidentifier() and (files(package) / name / "model.py").is_file():
            module = import_module(f"{package}.{name}.model")
            return getattr(module, f"{name.title().replace('_', '')}Scorer", None)
    return None


def load_scorer(folder: Path) -> Scorer:
    kind = read_config(folder / "scorer.json").get("kind")
    if not (found := scorer_class(str(kind))):
        raise CrosscorefError(f"{folder / 'scorer.json'}: unknown kind of scorer {kind!r}")
    return found.load(folder)
