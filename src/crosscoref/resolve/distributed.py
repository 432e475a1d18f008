"""Runs stories on Dask. The blocks are those of one process, so the clusters are the same."""

import logging
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.inference.blocks import Passage, Resolved, join_blocks, resolve_block
from crosscoref.inference.model import Model
from crosscoref.resolve.runners import Advance, Finished, Work

_LOCK = threading.Lock()  # a worker's threads share one model, which loads on first use


@dataclass(frozen=True)
class Job:
    """What a worker needs to know, small enough to send with every task."""

    model: str
    fingerprint: str
    thresholds: tuple[float, ...]


@lru_cache(maxsize=2)
def _model(name: str, fingerprint: str) -> Model:
    model = Model(name)
    if model.fingerprint != fingerprint:
        raise CrosscorefError(f"{name}: this worker's copy of the model is not the client's")
    return model


def run_block(job: Job, passages: list[Passage], alone: bool) -> list[Resolved]:
    with _LOCK:
        return resolve_block(_model(job.model, job.fingerprint), passages, job.thresholds, alone)


def run_story(job: Job, whole: bool, blocks: list[list[Resolved]]) -> list[Resolved]:
    parts = [part for block in blocks for part in block]
    if not whole:
        return parts
    with _LOCK:
        model = _model(job.model, job.fingerprint)
        return [Resolved(join_blocks(model, parts, job.thresholds[-1]), {})]


def run_on_dask(
    model: Model,
    thresholds: list[float],
    stories: Iterable[Work],
    advance: Advance,
    workers: int | None,
    scheduler: str | None,
) -> Finished:
    job = Job(model.name, model.fingerprint, tuple(thresholds))
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise CrosscorefError("--workers and --scheduler need the extra `distributed`") from None
    with ExitStack() as stack:
        target: Any = scheduler
        if not scheduler:
            target = stack.enter_context(_local_cluster(workers or 1))
        try:
            client = stack.enter_context(Client(target, timeout=20))
        except (OSError, ValueError) as error:
            raise CrosscorefError(
                f"{scheduler}: no Dask scheduler there: {first_line(error)}"
            ) from None
        running, waiting = as_completed(), iter(stories)
        open_work: dict[Any, Work] = {}
        while True:
            # Only enough to keep the workers busy, so that the corpus is never all in memory.
            room = 4 * max(sum(client.nthreads().values()), 1)
            while sum(len(w.blocks) for w in open_work.values()) < room and (
                work := next(waiting, None)
            ):
                alone = work.whole and len(work.blocks) == 1
                blocks = [
                    client.submit(partial(run_block, job, b, alone), pure=False)
                    for b in work.blocks
                ]
                future = client.submit(partial(run_story, job, work.whole), blocks, pure=False)
                open_work[future] = work
                running.add(future)
            if not open_work:
                return
            future = next(running)
            work = open_work.pop(future)
            try:
                yield work, future.result()
            except KilledWorker:
                raise CrosscorefError(
                    "a block killed several workers in turn; give them more memory"
                ) from None
            for block in work.blocks:
                advance(block)


@contextmanager
def _local_cluster(workers: int) -> Iterator[Any]:
    from dask import config
    from distributed import LocalCluster

    threads, script = str(max((os.cpu_count() or 1) // workers, 1)), sys.modules["__main__"]
    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")
    # A new worker would run the caller's script again, and needs nothing from it.
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        with (
            config.set({f"distributed.nanny.pre-spawn-environ.{name}": threads for name in names}),
            LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                memory_limit=0,
                silence_logs=logging.ERROR,
            ) as cluster,
        ):
            yield cluster
    finally:
        sys.modules["__main__"] = script
