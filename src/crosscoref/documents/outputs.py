"""Recognises the files that crosscoref wrote, so that an output replaces no other file."""

import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.tabulate import TABLES
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic

# The kinds of output. Messages call them by these words.
DOCUMENTS, TABLE, CONLL = "a file of resolved documents", "a table", "a CoNLL file"
GRAPH, REPORT, BRIEF = "a graph", "a report", "a brief"
_REWORKED = "a brief that someone has edited"  # no output replaces it

# A table is known by its first columns, since new ones go at the end.
_HEADERS = [list(columns)[:7] for columns in TABLES.values()]
_DELIMITED = ["[,\t]".join(header) for header in _HEADERS]
_AS_JSON = [
    rf'\{{"{first}": ' + "".join(f'(?>.*?, "{name}": )' for name in others)
    for first, *others in _HEADERS
]
# How each kind of text output begins, in this release and in all earlier ones.
_BEGINNINGS = {
    DOCUMENTS: rf'\{{"id":.*, ?"{FORMAT_FIELD}": ?\d+\}}\r?\n',  # jq leaves out the spaces
    TABLE: "|".join(_DELIMITED + _AS_JSON),
    CONLL: r"#begin document \(crosscoref\)",
    GRAPH: r'<\?xml .*\s+<graphml .*\s+<key id="kind" for="node" .*\s+<key id="label" for="node"',
    BRIEF: r'(?s:<!doctype html>.{0,500}<meta name="generator" content="crosscoref brief">)'
    "|<!-- crosscoref brief -->|story,date,dated_by,text,outlet,headline,published,link,",
    REPORT: r"(?s:<!doctype html>\s.{0,400})"
    "default-src 'none'; style-src 'unsafe-inline'; script-src",
}
_LONGEST_LINE = 1 << 28  # bytes


@contextmanager
def replacing(path: Path, kind: str) -> Iterator[Path]:
    """Yields a scratch path, then moves it to `path`. Refuses to replace a user's file."""
    check_target(path, kind)
    with atomic(path) as scratch:
        yield scratch


def check_targets(targets: Collection[Path], inputs: Collection[Path]) -> None:
    """Refuse, before the slow work, outputs that would replace an input or a user's file."""
    taken = [Path("/dev/stdin") if str(path) == "-" else path for path in inputs]
    for target in targets:
        if any(_are_one_file(target, path) for path in taken if not path.is_dir()):
            cause = "it is also an input or another output; choose another name"
            raise CrosscorefError(f"{target}: {cause}")
        taken.append(target)
        check_target(target)


def _are_one_file(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.is_file() and b.is_file() else a.resolve() == b.resolve()


def check_target(path: Path, kind: str | None = None) -> None:
    """Refuse a path that cannot be written, or that holds anything but our output of this kind.

    Without `kind`, any of our outputs may be there.
    """
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    is_device = path.exists() and not path.is_file()
    if path.is_dir() or not (is_device or (folder.is_dir() and os.access(folder, os.W_OK))):
        advice = "name a file in a folder that you may write to"
        raise CrosscorefError(f"{path}: cannot write a file there; {advice}")
    if path.is_file() and path.stat().st_size:
        found = output_kind(path)
        if not found or kind not in (None, found):
            cause = f"is {found}, not {kind}" if found else "is not an output of crosscoref"
            raise CrosscorefError(f"{path}: it exists and {cause}; choose another name")


def output_kind(path: Path) -> str | None:
    """The kind of output that a file is, whatever its name. None if crosscoref did not write it."""
    with path.open("rb") as file:
        head = file.read(1000)
        if head.startswith(b"PAR1"):  # Parquet, whose metadata is at its end
            file.seek(max(path.stat().st_size - 100_000, 0))
            return TABLE if b'crosscoref\x18\r{"format": ' in file.read() else None
        if head.startswith(b"PK\x03\x04"):  # a ZIP archive, as a Word file is
            if b"crosscoref brief" not in (properties := _word_properties(path)):
                return None
            return _REWORKED if re.search(rb"<cp:lastModifiedBy>[^<]", properties) else BRIEF
        if head.startswith(b'{"'):
            head += file.readline(_LONGEST_LINE)
    text = head.decode("utf-8-sig", "replace")
    kind = next((kind for kind, start in _BEGINNINGS.items() if re.match(start, text)), None)
    return _REWORKED if kind == BRIEF and _is_edited(path.read_bytes()) else kind


def _is_edited(brief: bytes) -> bool:
    if brief.startswith(b"<"):
        return brief != with_checksum(brief.rpartition(b"<!--")[0])
    return brief != with_checksum_cell(re.sub(rb"#[0-9a-f]{8}\r\n\Z", b"\r\n", brief))


def with_checksum_cell(table: bytes) -> bytes:
    """Fills a CSV's last cell, which is empty, with a code that will show whether someone has
    edited the file. A table without rows has no such cell."""
    if table.count(b"\n") == 1:
        return table
    return table.removesuffix(b"\r\n") + b"#%08x\r\n" % zlib.crc32(table)


def with_checksum(page: bytes) -> bytes:
    """Ends HTML or Markdown with a comment that will show whether someone has edited it."""
    return page + b"<!-- %08x -->\n" % zlib.crc32(page)


def _word_properties(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as file:
            return file.read(100_000)
    except (zipfile.BadZipFile, KeyError):
        return b""
