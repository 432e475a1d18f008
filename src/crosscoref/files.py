"""Writing files atomically, and reading text however it was saved."""

import codecs
import io
import json
import logging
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

log = logging.getLogger(__name__)
_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
_LEGACY = {
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "mac-roman": "Mac Roman",
    "cp932": "Shift-JIS",
}
_SAMPLE = 1 << 25  # bytes from which the encoding is guessed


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
    """The scratch copies of `path` whose writers were killed."""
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
    """A failed write, as on a full disk, names no file of itself."""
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
    """Open text in `encoding`, or in the one that it seems to have. Line ends stay as they are."""
    name = name or str(path)
    try:
        raw = path.open("rb")
    except OSError as error:
        raise CrosscorefError(f"{name}: {error.strerror}") from None
    with raw:
        encoding = encoding or _encoding(raw.read(_SAMPLE), name)
        raw.seek(0)
        try:
            codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            text = io.TextIOWrapper(raw, encoding=codec, newline="")
        except LookupError:
            raise CrosscorefError(f"unknown encoding {encoding!r}") from None
        try:
            yield text
        except UnicodeError:
            advice = "save it as UTF-8, or see --encoding"
            raise CrosscorefError(f"{name}: not valid {encoding}; {advice}") from None


def _encoding(head: bytes, name: str) -> str:
    if head.lstrip().startswith(b"<"):
        found = chardet.detect(head, max_bytes=_SAMPLE, compat_names=False)
        if (declared := found["encoding"]) and found["mime_type"] == "text/html":
            return "cp1252" if declared == "iso8859-1" else declared  # as browsers read it
    # Behind spaces, "BMW" and "OTTO" are not taken for the signatures of a bitmap and a font.
    head = b"  " + head if head[:2].isalpha() else head
    encoding = chardet.detect(
        head, max_bytes=_SAMPLE, include_encodings=[*_UNICODE, *_LEGACY], compat_names=False
    )["encoding"]
    if not encoding:
        raise CrosscorefError(f"{name}: this is a binary file, not text")
    if encoding in _LEGACY and not head.isascii():
        notice = "%s: not Unicode, so read as %s (%s); if that is wrong, see --encoding"
        log.warning(notice, name, _LEGACY[encoding], encoding)
    return "utf-8" if encoding == "ascii" else encoding
