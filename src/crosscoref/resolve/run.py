"""What `resolve` and a collection's `add` share: their settings, checks and slow work."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, counted
from crosscoref.inference.model import Model

if TYPE_CHECKING:
    from crosscoref.inference.blocks import Passage
    from crosscoref.resolve.journal import Journal

log = logging.getLogger(__name__)
_ENGLISH = frozenset("the of and to that was is for with by from has have it at on in a".split())


@dataclass(frozen=True)
class Run:
    """It has `Resolver.resolve`'s keywords. Only the slow work loads PyTorch."""

    model: Model
    threshold: float | None = None
    groups: str = "auto"
    workers: int | None = None
    scheduler: str | None = None
    progress: bool | None = None
    client: Any = None  # Dask's, once connected

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise CrosscorefError(f"threshold must be from 0 to 1, not {self.threshold}")
        if self.groups not in ("auto", "one"):
            raise CrosscorefError(f"groups must be auto or one, not {self.groups!r}")
        if self.workers is not None and (self.workers < 1 or self.scheduler):
            raise CrosscorefError("give at least one worker, or a scheduler, but not both")

    @property
    def thresholds(self) -> list[float]:
        from crosscoref.clustering.joint import schedule

        values = dict(self.model.manifest.threshold)
        if self.threshold is not None:
            values.update(start=self.threshold, stop=self.threshold)
        return schedule(**values)

    def accept(self, documents: Iterable[Document]) -> Spool:
        spool = Spool(map(self._checked, documents))
        _warn_of_other_languages(spool)
        return spool

    @contextmanager
    def connected(self) -> Iterator["Run"]:
        """With a client, if it is to run on Dask."""
        from crosscoref.resolve.distributed import connect

        if self.client or not (self.workers or self.scheduler):
            yield self
        else:
            with connect(self.workers, self.scheduler) as client:
                yield replace(self, client=client)

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        from crosscoref.resolve.distributed import map_on_dask

        return map_on_dask(self.client, function, items) if self.client else map(function, items)

    def bar(self, title: str, total: int) -> tqdm:
        return tqdm(
            desc=title,
            total=total,
            bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left",
            disable=self.progress is False,
            delay=0 if self.progress else 5,
            mininterval=1,
            smoothing=0,
        )

    def work_through(
        self,
        stories: Iterable[Iterable[list["Passage"]]],
        journal: "Journal",
        title: str,
        characters: int,
        *,
        whole: bool = True,
    ) -> list[str]:
        """Resolves each story's blocks, unless the journal has them. Returns their keys there."""
        from crosscoref.resolve.distributed import run_on_dask
        from crosscoref.resolve.journal import work_key
        from crosscoref.resolve.runners import Work, run_here

        model, thresholds, keys = self.model, self.thresholds, list[str]()

        def unfinished() -> Iterator[Work]:
            for blocks in map(list, stories):
                keys.append(work_key(model.fingerprint, thresholds, blocks))
                if journal.get(keys[-1]):
                    # Work done earlier must not count towards the rate.
                    bar.total -= sum(len(passage.text) for block in blocks for passage in block)
                else:
                    yield Work(keys[-1], blocks, whole)

        def advance(block: list["Passage"]) -> None:
            bar.update(sum(len(passage.text) for passage in block))

        with self.connected() as run, self.bar(title, characters) as bar:
            if run.client:
                finished = run_on_dask(model, thresholds, unfinished(), advance, run.client)
            else:
                finished = run_here(model, thresholds, unfinished(), journal, advance, characters)
            for work, resolved in finished:
                journal.put(work.key, resolved)
        return keys

    def _checked(self, document: Document) -> Document:
        if document.mentions is None and not self.model.has("tagger"):
            raise CrosscorefError(
                f"{document.id}: it has no mentions, and {self.model.folder} has no detector; "
                "give mentions, or train with mentions.source=predicted"
            )
        return document


def _warn_of_other_languages(documents: Sequence[Document]) -> None:
    def foreign(text: str) -> bool:
        words = re.findall(r"[^\W\d]+", text[:3000].lower())
        return len(text) > 200 and len(_ENGLISH.intersection(words)) < 3

    if ids := [document.id for document in documents if foreign(document.text)]:
        some = counted(len(ids), "document")
        log.warning("%s, such as %s, may not be English prose; expect poor clusters", some, ids[0])
