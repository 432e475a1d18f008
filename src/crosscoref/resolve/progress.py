"""Shows the current step in a line on standard error. Quick steps show nothing."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
QUIET_SECONDS = 2


def step(title: str, *, hidden: bool = False, count: str = "") -> AbstractContextManager[tqdm]:
    """Shows the time so far, and `count`, in which `{n}` is the number of updates."""
    return _line(title, f"{count}{{elapsed}}", delay=QUIET_SECONDS, leave=False, disable=hidden)


def bar(title: str, total: int, *, hidden: bool, at_once: bool) -> AbstractContextManager[tqdm]:
    """Shows how much of `total` the updates add up to. The line stays when it is done."""
    layout = "{percentage:3.0f}%|{bar}| {elapsed} done, {remaining} left"
    return _line(title, layout, total=total, delay=0 if at_once else 5, smoothing=0, disable=hidden)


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


@contextmanager
def _line(title: str, layout: str, **options: Any) -> Iterator[tqdm]:
    """Yields a progress line whose clock runs on even without updates."""
    line = tqdm(
        desc=title, bar_format=f"{{desc}}: {layout}", mininterval=0.5, miniters=0, **options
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
