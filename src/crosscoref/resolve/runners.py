"""Runs stories in this process or on Dask. Both do the same blocks, so give the same clusters."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import torch

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.inference.model import Model
from crosscoref.resolve.blocks import Found, Passage, Resolved, resolve_block
from crosscoref.resolve.journal import Journal, work_key
from crosscoref.resolve.stories import Job, join_blocks, run_block, run_story

T = TypeVar("T")
U = TypeVar("U")
_AHEAD = 4  # blocks begun before the oldest is waited for


class Work(NamedTuple):
    story: int
    key: str
    blocks: list[list[Passage]]


Finished = Iterator[tuple[Work, list[Found]]]
Advance = Callable[[list[Passage]], object]  # called for each finished block


def run_here(
    model: Model, job: Job, stories: Iterable[Work], journal: Journal, advance: Advance
) -> Finished:
    def resolve(task: tuple[Work, int]) -> tuple[Work, int, Resolved]:
        work, number = task
        key, alone = work_key(work.key, number), len(work.blocks) == 1
        if not (done := journal.get(key)):
            done = resolve_block(model, work.blocks[number], job.thresholds, alone)
            if not alone:
                journal.put(key, done)
        return work, number, done

    def tasks() -> Iterator[tuple[Work, int]]:
        for work in stories:
            model.load()
            yield from ((work, number) for number in range(len(work.blocks)))

    resolved = []
    for work, number, done in _two_at_a_time(resolve, tasks()):
        resolved.append(done)
        advance(work.blocks[number])
        if len(resolved) == len(work.blocks):
            yield work, join_blocks(model, resolved, job.thresholds[-1])
            for finished in range(len(resolved)):
                journal.forget(work_key(work.key, finished))
            resolved = []


def _two_at_a_time(function: Callable[[T], U], tasks: Iterator[T]) -> Iterator[U]:
    """`map` on two threads, each with half the cores: half of a block's work can use only one."""
    threads, first = torch.get_num_threads(), list(islice(tasks, 2))
    if threads < 2 or len(first) < 2:
        yield from map(function, chain(first, tasks))
        return
    torch.set_num_threads(threads // 2)
    pool = ThreadPoolExecutor(2)
    try:
        running = deque(pool.submit(function, task) for task in first)
        for task in tasks:
            running.append(pool.submit(function, task))
            if len(running) > _AHEAD:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def run_on_dask(
    job: Job, stories: Iterable[Work], advance: Advance, workers: int | None, scheduler: str | None
) -> Finished:
    try:
        from distributed import Client, KilledWorker, LocalCluster, as_completed
    except ImportError:
        raise CrosscorefError("--workers and --scheduler need the extra `distributed`") from None
    with ExitStack() as stack:
        target: Any = scheduler
        if not scheduler:
            threads = str(max((os.cpu_count() or 1) // (workers or 1), 1))
            stack.enter_context(_threads_per_worker(threads))
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                memory_limit=0,
                silence_logs=logging.ERROR,
            )
            target = stack.enter_context(cluster)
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
                alone = len(work.blocks) == 1
                blocks = [
                    client.submit(partial(run_block, job, b, alone), pure=False)
                    for b in work.blocks
                ]
                future = client.submit(partial(run_story, job), blocks, pure=False)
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


def _threads_per_worker(threads: str) -> Any:
    from dask import config

    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS")
    return config.set({f"distributed.nanny.pre-spawn-environ.{name}": threads for name in names})
