"""Tells which of a folder's files are the user's documents, and why each other one is not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from crosscoref.documents.outputs import DOCUMENTS, output_kind

# By a file's ending. "auto" leaves it to the content.
FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl", ".json"), "json"),
    ".csv": "csv",
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".parquet": "parquet",
    **dict.fromkeys((".html", ".htm"), "html"),
    **dict.fromkeys((".docx", ".doc", ".rtf", ".pdf", ".xml", ".rss", ".atom"), "auto"),
}
_OUTPUTS = "earlier outputs"


def list_folder(
    folder: Path, skip: Collection[Path] = ()
) -> tuple[list[Path], dict[str, list[Path]]]:
    """The files to read, at any depth, and the others by the reason for leaving them out."""
    skipped_paths, by_reason = {path.resolve() for path in skip}, defaultdict(list)
    for path, reason in sorted(_walk(folder)):
        if path.resolve() not in skipped_paths:
            by_reason[reason].append(path)
    files = by_reason.pop("", [])
    if not files:  # outputs that are alone in a folder are there to be read
        for path in by_reason.pop(_OUTPUTS, []):
            (files if output_kind(path) == DOCUMENTS else by_reason[_OUTPUTS]).append(path)
    return files, by_reason


def _walk(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in folder.iterdir():
        reason = _reason_to_skip(path)
        if path.is_dir() and not reason:
            yield from _walk(path)
        else:
            yield path, reason


def _reason_to_skip(path: Path) -> str:
    """Why a file or folder is left out, or "" if it is to be read."""
    if path.name.startswith((".", "__MACOSX", "~$", "_SUCCESS")):
        return "hidden files"
    if path.is_dir():
        if path.is_symlink():
            return "links to folders (name them to read them)"
        page = re.fullmatch(r"(.+)_files", path.name)
        saved = page and any(path.with_name(page[1] + e).is_file() for e in (".html", ".htm"))
        return "parts of saved pages" if saved else ""
    if path.suffix.lower() not in FORMATS or not path.is_file():
        return "files of other types"
    if path.stem.lower() in ("readme", "license", "licence"):
        return "READMEs and licences"
    return _OUTPUTS if output_kind(path) else ""
