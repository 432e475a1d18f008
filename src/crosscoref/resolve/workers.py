"""Feeds an executor a few tasks at a time, so that a pile is never all in memory."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from functools import lru_cache
from typing import Any, TypeVar

from crosscoref.environment import collecting_seldom

T = TypeVar("T")
# A task takes items until it has this many bytes: enough to be worth its overhead, and so few
# articles that the workers finish together.
BATCH_BYTES = 2**12
_TASKS_PER_WORKER = 4  # so that a worker's next task is waiting for it
_MODEL_LOCK = threading.Lock()  # a Dask worker's threads share one model


class Workers:
    """With no executor, the work is done in this process.

    `count` says how many workers there are now, since a cluster can grow.
    """

    def __init__(
        self, executor: Executor | None = None, count: Callable[[], int] = lambda: 1
    ) -> None:
        self._executor, self._count = executor, count

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """Like the built-in: lazy, and in order."""
        if self._executor is None:
            yield from map(function, items)
            return
        pickled_function, running = pickle.dumps(function), deque[Future[list[T]]]()
        # The function goes with every batch, so a large one calls for large batches.
        for batch in _batches(items, max(BATCH_BYTES, len(pickled_function))):
            running.append(self._executor.submit(_run_batch, pickled_function, batch))
            if len(running) >= _TASKS_PER_WORKER * max(self._count(), 1):
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()

    def warm_up(self, function: Callable[[Any], object], item: object) -> None:
        """Starts this call once for each worker, and does not wait for it."""
        if self._executor:
            for _ in range(self._count()):
                self._executor.submit(_run_batch, pickle.dumps(function), [pickle.dumps(item)])


def _batches(items: Iterable[Any], least_bytes: int) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for item in map(pickle.dumps, items):
        batch.append(item)
        size += len(item)
        if size >= least_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


# Work travels as bytes, and is opened within the task. A model that a worker cannot open is then
# that task's error, where in transit it would break a pool and hang Dask.
_open_function = lru_cache(maxsize=1)(pickle.loads)


@collecting_seldom()
def _run_batch(function: bytes, items: list[bytes]) -> list[Any]:
    with _MODEL_LOCK:
        opened = _open_function(function)
        return [opened(pickle.loads(item)) for item in items]
