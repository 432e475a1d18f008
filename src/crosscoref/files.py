"""Writing files atomically, and reading text however it was saved."""

import codecs
import io
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from crosscoref.errors import CrosscorefError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which replaces `path` only on success."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        yield path  # a device or pipe, such as /dev/stdout, must not be replaced
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            shutil.rmtree(path)
        scratch.replace(path)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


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
def open_text(path: Path, name: str | None = None) -> Iterator[IO[str]]:
    """Open UTF-8, UTF-16, UTF-32 or Windows-1252 text, leaving line ends as they are."""
    name = name or str(path)
    try:
        raw = path.open("rb")
    except OSError as error:
        raise CrosscorefError(f"{name}: {error.strerror}") from None
    with raw:
        encoding = _encoding(raw, name)
        raw.seek(0)
        try:
            yield io.TextIOWrapper(raw, encoding=encoding, newline="")
        except UnicodeDecodeError:
            raise CrosscorefError(f"{name}: not valid {encoding}; save it as UTF-8") from None


def _encoding(raw: IO[bytes], name: str) -> str:
    head = raw.read(4096)
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    # Without a BOM, UTF-16 English has a zero in every other byte.
    for zeros, letters, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if head[zeros::2].count(0) > len(head) / 4 and 0 not in head[letters::2]:
            return encoding
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if b"\0" in head or controls > 2 + len(head) / 50 or head.startswith(b"%PDF-"):
        raise CrosscorefError(f"{name}: this is a binary file, not text")
    raw.seek(0)
    first_bad, any_utf8 = 0, False
    for number, line in enumerate(raw, 1):
        if not line.isascii():
            try:
                line.decode()
                any_utf8 = True
            except UnicodeDecodeError:
                first_bad = first_bad or number
    if first_bad and any_utf8:
        raise CrosscorefError(f"{name}:{first_bad}: mixes UTF-8 with another encoding")
    return "cp1252" if first_bad else "utf-8"
