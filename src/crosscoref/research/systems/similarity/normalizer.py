"""Puts raw columns on the training corpus's scales, which therefore hold for any input size."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref.documents.types import KINDS
from crosscoref.hardware import to_numpy
from crosscoref.reading.table import BUCKETS, Table, bags, weighted
from crosscoref.research.features.article import Story, keys_of, terms
from crosscoref.research.systems.similarity.describe import describe

_SAMPLED = 300  # mentions of a story and kind from which directions are found
_DIRECTIONS = 48  # of most variance, which whitening shrinks


def _whitened(shapes: dict[str, list[int]]) -> list[str]:
    return [name for name in shapes if name.startswith(("vector/head", "vector/span"))]


def _upper(vectors: np.ndarray) -> np.ndarray:
    """The layer below the top: [n, n_layers, dim] to [n, dim]."""
    return vectors[:, -2:][:, 0]


class Normalizer(nn.Module):
    idf: Tensor

    def __init__(self, shapes: dict[str, list[int]]) -> None:
        """`shapes` gives each vector column's [n_layers, dim]."""
        super().__init__()
        self.shapes = shapes
        self.register_buffer("idf", torch.ones(BUCKETS))
        for name, shape in shapes.items():
            self.register_buffer(name, torch.zeros(2, *shape))  # mean and deviation
        for name in _whitened(shapes):
            dim = shapes[name][1]
            self.register_buffer(f"shrink {name}", torch.zeros(dim, min(_DIRECTIONS, dim)))

    @classmethod
    def fit(cls, stories: list[Story]) -> "Normalizer":
        sums: dict[str, np.ndarray] = {}
        samples: dict[str, list[np.ndarray]] = defaultdict(list)
        for story in stories:
            for kind in (kind for kind in KINDS if keys_of(story, kind)):
                for name, x in describe(story, kind).items():
                    if name.startswith("vector/"):
                        moments = [np.full(x.shape[1:], len(x)), x.sum(0), (x * x).sum(0)]
                        sums[name] = sums.get(name, 0) + np.array(moments, dtype=np.float64)
                        samples[name].append(_upper(x)[:_SAMPLED].copy())
        normalizer = cls({name: list(moments.shape[1:]) for name, moments in sums.items()})
        for name, (n, total, squares) in sums.items():
            deviation = np.sqrt(np.maximum(squares / n - (total / n) ** 2, 1e-6))
            normalizer.get_buffer(name).copy_(torch.tensor(np.stack([total / n, deviation])))
        for name in _whitened(normalizer.shapes):
            rows = torch.from_numpy(np.concatenate(samples[name]))
            variance, directions = torch.linalg.eigh(rows.T.corrcoef().nan_to_num().double())
            variance, directions = variance[-_DIRECTIONS:] + 1, directions[:, -_DIRECTIONS:]
            # x - x @ S @ S.T leaves these directions with the variance of the least of them.
            shrink = (1 - (variance[0] / variance).sqrt()).sqrt()
            normalizer.get_buffer(f"shrink {name}").copy_(directions * shrink)
        # Counting by story keeps a training story's own words as rare as a new story's.
        seen = bags((t for a in s for t in terms(a.parsed, range(len(a.parsed)))) for s in stories)
        frequency = np.bincount(seen.indices, minlength=BUCKETS).clip(min=2)
        normalizer.idf.copy_(torch.tensor(np.log((len(stories) + 10) / frequency)))
        return normalizer

    def forward(self, raw: Table) -> Table:
        """Unit vectors and unit TF-IDF bags, and how typical each mention is of its story."""
        table, idf = dict(raw), to_numpy(self.idf)
        for name in self.shapes:
            mean, deviation = self.get_buffer(name).cpu()
            standard = (torch.from_numpy(raw[name]) - mean).div_(deviation)
            table[name] = nn.functional.normalize(standard, dim=2).half().numpy()
        for name in _whitened(self.shapes):
            x = torch.from_numpy(_upper(table[name])).float()
            shrink = self.get_buffer(f"shrink {name}").cpu()
            white = nn.functional.normalize(x - x @ shrink @ shrink.T, dim=1)
            table[name.replace("/", "/whitened ")] = white[:, None].half().numpy()
        table |= {name: weighted(raw[name], idf) for name in raw if name.startswith("bag/")}
        return table | _typicality(table) | {"number/rarity": idf[raw["id/lemma"] % BUCKETS]}


def _typicality(table: Table) -> Table:
    """Measured over documents, not mentions, so that it does not grow with their length."""
    documents, document = np.unique(table["id/document"], return_inverse=True)
    lemma = np.unique(table["id/lemma"], return_inverse=True)[1]
    spread = np.bincount(np.unique(np.stack([lemma, document]), axis=1)[0])[lemma]
    heads = torch.from_numpy(table["vector/head 0"][:, -1]).float()
    cosines = (heads @ heads.T).fill_diagonal_(0).numpy()
    # Sorted, since the last digit of a sum depends on its order, and that here on the ids.
    best = np.sort([cosines[document == number].max(0) for number in range(len(documents))], 0)
    return {
        "number/frequency": ((spread - 1) / len(documents)).astype(np.float32),
        "number/density": np.mean(best, axis=0),
    }
