"""Holds what one call of `resolve` or `add` works with: its options, workers and progress."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, TypeVar

from tqdm import tqdm

from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.environment import reporting_full_memory
from crosscoref.errors import CrosscorefError, counted
from crosscoref.resolve.model import Model
from crosscoref.resolve.progress import bar, counting, step
from crosscoref.resolve.workers import Workers

T = TypeVar("T")
log = logging.getLogger(__name__)
_ENGLISH = frozenset("the of and to that was is for with by from has have it at on in a".split())


@dataclass(frozen=True)
class Run:
    """The options of `Resolver.resolve`, checked before any library loads, and the workers."""

    model: Model
    threshold: float | None = None
    groups: str = "auto"
    workers: int | None = None
    scheduler: str | None = None
    progress: bool | None = None
    pool: Workers = field(default_factory=Workers)  # this process alone, until `connected`

    def __post_init__(self) -> None:
        threshold, workers = self.threshold, self.workers
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise CrosscorefError(f"threshold must be from 0 to 1, not {threshold!r}")
        if self.groups not in ("auto", "one"):
            raise CrosscorefError(f"groups must be auto or one, not {self.groups!r}")
        if workers is not None and not (isinstance(workers, Integral) and workers >= 1):
            raise CrosscorefError(f"workers must be a whole number, at least 1, not {workers!r}")
        if workers and self.scheduler:
            raise CrosscorefError("give workers or a scheduler, but not both")

    @property
    def thresholds(self) -> list[float]:
        from crosscoref.clustering.thresholds import schedule

        values = dict(self.model.manifest.threshold)
        if self.threshold is not None:
            values.update(start=self.threshold, stop=self.threshold)
        return schedule(**values)

    def accept(self, documents: Iterable[Document]) -> Spool:
        """Reads all input, so that a bad document stops the run before any slow work."""
        with self.counting(documents, "Checking") as given:
            spool = Spool(map(self._checked, given))
        with self.counting(spool, "Checking languages", len(spool)) as checked:
            foreign = [document.id for document in checked if _seems_foreign(document.text)]
        if foreign:
            message = "%s, such as %s, may not be English prose; expect poor clusters"
            log.warning(message, counted(len(foreign), "document"), foreign[0])
        return spool

    @contextmanager
    def connected(self, characters: int = 0) -> Iterator["Run"]:
        """The same run with its workers open. Their default number depends on `characters`."""
        from crosscoref.resolve.executors import open_workers

        with (
            reporting_full_memory(),
            open_workers(self.workers, self.scheduler, characters) as workers,
        ):
            yield replace(self, pool=workers)

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """Like the built-in, on the workers if they are open."""
        return self.pool.map(function, items)

    def step(self, title: str, count: str = "") -> AbstractContextManager[tqdm]:
        return step(title, hidden=self.progress is False, count=count)

    def counting(
        self, items: Iterable[T], title: str, total: int | None = None
    ) -> AbstractContextManager[Iterator[T]]:
        return counting(items, title, total, hidden=self.progress is False)

    def bar(self, title: str, total: int) -> AbstractContextManager[tqdm]:
        return bar(title, total, hidden=self.progress is False, at_once=bool(self.progress))

    def _checked(self, document: Document) -> Document:
        if document.mentions is None and not self.model.finds_mentions:
            raise CrosscorefError(
                f"{document.id}: it has no mentions, and {self.model.folder} has no detector; "
                "give mentions, or train with mentions.source=predicted"
            )
        return document


def _seems_foreign(text: str) -> bool:
    words = re.findall(r"[^\W\d]+", text[:3000].lower())
    return len(text) > 200 and len(_ENGLISH.intersection(words)) < 3
