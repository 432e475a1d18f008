"""The front door: documents in, clusters out."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from tqdm import tqdm

from crosscoref.documents.dates import document_dates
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
        dates = document_dates(spool, date_column)

        # Imported only now, so that bad input is refused before PyTorch loads.
        from crosscoref.clustering.joint import schedule
        from crosscoref.inference.blocks import Passage, Resolved, blocks_of
        from crosscoref.inference.pile import sort_pile
        from crosscoref.resolve.assembly import assemble
        from crosscoref.resolve.distributed import run_on_dask
        from crosscoref.resolve.journal import Journal, work_key
        from crosscoref.resolve.runners import Work, run_here

        model, output = self.model, Spool()
        override = {} if threshold is None else {"start": threshold, "stop": threshold}
        thresholds = schedule(**model.manifest.threshold | override)
        pile, keys = sort_pile(model, spool, dates, one=groups == "one"), list[str]()

        def unfinished() -> Iterator[Work]:
            for members in pile.stories.values():
                blocks = list(blocks_of((spool[index], dates[index]) for index in members))
                keys.append(work_key(model.fingerprint, thresholds, blocks))
                if journal.get(keys[-1]):
                    # Work done earlier must not count towards the rate.
                    bar.total -= sum(len(passage.text) for block in blocks for passage in block)
                else:
                    yield Work(keys[-1], blocks)

        def advance(block: list[Passage]) -> None:
            bar.update(sum(len(passage.text) for passage in block))

        with (
            TemporaryDirectory() as temporary,
            tqdm(
                desc=f"Resolving {len(spool):,} documents in {len(pile.stories):,} stories",
                total=sum(len(spool[i].text) for members in pile.stories.values() for i in members),
                bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left",
                disable=progress is False,
                delay=0 if progress else 5,
                mininterval=1,
                smoothing=0,
            ) as bar,
        ):
            journal = Journal(Path(work_dir or temporary))
            if workers or scheduler:
                finished = run_on_dask(model, thresholds, unfinished(), advance, workers, scheduler)
            else:
                finished = run_here(model, thresholds, unfinished(), journal, advance)
            for work, found in finished:
                journal.put(work.key, [Resolved(found, {})])
            for index, document in assemble(
                spool,
                dates,
                pile,
                lambda story: journal.get(keys[story])[0].mentions,
                linked=model.has("linker"),
                link_names=link_names,
            ):
                output[index] = document
        return Result(output)

    def _checked(self, documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            if document.mentions is None and not self.model.has("tagger"):
                raise CrosscorefError(
                    f"{document.id}: it has no mentions, and {self.model.folder} has no detector; "
                    "give mentions, or train with mentions.source=predicted"
                )
            yield document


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
