"""The pieces of a mention vector in Barhom et al. (2019) and Nelissen (2022)."""

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref.documents.types import EVENT
from crosscoref.hardware import device_of
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.features.article import Article, Found

CHARACTER_SIZE = 50
_LONGEST = 24  # bytes that the character LSTM reads
_SKIPPED = {"a", "an", "the", "in", "at", "on", "for", "very"}


def _tokens(span: Span) -> range:
    """An event is its head; an entity is all its words."""
    return range(span.head, span.head + 1) if span.kind == EVENT else range(span.first, span.stop)


def _blocks(article: Article, span: Span) -> dict[str, np.ndarray]:
    tokens = [t for t in _tokens(span) if article.parsed.word[t].lower() not in _SKIPPED]
    encoding = article.encodings[0]
    head = encoding.vectors[encoding.rows(span.head, span.head + 1)].astype(np.float32)
    blocks = {
        "word": article.word_vector(tokens or _tokens(span)),
        "context": head.sum((0, 1)) / max(head.shape[0] * head.shape[1], 1),
    }
    return blocks if article.vector is None else blocks | {"document": article.vector}


def static_blocks(mentions: list[Found]) -> dict[str, Tensor]:
    """The frozen blocks by name, each [n_mentions, dim]. There must be some mentions."""
    rows = [_blocks(article, span) for article, span in mentions]
    return {name: torch.tensor(np.array([row[name] for row in rows])).float() for name in rows[0]}


def spellings(mentions: list[Found]) -> list[bytes]:
    return [
        " ".join(article.parsed.word[t] for t in _tokens(span)).encode()[-_LONGEST:]
        for article, span in mentions
    ]


class CharacterLstm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(256, CHARACTER_SIZE)
        self.lstm = nn.LSTM(CHARACTER_SIZE, CHARACTER_SIZE, batch_first=True)

    def forward(self, words: list[bytes]) -> Tensor:
        """[n_words, CHARACTER_SIZE]"""
        row_of = {word: row for row, word in enumerate(dict.fromkeys(words))}
        width = max(map(len, row_of))
        padded = bytearray(b"".join(word.ljust(width, b"\0") for word in row_of))
        ids = torch.frombuffer(padded, dtype=torch.uint8).view(-1, width).long().to(device_of(self))
        states = self.lstm(self.embed(ids))[0]  # [n_distinct, width, CHARACTER_SIZE]
        return states[[row_of[word] for word in words], [len(word) - 1 for word in words]]


class Standardizer(nn.Module):
    """Centres each dimension and, if asked, scales it so that no block drowns the others."""

    mean: Tensor
    scale: Tensor

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("scale", torch.ones(dim))

    def fit(self, vectors: Tensor, *, scale: bool = True) -> None:
        self.mean.copy_(vectors.mean(0))
        if scale:
            deviation = vectors.std(0, correction=0)
            self.scale.copy_(deviation.clamp(min=1e-3 * float(deviation.mean()) + 1e-8))

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors.to(self.mean.device) - self.mean) / self.scale
