"""Compression of mention vectors (Nelissen 2022, section 4.5), one reducer for each kind."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref.hardware import to_numpy
from crosscoref.research.features.article import Article, Found, mentions_of
from crosscoref.research.features.blocks import (
    CHARACTER_SIZE,
    CharacterLstm,
    Standardizer,
    spellings,
    static_blocks,
)
from crosscoref.weights import save_weights


class Pca(nn.Module):
    """Compresses the frozen blocks only; the scorer appends its own character vector."""

    components: Tensor

    def __init__(self, dim: int, size: int) -> None:
        super().__init__()
        self.standardize = Standardizer(dim)
        self.register_buffer("components", torch.zeros(size, dim))

    def encode(self, static: Tensor, words: list[bytes]) -> Tensor:
        """[n_mentions, dim] to [n_mentions, size]"""
        return self.standardize(static) @ self.components.T

    def decode(self, codes: Tensor) -> Tensor:
        return codes @ self.components


class Autoencoder(nn.Module):
    """Compresses the frozen blocks, and the output of a character LSTM that is trained with it."""

    def __init__(self, dim: int, size: int, hidden: int) -> None:
        super().__init__()
        self.standardize, self.characters = Standardizer(dim), CharacterLstm()
        self.size, width = size, dim + CHARACTER_SIZE
        self.encoder = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, size))
        self.decode = nn.Sequential(nn.Linear(size, hidden), nn.ReLU(), nn.Linear(hidden, width))

    def inputs(self, static: Tensor, words: list[bytes]) -> Tensor:
        """[n_mentions, dim + CHARACTER_SIZE]"""
        return torch.cat([self.standardize(static), self.characters(words)], 1)

    def encode(self, static: Tensor, words: list[bytes]) -> Tensor:
        return self.encoder(self.inputs(static, words))


def reducer_inputs(mentions: list[Found]) -> tuple[Tensor, list[bytes]]:
    return torch.cat(list(static_blocks(mentions).values()), 1), spellings(mentions)


class Reducer:
    def __init__(self, method: str, size: int, by_kind: dict[str, Pca | Autoencoder]) -> None:
        self.method, self.size, self.by_kind = method, size, by_kind

    @torch.no_grad()
    def reduce(self, article: Article) -> np.ndarray:
        """[n_spans, size]"""
        codes = np.zeros((len(article.spans), self.size), dtype=np.float32)
        for kind, model in self.by_kind.items():
            if mentions := mentions_of([article], kind):
                rows = [span.kind == kind for span in article.spans]
                codes[rows] = to_numpy(model.encode(*reducer_inputs(mentions)))
        return codes

    def save(self, folder: Path) -> None:
        state = nn.ModuleDict(self.by_kind).state_dict()
        save_weights(folder / "reducer", {"method": self.method, "size": self.size}, state)
