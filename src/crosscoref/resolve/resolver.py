"""The front door: documents in, clusters out."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Literal

from tqdm import tqdm

from crosscoref.documents.readers import Columns, as_documents
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError
from crosscoref.inference.model import Model
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
_ENGLISH = frozenset("the of and to that was is for with by from has have it at on in a".split())


class Resolver:
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, model: str | Path = "accurate") -> "Resolver":
        """ "accurate", "fast", or the folder of an exported model."""
        return cls(Model(model))

    def resolve(
        self,
        documents: Any,
        *,
        threshold: float | None = None,
        groups: Literal["auto", "one"] = "auto",
        link_names: bool = True,
        workers: int | None = None,
        scheduler: str | None = None,
        work_dir: str | Path | None = None,
        progress: bool | None = None,
        text_column: str = "text",
        id_column: str | None = None,
        title_column: str | None = None,
        date_column: str = "date",
    ) -> Result:
        """Cluster the events and entities of strings, spaCy Docs, dictionaries or Documents.

        threshold: from 0 to 1; higher merges less. The shipped models use 0.5.
        groups: "auto" keeps given groups and finds the other documents' stories; "one" treats
            everything as one story.
        link_names: make one cluster of a person, organisation or place named in several stories.
        workers, scheduler: run on this many local Dask workers, or on the cluster at an address.
        work_dir: keeps finished work, so that a killed call can be made again and go on.
        progress: show a progress bar; by default, if the work takes more than a few seconds.
        text_column, id_column, title_column, date_column: the fields or columns to read.
        """
        if threshold is not None and not 0 <= threshold <= 1:
            raise CrosscorefError(f"threshold must be from 0 to 1, not {threshold}")
        if groups not in ("auto", "one"):
            raise CrosscorefError(f"groups must be auto or one, not {groups!r}")
        if workers is not None and (workers < 1 or scheduler):
            raise CrosscorefError("give at least one worker, or a scheduler, but not both")
        columns = Columns(text_column, id_column, title=title_column, date=date_column)
        spool = Spool(self._checked(as_documents(documents, columns)))
        _warn_of_other_languages(spool)
        stories = _stories(spool, groups, self.model.manifest.similarity) if spool else {}

        # Imported only now, so that bad input is refused before PyTorch loads.
        from crosscoref.clustering.joint import schedule
        from crosscoref.inference.blocks import Resolved, blocks_of
        from crosscoref.resolve.distributed import run_on_dask
        from crosscoref.resolve.journal import Journal, work_key
        from crosscoref.resolve.naming import Namer
        from crosscoref.resolve.runners import Work, run_here

        override: dict[str, Any] = (
            {} if threshold is None else {"start": threshold, "stop": threshold}
        )
        thresholds = schedule(**self.model.manifest.threshold | override)
        journal, members = Journal(Path(work_dir) if work_dir else None), list(stories.items())
        output, namer = Spool(), Namer(link_names)
        ready: dict[int, Any] = {}
        written = 0

        def deliver(story: int, found: Any) -> None:
            """Stories finish in any order, but are named in one."""
            nonlocal written
            ready[story] = found
            while written in ready:
                name, indices = members[written]
                finished = namer.finish([spool[i] for i in indices], name, ready.pop(written))
                for index, document in zip(indices, finished, strict=True):
                    output[index] = document
                written += 1

        def unfinished() -> Iterator[Work]:
            for story, (_, indices) in enumerate(members):
                blocks = list(blocks_of(spool[index] for index in indices))
                key = work_key(self.model.fingerprint, thresholds, blocks)
                if done := journal.get(key):
                    # Work done earlier must not count towards the rate.
                    bar.total -= sum(len(passage.text) for block in blocks for passage in block)
                    deliver(story, done[0].mentions)
                else:
                    yield Work(story, key, blocks)

        def advance(block: Any) -> None:
            bar.update(sum(len(passage.text) for passage in block))

        with tqdm(
            desc=f"Resolving {len(spool):,} documents in {len(stories):,} stories",
            total=sum(len(document.text) for document in spool),
            bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left",
            disable=progress is False,
            delay=0 if progress else 5,
            mininterval=1,
            smoothing=0,
        ) as bar:
            if workers or scheduler:
                finished = run_on_dask(
                    self.model, thresholds, unfinished(), advance, workers, scheduler
                )
            else:
                finished = run_here(self.model, thresholds, unfinished(), journal, advance)
            for work, found in finished:
                journal.put(work.key, [Resolved(found, {})])
                deliver(work.story, found)
        return Result(output)

    def _checked(self, documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            if document.mentions is None and not self.model.detects:
                raise CrosscorefError(
                    f"{document.id}: it has no mentions, and {self.model.folder} has no detector; "
                    "give mentions, or train with mentions.source=predicted"
                )
            yield document


def _stories(documents: Sequence[Document], groups: str, similarity: float) -> dict[str, list[int]]:
    """Each story's documents, all in an order that depends on their content alone."""
    from crosscoref.stories.groups import group_documents

    keys = [
        (
            hashlib.sha256(" ".join(d.text.split()).encode("utf-8", "replace")).digest(),
            d.id,
            d.group,
        )
        for d in documents
    ]
    order = sorted(range(len(keys)), key=lambda index: keys[index][:2])
    given = {index: keys[index][2] if groups == "auto" else None for index in order}
    loose = [index for index in order if given[index] is None]
    numbers = [0] * len(loose)
    if groups == "auto" and loose:
        numbers = group_documents((documents[index].text for index in loose), similarity).tolist()
    found, stories = defaultdict(list), defaultdict(list)
    for index, number in zip(loose, numbers, strict=True):
        found[number].append(index)
    for index, group in given.items():
        if group is not None:
            stories[group].append(index)
    used = {group for _, _, group in keys}
    names = (name for n in count(1) if (name := f"story-{n}") not in used)
    return stories | dict(zip(names, sorted(found.values(), key=len, reverse=True), strict=False))


def _warn_of_other_languages(documents: Sequence[Document]) -> None:
    def foreign(text: str) -> bool:
        words = re.findall(r"[^\W\d]+", text[:3000].lower())
        return len(text) > 200 and len(_ENGLISH.intersection(words)) < 3

    if ids := [document.id for document in documents if foreign(document.text)]:
        log.warning(
            "%d documents, such as %s, do not look like English; expect poor clusters there",
            len(ids),
            ids[0],
        )
