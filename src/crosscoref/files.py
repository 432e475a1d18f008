"""Writes files atomically, and opens text files."""

import codecs
import io
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import chardet
import psutil

from crosscoref.errors import CrosscorefError

_SAMPLE = 1 << 25  # bytes from which the encoding is found
_CERTAIN = 0.8  # chardet's confidence in valid Unicode or a declared charset; guesses get far less
_SEVEN_BIT = ("hz", "utf-7")  # plain text can look like these
_SUPERSETS: dict[Any, str | None] = {"ascii": None, "iso8859-1": "cp1252"}  # as browsers read it


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which replaces `path` only on success."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # a device or pipe, such as /dev/stdout, must not be replaced
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_leftovers(path)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        with blaming(path):
            if path.is_file():
                scratch.touch(0o600)  # private until it gets the old file's mode
            yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        if scratch.is_dir() and path.is_dir():
            shutil.rmtree(path)
        scratch.replace(path)
    finally:
        _remove(scratch)


def _remove_leftovers(path: Path) -> None:
    """Deletes the scratch copies of `path` whose writers were killed."""
    pattern = re.compile(rf"\.(\d{{1,9}})\.{re.escape(path.name)}")
    for found in filter(None, map(pattern.fullmatch, os.listdir(path.parent))):  # noqa: PTH208
        if not psutil.pid_exists(int(found[1])):
            _remove(path.with_name(found[0]))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def blaming(place: Path | str) -> Iterator[None]:
    """Gives a place to an `OSError` that names no file, as a full disk's does not."""
    try:
        yield
    except OSError as error:
        if error.errno and not error.filename:
            error.filename = str(place)
        raise


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise CrosscorefError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None


def read_text(path: Path) -> str:
    with open_text(path) as stream:
        return stream.read()


@contextmanager
def open_text(
    path: Path, name: str | None = None, encoding: str | None = None
) -> Iterator[IO[str]]:
    """Open text in the encoding that it shows or declares, or else in `encoding`, or else UTF-8.

    No other is guessed, since a wrong guess garbles names. Line ends stay as they are.
    """
    name = name or str(path)
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
        raw = path.open("rb")
    except LookupError:
        raise CrosscorefError(f"unknown encoding {encoding!r}; try cp1252 or latin-1") from None
    except OSError as error:
        raise CrosscorefError(f"{name}: {error.strerror}") from None
    with raw:
        found = chardet.detect(
            raw.read(_SAMPLE), max_bytes=_SAMPLE, exclude_encodings=_SEVEN_BIT, compat_names=False
        )
        shown = found["confidence"] >= _CERTAIN and found["encoding"]
        encoding = _SUPERSETS.get(shown, shown) or encoding or "utf-8"
        raw.seek(0)
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(raw, encoding=codec, newline="")
        try:
            yield text
        except UnicodeDecodeError as error:
            offset = raw.tell() - len(error.object) + error.start
            before = error.object[: error.start].decode(encoding, "replace")[-20:]
            raise CrosscorefError(
                f"{name}: byte 0x{error.object[error.start]:02x} at offset {offset}, after "
                f"{before!r}, is not valid {encoding}; mend it, or save the file as UTF-8; "
                "or name its encoding with --encoding, such as cp1252 for Windows"
            ) from None
        except UnicodeError as error:
            raise CrosscorefError(f"{name}: not valid {encoding}: {error}") from None
