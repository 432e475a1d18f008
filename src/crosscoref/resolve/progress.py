"""A line on standard error that names the current step. Quick steps show nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
QUIET_SECONDS = 2


@contextmanager
def step(title: str, *, hidden: bool = False, count: str = "") -> Iterator[tqdm]:
    """Shows the time so far, and `count`, in which `{n}` is the number of updates."""
    line = tqdm(
        desc=title,
        bar_format=f"{{desc}}: {count}{{elapsed}}",
        delay=QUIET_SECONDS,
        mininterval=0.5,
        miniters=0,
        leave=False,
        disable=hidden,
    )
    finished = Event()

    def keep_time() -> None:
        while not finished.wait(1):
            line.update(0)

    clock = Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        yield line
    finally:
        finished.set()
        clock.join()
        line.close()


@contextmanager
def counting(
    items: Iterable[T], title: str, total: int | None = None, *, hidden: bool = False
) -> Iterator[Iterator[T]]:
    """A step that yields the items, and shows how many have gone by."""

    def counted_items() -> Iterator[T]:
        for item in items:
            yield item
            line.update()

    count = f"{{n:,}} of {total:,}, " if total else "{n:,}, "
    with step(title, hidden=hidden, count=count) as line:
        yield counted_items()
