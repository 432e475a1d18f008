"""Holds what is learned about developments, and saves and loads it."""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from crosscoref.chronology.clarity import Clarity
from crosscoref.chronology.words import hashed_stems
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import atomic, read_json, write_json

FORMAT = 3
DIM = 384  # of a sentence's vector
SHIPPED = Path(__file__).parents[1] / "models" / "ranker"
Features = dict[str, np.ndarray]  # all of one shape
_NETWORKS = ("sameness", "source", "importance")


@dataclass(frozen=True)
class Network:
    """One hidden layer over named features, plus a linear term in a statement's vector."""

    features: list[str]
    weights: dict[str, np.ndarray]

    def chances(self, features: Features, vectors: np.ndarray | None = None) -> np.ndarray:
        """The predicted chances, in the shape of one feature. vectors: [n_statements, dim]."""
        weights = self.weights
        inputs = (stacked(features, self.features) - weights["mean"]) / weights["spread"]
        hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output"] + inputs @ weights["direct"] + weights["bias"]
        if vectors is not None:
            logits += vectors @ weights["vector"]
        return (1 + np.tanh(logits / 2)) / 2


@dataclass(frozen=True)
class Ranker:
    clarity: Clarity  # how plainly a sentence says that something happened
    sameness: Network  # the chance that a neighbour tells the same thing as a statement
    source: Network  # the chance that it could be cited for the statement
    importance: Network  # the chance that a statement tells a main development, on its day
    encoded: bool  # whether it reads the sentence encoder's vectors, or only words
    remembered: MutableMapping[str, bytes] | None = field(default=None, compare=False)

    def remembering(self, vectors: MutableMapping[str, bytes]) -> "Ranker":
        """The same ranker, which looks sentences up in `vectors`, and adds those that it lacks."""
        return replace(self, remembered=vectors)

    def vectors(self, sentences: Sequence[str]) -> np.ndarray:
        """[n_sentences, dim]"""
        return sentence_vectors(sentences, self.remembered, encoded=self.encoded)

    def save(self, folder: Path) -> None:
        tensors = {
            f"{part}.{name}": values
            for part in ("clarity", *_NETWORKS)
            for name, values in getattr(self, part).weights.items()
        }
        path = _weights_path(folder, self.encoded)
        with atomic(path) as scratch:
            scratch.write_bytes(save(tensors))
        features = {part: getattr(self, part).features for part in _NETWORKS}
        write_json(path.with_suffix(".json"), {"format": FORMAT, **features})

    @classmethod
    def load(cls, folder: Path, *, encoded: bool) -> "Ranker":
        path = _weights_path(folder, encoded)
        features = read_json(path.with_suffix(".json"))
        try:
            tensors = load_file(path)
        except (OSError, SafetensorError) as error:
            raise CrosscorefError(f"{path}: damaged: {first_line(error)}") from None

        def weights(part: str) -> dict[str, np.ndarray]:
            return {name.split(".")[1]: t for name, t in tensors.items() if name.startswith(part)}

        sameness, source, importance = (Network(features[p], weights(p)) for p in _NETWORKS)
        return cls(Clarity(weights("clarity")), sameness, source, importance, encoded)


@cache
def shipped_ranker(*, encoded: bool = True) -> Ranker:
    """The one that every model uses. Unless `encoded`, a weaker one that needs no PyTorch."""
    return Ranker.load(SHIPPED, encoded=encoded)


def sentence_vectors(
    sentences: Sequence[str], remembered: MutableMapping[str, bytes] | None, *, encoded: bool
) -> np.ndarray:
    """[n_sentences, dim]"""
    if not encoded:
        return hashed_stems(sentences, DIM)
    known = {} if remembered is None else remembered
    if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in known]:
        known.update(zip(new, encode(new), strict=True))
    packed = b"".join(known[sentence] for sentence in sentences)
    return np.frombuffer(packed, "<f2").reshape(-1, DIM).astype(np.float32)


def encode(sentences: Sequence[str]) -> list[bytes]:
    from crosscoref.chronology.encoder import shared_encoder  # loads PyTorch

    return shared_encoder().encode(sentences)


def stacked(features: Features, names: Sequence[str]) -> np.ndarray:
    """[..., n_features]"""
    return np.stack([features[name] for name in names], -1, dtype=np.float32)


def _weights_path(folder: Path, encoded: bool) -> Path:
    return folder / ("sentences.safetensors" if encoded else "words.safetensors")
