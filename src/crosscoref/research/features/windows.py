"""Cuts documents into the windows that a frozen encoder reads, and holds its vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from crosscoref.reading.syntax.parsed import Parsed

Window = tuple[Parsed, list[int]]  # a document, and tokens of it


@dataclass(frozen=True, eq=False)
class Encoding:
    """Subword vectors of a document's annotated sentences. Each token there has at least one."""

    token: np.ndarray  # [n_subwords], ascending
    vectors: np.ndarray  # [n_subwords, n_layers, dim], float16

    @cached_property
    def _bounds(self) -> np.ndarray:
        return np.searchsorted(self.token, np.arange(self.token.max(initial=-1) + 2))

    def rows(self, first: int, stop: int) -> slice:
        last = len(self._bounds) - 1
        return slice(self._bounds[min(first, last)], self._bounds[min(stop, last)])

    def mean(self, ranges: list[tuple[int, int]]) -> np.ndarray:
        """The mean subword of each token range: [n_ranges, n_layers, dim], zero if it has none."""
        import torch
        from torch.nn.functional import embedding_bag

        n_subwords, n_layers, dim = self.vectors.shape
        if not ranges or not n_subwords:
            return np.zeros((len(ranges), n_layers, dim), dtype=np.float32)
        bounds = self._bounds[np.clip(ranges, 0, len(self._bounds) - 1)]
        sizes = bounds[:, 1] - bounds[:, 0]
        offsets = np.cumsum(sizes) - sizes
        rows = np.arange(sizes.sum()) + np.repeat(bounds[:, 0] - offsets, sizes)
        table = torch.from_numpy(self.vectors.reshape(n_subwords, -1)[rows]).float()
        means = embedding_bag(torch.arange(len(rows)), table, torch.tensor(offsets), mode="mean")
        return means.numpy().reshape(len(ranges), n_layers, dim)


class Encoder(Protocol):
    dim: int
    n_layers: int
    precision: str  # of its products
    about: dict[str, Any]  # the arguments that load this very encoder again

    def encode(self, windows: list[Window]) -> list[Encoding]: ...


def windows_of(parsed: Parsed, size: int, scope: str) -> list[list[int]]:
    """Whole sentences packed up to `size` tokens, leaving out windows with nothing annotated.

    With scope "document" the packing ignores what is annotated, so a sentence has the same
    neighbours in a corpus as in raw text.
    """
    windows: list[list[int]] = []
    for first, stop in parsed.sentences if scope == "document" else parsed.annotated_sentences:
        if not windows or len(windows[-1]) + stop - first > size:
            windows.append([])
        windows[-1].extend(range(first, stop))
    return [window for window in windows if parsed.annotated[window].any()]


def encode_documents(
    encoder: Encoder, documents: list[Parsed], window: int, scope: str = "document"
) -> list[Encoding]:
    windows = [windows_of(parsed, window, scope) for parsed in documents]
    flat = [(parsed, w) for parsed, found in zip(documents, windows, strict=True) for w in found]
    encoded = iter(encoder.encode(flat))
    empty = Encoding(np.zeros(0, int), np.zeros((0, encoder.n_layers, encoder.dim), np.float16))
    encodings = []
    for parsed, found in zip(documents, windows, strict=True):
        parts = [empty, *(next(encoded) for _ in found)]
        token = np.concatenate([part.token for part in parts])
        keep = np.isin(parsed.sentence[token], parsed.sentence[parsed.annotated])
        encodings.append(Encoding(token[keep], np.concatenate([p.vectors for p in parts])[keep]))
    return encodings


def layer_numbers(shares: list[float], depth: int) -> list[int]:
    """Layers are named by their share of the depth, so that one setting fits every encoder."""
    return [int(share * depth + 0.5) for share in shares]
