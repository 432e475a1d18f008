"""Runs stories on this machine, two blocks at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple, TypeVar

import torch

from crosscoref import hardware
from crosscoref.inference.blocks import Passage, Resolved, join_blocks, resolve_block
from crosscoref.inference.model import Model
from crosscoref.resolve.helper import Helper
from crosscoref.resolve.journal import Journal, work_key

T = TypeVar("T")
U = TypeVar("U")
_AHEAD = 4  # blocks begun before the oldest is waited for
HELPED_FROM = 150_000  # characters; for less, a second process would not repay its loading


class Work(NamedTuple):
    key: str
    blocks: list[list[Passage]]
    whole: bool = True  # if not, its blocks come back apart, to be joined with others


Finished = Iterator[tuple[Work, list[Resolved]]]
Advance = Callable[[list[Passage]], object]  # called for each finished block


def run_here(
    model: Model,
    thresholds: list[float],
    stories: Iterable[Work],
    journal: Journal,
    advance: Advance,
    characters: int,
) -> Finished:
    helper, threads = Helper(model, thresholds, journal), torch.get_num_threads()

    def resolve(task: tuple[Work, int], here: bool = False) -> tuple[Work, int, list[Resolved]]:
        """With no result, if the helper has left it in the journal."""
        work, number = task
        key, alone = work_key(work.key, number), work.whole and len(work.blocks) == 1
        done = journal.get(key)
        if not done and (here or not helper.resolved(key, work.blocks[number], alone)):
            done = resolve_block(model, work.blocks[number], thresholds, alone)
            if not alone:
                journal.put(key, done)
        return work, number, done

    def tasks() -> Iterator[tuple[Work, int]]:
        for work in stories:
            model.load()  # first, so that what must be downloaded is downloaded here
            if characters >= HELPED_FROM and threads > 1 and hardware.device().type == "cpu":
                helper.start(threads // 2)
            yield from ((work, number) for number in range(len(work.blocks)))

    resolved: list[Resolved] = []
    with closing(helper):
        for work, number, done in _two_at_a_time(resolve, tasks()):
            resolved += done or resolve((work, number), here=True)[2]
            advance(work.blocks[number])
            if number + 1 == len(work.blocks):
                if work.whole:
                    resolved = [Resolved(join_blocks(model, resolved, thresholds[-1]), {})]
                yield work, resolved
                for finished in range(len(work.blocks)):
                    journal.forget(work_key(work.key, finished))
                resolved = []


def _two_at_a_time(function: Callable[[T], U], tasks: Iterator[T]) -> Iterator[U]:
    """`map` on two threads, each with half the cores: half of a block's work can use only one."""
    threads, first = torch.get_num_threads(), list(islice(tasks, 2))
    # Only one thread may drive MPS.
    if threads < 2 or len(first) < 2 or hardware.device().type == "mps":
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
