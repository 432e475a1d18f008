"""What inference needs from a scorer."""

from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from crosscoref.clustering.joint import Task
from crosscoref.features.article import Story
from crosscoref.scorers.table import Table


class Scorer(Protocol):
    def prepare(self, story: Story) -> Task: ...

    def save(self, folder: Path) -> None: ...


class Joined(NamedTuple):
    """Over the clusters of all blocks, laid end to end: each [n_clusters]."""

    labels: np.ndarray
    strength: np.ndarray  # how surely it belongs with those that it joined, or NaN


@runtime_checkable
class Joiner(Scorer, Protocol):
    """A scorer that can take a story of any size, block by block. Only such a one is exported."""

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        """`blocks` holds each block's `Task.summary`."""
