"""Opens the executor that does the slow work: a process pool on one machine, or Dask on many."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.connection import Connection, wait
from threading import Thread

from loky import ProcessPoolExecutor, cpu_count

from crosscoref.environment import free_memory
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.resolve.workers import Workers

WORKER_CHARACTERS = 60_000  # less text than this would not repay a worker's loading of the model
WORKER_MEMORY = 2_500_000_000  # bytes, at its peak on the most crowded blocks
_THREAD_LIMITS = "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"


def open_workers(
    count: int | None, scheduler: str | None, characters: int
) -> AbstractContextManager[Workers]:
    """The cluster at `scheduler`, or `count` processes, or as many as this much text repays."""
    if scheduler:
        return dask_cluster(scheduler)
    count = count or default_count(characters)
    return process_pool(count) if count > 1 else this_process()


def usable_cores() -> int:
    """The container's share of the cores, or fewer if PyTorch is set to use fewer threads."""
    import torch  # imported late, so that a new worker is watching its parent within moments

    return min(cpu_count(), torch.get_num_threads())


def default_count(characters: int) -> int:
    from crosscoref import hardware

    # A daemon may have no children, and a frozen program has no interpreter to start.
    if multiprocessing.current_process().daemon or getattr(sys, "frozen", False):
        return 1
    if hardware.device().type != "cpu":  # each worker would need its own room on the GPU
        return 1
    limits = usable_cores(), free_memory() // WORKER_MEMORY, characters // WORKER_CHARACTERS
    return max(min(limits), 1)


@contextmanager
def this_process() -> Iterator[Workers]:
    import torch

    threads = torch.get_num_threads()  # PyTorch counts the host's cores, even in a container
    torch.set_num_threads(usable_cores())
    try:
        yield Workers()
    finally:
        torch.set_num_threads(threads)


@contextmanager
def process_pool(count: int) -> Iterator[Workers]:
    """Opens a loky pool, which neither forks nor runs the caller's script again."""
    threads = max(usable_cores() // count, 1)
    environment = dict.fromkeys(_THREAD_LIMITS, str(threads))
    environment["PYTHONSAFEPATH"] = "1"  # a user's random.py must not be taken for Python's
    environment["LOKY_MAX_MEMORY_LEAK_SIZE"] = "8e9"  # or loading a model counts as a leak
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    with lifeline, held_end:
        pool = ProcessPoolExecutor(
            count, initializer=_follow_parent, initargs=(lifeline,), env=environment
        )
        try:
            yield Workers(pool, lambda: count)
        except BrokenExecutor as error:
            raise CrosscorefError(
                "a worker process died, most likely for lack of memory; "
                f"run again with --workers {count // 2}"
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


def _follow_parent(lifeline: Connection) -> None:
    """Makes a worker leave Ctrl-C to its parent, and end when the parent does, however it dies."""

    def watch() -> None:
        wait([lifeline])  # nothing is ever sent, so this returns when the other end closes
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CrosscorefError("--scheduler needs the extra `distributed`") from None
    try:
        client = Client(address, timeout=20, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrosscorefError(f"{address}: no Dask scheduler there: {first_line(error)}") from None
    try:
        yield Workers(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
    except KilledWorker:
        cause = "a task killed several workers in turn; give them more memory"
        raise CrosscorefError(f"{address}: {cause}") from None
    except CancelledError:
        raise CrosscorefError(f"{address}: the scheduler stopped, or cancelled the work") from None
    finally:
        client.close()
