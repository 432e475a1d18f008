"""What the joint loop needs from a scorer."""

from pathlib import Path
from typing import Protocol

from crosscoref.clustering.joint import Task
from crosscoref.features.article import Story


class Scorer(Protocol):
    def prepare(self, story: Story) -> Task: ...

    def save(self, folder: Path) -> None: ...
