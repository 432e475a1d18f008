"""What inference needs from a scorer."""

from pathlib import Path
from typing import Protocol, runtime_checkable

from crosscoref.linking.clusters import Joined
from crosscoref.reading.table import Table
from crosscoref.research.features.article import Story
from crosscoref.research.systems.joint import Task


class Clusterer(Protocol):
    def prepare(self, story: Story) -> Task: ...


class Scorer(Clusterer, Protocol):
    def save(self, folder: Path) -> None: ...


@runtime_checkable
class Joiner(Scorer, Protocol):
    """A scorer that can take a story of any size, block by block. Only such a one is exported."""

    def join(self, kind: str, blocks: list[Table], threshold: float) -> Joined:
        """Joins the blocks' clusters. Each table's `cluster` column says what stays together."""
