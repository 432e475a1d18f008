"""Weighs a development by a logistic regression over named features."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json, write_json

FORMAT = 1
FILE = "ranker.json"


@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, float]  # by feature
    bias: float

    def score(self, features: Mapping[str, float]) -> float:
        logit = self.bias + sum(weight * features[name] for name, weight in self.weights.items())
        return (1 + math.tanh(logit / 2)) / 2

    def save(self, folder: Path) -> None:
        lists = {"features": list(self.weights), "weights": list(self.weights.values())}
        write_json(folder / FILE, {"format": FORMAT, **lists, "bias": self.bias})

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        stored = read_json(folder / FILE)
        try:
            if stored["format"] > FORMAT:
                raise CrosscorefError(f"{folder / FILE}: written by a newer crosscoref; upgrade it")
            weights = dict(zip(stored["features"], map(float, stored["weights"]), strict=True))
            return cls(weights, float(stored["bias"]))
        except (KeyError, TypeError, ValueError):
            raise CrosscorefError(f"{folder / FILE}: not a ranker's features and weights") from None
