"""Turns sentences into vectors, with a small sentence encoder."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from crosscoref.reading.encoders.transformer import TransformerEncoder

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
DIM = 384
_LONGEST = 64  # subwords; a sentence has told its news by then
_BATCH = 2048  # sentences whose states are in memory at once


@cache
def _encoder() -> "TransformerEncoder":
    from crosscoref.reading.encoders.transformer import TransformerEncoder  # loads PyTorch

    return TransformerEncoder(NAME, [1.0], REVISION)


def encode(sentences: Sequence[str]) -> list[bytes]:
    """Each sentence's vector, of length 1, as 16-bit floats. It does not depend on the others."""
    encoder, vectors = _encoder(), []
    for start in range(0, len(sentences), _BATCH):
        pieces = [encoder.tokenizer.encode(text).ids for text in sentences[start : start + _BATCH]]
        pieces = [[*ids[:-1][: _LONGEST - 1], ids[-1]] for ids in pieces]
        for states in encoder.states(pieces):  # [n_subwords, 1, dim]
            mean = states[:, 0].astype(np.float32).mean(0)
            vectors.append((mean / np.linalg.norm(mean)).astype("<f2").tobytes())
    return vectors
