"""Which of a folder's files are the user's documents, and which are something else."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from crosscoref.documents import pages
from crosscoref.documents.records import FORMAT_FIELD
from crosscoref.documents.tabulate import TABLES
from crosscoref.errors import CrosscorefError

FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl", ".json"), "json"),
    ".csv": "csv",
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".parquet": "parquet",
    **dict.fromkeys((".html", ".htm"), "html"),
}
_OUTPUTS = "earlier outputs"
# How our JSON Lines, reports and tables begin. Later releases add columns only at the end.
_DOCUMENTS = rf'\{{"id": .*, "{FORMAT_FIELD}": \d+\}}\r?\n'
_HEADERS = [list(columns)[:8] for columns in TABLES.values()]
_OURS = (
    _DOCUMENTS,
    r"<!doctype html>\s[\s\S]{0,300}default-src 'none'; style-src 'unsafe-inline'; script-src",
    *map("[,\t]".join, _HEADERS),
    *(rf'\{{"{first}": ' + "".join(f'(?>.*?, "{c}": )' for c in rest) for first, *rest in _HEADERS),
)


def list_folder(
    folder: Path, skip: Collection[Path] = ()
) -> tuple[list[Path], dict[str, list[Path]]]:
    """The files to read, at any depth, and the others by the reason for leaving them out."""
    found, left_out = defaultdict(list), {path.resolve() for path in skip}
    for path, reason in sorted(_walk(folder)):
        if path.resolve() not in left_out:
            found[reason].append(path)
    if "" not in found and _OUTPUTS in found:  # alone in a folder, they are there to be read
        for path in found.pop(_OUTPUTS):
            found["" if re.match(_DOCUMENTS, _head(path)) else _OUTPUTS].append(path)
    return found.pop("", []), found


def is_output(path: Path) -> bool:
    """Whether crosscoref wrote this file."""
    if path.suffix.lower() != ".parquet":
        return re.match("|".join(_OURS), _head(path)) is not None
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 100_000, 0))
        return b'crosscoref\x18\r{"format": ' in file.read()  # the footer's metadata


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return (file.read(1000) + file.readline(1 << 28)).decode("utf-8-sig", "replace")


def check_targets(targets: Collection[Path], inputs: Collection[Path]) -> None:
    """Refuse outputs that cannot be written or would replace an input, before the slow work."""
    named = [path for path in inputs if str(path) != "-" and not path.is_dir()]
    named += [Path("/dev/stdin")] * any(str(path) == "-" for path in inputs)
    for target in targets:
        taken = list(named)
        if target.is_file() and target.stat().st_size and not is_output(target):
            found = (path for folder in inputs if folder.is_dir() for path, _ in _walk(folder))
            taken += [path for path in found if path.suffix.lower() in FORMATS]
        if any(_same(target, path) for path in taken):
            raise CrosscorefError(
                f"{target}: it is also an input or another output; choose another name"
            )
        named.append(target)
        folder = next(parent for parent in target.resolve().parents if parent.exists())
        if target.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise CrosscorefError(f"{target}: cannot write a file there")


def _same(a: Path, b: Path) -> bool:
    return a.samefile(b) if a.is_file() and b.is_file() else a.resolve() == b.resolve()


def _walk(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in folder.iterdir():
        reason = _reason_to_skip(path)
        if path.is_dir() and not reason:
            yield from _walk(path)
        else:
            yield path, reason


def _reason_to_skip(path: Path) -> str:
    if path.name.startswith((".", "__MACOSX")):
        return "hidden files"
    if path.is_dir():
        if path.is_symlink():
            return "links to folders (name them to read them)"
        page = re.fullmatch(r"(.+)_files", path.name)
        saved = page and any(path.with_name(page[1] + e).is_file() for e in (".html", ".htm"))
        return "parts of saved pages" if saved else ""
    format = FORMATS.get(path.suffix.lower())
    if not format or not path.is_file():
        return "files of other types"
    if path.stem.lower() in ("readme", "license", "licence"):
        return "READMEs and licences"
    if format != "text" and is_output(path):
        return _OUTPUTS
    return f"web pages ({pages.ADVICE})" if format == "html" and not pages.can_read_pages() else ""
