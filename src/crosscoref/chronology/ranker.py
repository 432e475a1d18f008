"""What is learned: whether two statements tell one thing, and whether that is a development."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from crosscoref.chronology.words import hashed_stems
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import atomic, read_json, write_json

FORMAT = 2
DIM = 384  # of a sentence's vector
SHIPPED = Path(__file__).parents[1] / "models" / "ranker"
Features = Mapping[str, np.ndarray]  # all of one shape
_NETWORKS = ("sameness", "importance")


@dataclass(frozen=True)
class Network:
    """One hidden layer over named features, plus a linear term in a statement's vector."""

    features: list[str]
    weights: dict[str, np.ndarray]

    def chances(self, features: Features, vectors: np.ndarray | None = None) -> np.ndarray:
        """Of the shape of each feature. vectors: [n_statements, dim]."""
        weights = self.weights
        inputs = (stacked(features, self.features) - weights["mean"]) / weights["spread"]
        hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output"] + inputs @ weights["direct"] + weights["bias"]
        if vectors is not None:
            logits += vectors @ weights["vector"]
        return (1 + np.tanh(logits / 2)) / 2


@dataclass(frozen=True)
class Ranker:
    sameness: Network  # the chance that a neighbour tells the same thing as a statement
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
        stem, networks = _stem(folder, self.encoded), {n: getattr(self, n) for n in _NETWORKS}
        tensors = {
            f"{name}.{part}": values
            for name, network in networks.items()
            for part, values in network.weights.items()
        }
        with atomic(stem.with_suffix(".safetensors")) as scratch:
            scratch.write_bytes(save(tensors))
        features = {name: network.features for name, network in networks.items()}
        write_json(stem.with_suffix(".json"), {"format": FORMAT, **features})

    @classmethod
    def load(cls, folder: Path, *, encoded: bool) -> "Ranker":
        stem = _stem(folder, encoded)
        settings = read_json(stem.with_suffix(".json"))
        try:
            tensors = load_file(stem.with_suffix(".safetensors"))
        except (OSError, SafetensorError) as error:
            raise CrosscorefError(f"{stem}.safetensors: damaged: {first_line(error)}") from None

        def network(name: str) -> Network:
            parts = {key.split(".")[1]: t for key, t in tensors.items() if key.startswith(name)}
            return Network(settings[name], parts)

        return cls(network("sameness"), network("importance"), encoded)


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
    return np.frombuffer(packed, "<f2").reshape(len(sentences), -1).astype(np.float32)


def encode(sentences: Sequence[str]) -> list[bytes]:
    from crosscoref.chronology.encoder import shared_encoder  # loads PyTorch

    return shared_encoder().encode(sentences)


def stacked(features: Features, names: Sequence[str]) -> np.ndarray:
    """[..., n_features]"""
    return np.stack([features[name] for name in names], -1, dtype=np.float32)


def _stem(folder: Path, encoded: bool) -> Path:
    return folder / ("sentences" if encoded else "words")
