"""Runs stories on Dask. The blocks are those of one process, so the clusters are the same."""

import logging
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

from crosscoref.environment import collecting_seldom
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.inference.blocks import Resolved, join_blocks, resolve_block
from crosscoref.inference.model import Model
from crosscoref.resolve.runners import Advance, Finished, Work

_LOCK = threading.Lock()  # a worker's threads share one model, which loads on first use
_BATCH = 2**18  # bytes of small items that make a task worth its overhead
# Functions travel as bytes, and open within a task: an error in transit would hang Dask.
_opened = lru_cache(maxsize=1)(pickle.loads)


@contextmanager
def connect(workers: int | None, scheduler: str | None) -> Iterator[Any]:
    """A client of local workers, or of the scheduler."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CrosscorefError("--workers and --scheduler need the extra `distributed`") from None
    with ExitStack() as stack:
        target = scheduler or stack.enter_context(_local_cluster(workers or 1))
        try:
            client = stack.enter_context(Client(target, timeout=20))
        except (OSError, ValueError) as error:
            cause = f"no Dask scheduler there: {first_line(error)}"
            raise CrosscorefError(f"{scheduler}: {cause}") from None
        try:
            yield client
        except KilledWorker:
            cause = "a task killed several workers in turn; give them more memory"
            raise CrosscorefError(cause) from None


def map_on_dask(client: Any, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """`map`, in order. The function is sent once, and the items in batches."""
    sent, running = client.submit(bytes, pickle.dumps(function), pure=False), deque[Any]()
    room = _room(client)
    for batch in _batches(map(pickle.dumps, items)):
        running.append(client.submit(partial(_map_batch, batch), sent, pure=False))
        if len(running) > room:
            yield from running.popleft().result()
    while running:
        yield from running.popleft().result()


def _batches(items: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        if (size := size + len(item)) >= _BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _map_batch(batch: list[bytes], function: bytes) -> list[Any]:
    return [*map(_opened(function), map(pickle.loads, batch))]


def run_on_dask(
    model: Model, thresholds: list[float], stories: Iterable[Work], advance: Advance, client: Any
) -> Finished:
    from distributed import as_completed

    def submit(function: Callable[..., Any], *awaited: Any) -> Any:
        return client.submit(partial(_in_turn, pickle.dumps(function)), *awaited, pure=False)

    running, waiting, open_work = as_completed(), iter(stories), dict[Any, Work]()
    while True:
        room = _room(client)
        while sum(len(w.blocks) for w in open_work.values()) < room and (
            work := next(waiting, None)
        ):
            alone = work.whole and len(work.blocks) == 1
            blocks = [
                submit(partial(resolve_block, model, b, thresholds, alone)) for b in work.blocks
            ]
            future = submit(partial(_story, model, thresholds[-1], work.whole), blocks)
            open_work[future] = work
            running.add(future)
        if not open_work:
            return
        work = open_work.pop(future := next(running))
        yield work, future.result()
        for block in work.blocks:
            advance(block)


def _room(client: Any) -> int:
    """Tasks enough to keep the workers busy, so that the corpus is never all in memory."""
    return 4 * max(sum(client.nthreads().values()), 1)


@collecting_seldom()
def _in_turn(function: bytes, *arguments: Any) -> Any:
    with _LOCK:
        return pickle.loads(function)(*arguments)


def _story(
    model: Model, threshold: float, whole: bool, blocks: list[list[Resolved]]
) -> list[Resolved]:
    parts = [part for block in blocks for part in block]
    return [Resolved(join_blocks(model, parts, threshold), {})] if whole else parts


@contextmanager
def _local_cluster(workers: int) -> Iterator[Any]:
    from dask import config
    from distributed import LocalCluster

    threads, script = str(max((os.cpu_count() or 1) // workers, 1)), sys.modules["__main__"]
    environ = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), threads)
    # Dask's own limits hand every large block back to the kernel, and faulting them in is slow.
    environ |= {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
    settings = {f"distributed.nanny.pre-spawn-environ.{k}": v for k, v in environ.items()}
    # A new worker would run the caller's script again, and needs nothing from it.
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        with (
            config.set(settings | {"distributed.worker.profile.enabled": False}),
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
