"""Finds a scorer by its kind, so that a new one needs no list."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from crosscoref.errors import CrosscorefError
from crosscoref.scorers.base import Scorer
from crosscoref.weights import read_config

_PACKAGES = "crosscoref.scorers", "crosscoref.research.systems"


def scorer_class(kind: str) -> Any:
    """The kind "my-idea" is `MyIdeaScorer`, in `my_idea.py` or `my_idea/model.py`. Else None."""
    name = kind.replace("-", "_")
    for package in _PACKAGES:
        for module in iter_modules(import_module(package).__path__):
            if module.name == name:
                found = import_module(f"{package}.{name}" + ".model" * module.ispkg)
                return getattr(found, f"{name.title().replace('_', '')}Scorer", None)
    return None


def load_scorer(folder: Path) -> Scorer:
    kind = read_config(folder / "scorer.json").get("kind")
    if not (found := scorer_class(str(kind))):
        raise CrosscorefError(f"{folder / 'scorer.json'}: unknown kind of scorer {kind!r}")
    return found.load(folder)
