"""Defines the exception that users see, and helps to check arguments and word messages."""

from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any


class CrosscorefError(Exception):
    """Raised for bad input, a bad argument, or a missing model or download.

    Its message is one line that names the file, the place and the cause. The command line prints
    it after `error:`. Any other exception comes from the operating system, or is a bug.
    """


def checked_top(top: Any) -> int | None:
    if top is not None and (isinstance(top, bool) or not isinstance(top, Integral) or top < 1):
        raise CrosscorefError(f"top must be a whole number, at least 1, not {top!r}")
    return None if top is None else int(top)


def checked_text(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise CrosscorefError(f"{name} must be a string, not {type(value).__name__}")
    return value


def checked_path(path: Any) -> Path:
    return Path(path if isinstance(path, PathLike) else checked_text(path, "a path"))


def first_line(error: BaseException) -> str:
    """The gist of another library's exception."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def counted(number: int, noun: str) -> str:
    """Such as "1 story" or "1,200 stories"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def and_more(number: int) -> str:
    """The end of a list that leaves this many out: " and 3 more"."""
    return f" and {number:,} more" if number > 0 else ""


def listed(names: Iterable[Any]) -> str:
    """The first few names of a user's fields, each in quotes."""
    return ", ".join(repr(str(name)[:40]) for name in islice(names, 12)) or "none"
