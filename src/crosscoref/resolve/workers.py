"""Feeds an executor a few tasks at a time, so that a pile is never all in memory."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import lru_cache
from typing import Any, TypeVar

from crosscoref.environment import collecting_seldom

T = TypeVar("T")
BATCH_BYTES = 2**18  # of small items, to make a task worth its overhead
_TASKS_PER_WORKER = 3  # so that a worker's next task is waiting for it
_MODEL_LOCK = threading.Lock()  # a Dask worker's threads share one model


class Workers:
    """With no executor, each task runs at once in this process.

    `count` says how many workers there are now, since a cluster can grow.
    """

    def __init__(
        self, executor: Executor | None = None, count: Callable[[], int] = lambda: 1
    ) -> None:
        self._executor, self._count = executor, count
        self._running: dict[Future[Any], Callable[[Any], None]] = {}

    def start(self, task: Callable[[], T], then: Callable[[T], None]) -> None:
        """`then` gets the task's result, in the caller's thread, and may start further tasks."""
        if self._executor is None:
            then(task())
        else:
            self._running[self._executor.submit(_run_task, pickle.dumps(task))] = then

    def make_room(self) -> None:
        """Hands over results until there is room for another task."""
        self._wait_until_fewer_than(self._room())

    def finish(self) -> None:
        """Hands over every result."""
        self._wait_until_fewer_than(1)

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """Like the built-in: lazy, and in order."""
        if self._executor is None:
            yield from map(function, items)
            return
        pickled_function, running = pickle.dumps(function), deque[Future[list[T]]]()
        # The function goes with every batch, so a large one calls for large batches.
        for batch in _batches(items, max(BATCH_BYTES, len(pickled_function))):
            running.append(self._executor.submit(_run_batch, pickled_function, batch))
            if len(running) >= self._room():
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()

    def _room(self) -> int:
        return _TASKS_PER_WORKER * max(self._count(), 1)

    def _wait_until_fewer_than(self, limit: int) -> None:
        while len(self._running) >= limit:
            for future in wait(self._running, return_when=FIRST_COMPLETED).done:
                then = self._running.pop(future)
                then(future.result())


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
def _run_task(task: bytes) -> Any:
    with _MODEL_LOCK:
        return pickle.loads(task)()


@collecting_seldom()
def _run_batch(function: bytes, items: list[bytes]) -> list[Any]:
    with _MODEL_LOCK:
        opened = _open_function(function)
        return [opened(pickle.loads(item)) for item in items]
