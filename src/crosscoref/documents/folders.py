"""Which of a folder's files are the user's documents, and which are something else."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from crosscoref.documents.outputs import DOCUMENTS, check_target, output_kind
from crosscoref.errors import CrosscorefError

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
    found, left_out = defaultdict(list), {path.resolve() for path in skip}
    for path, reason in sorted(_walk(folder)):
        if path.resolve() not in left_out:
            found[reason].append(path)
    if "" not in found and _OUTPUTS in found:  # alone in a folder, they are there to be read
        for path in found.pop(_OUTPUTS):
            found["" if output_kind(path) == DOCUMENTS else _OUTPUTS].append(path)
    return found.pop("", []), found


def check_targets(targets: Collection[Path], inputs: Collection[Path]) -> None:
    """Refuse, before the slow work, outputs that would replace an input or a user's file."""
    named = [path for path in inputs if str(path) != "-" and not path.is_dir()]
    named += [Path("/dev/stdin")] * any(str(path) == "-" for path in inputs)
    for target in targets:
        if any(_same(target, path) for path in named):
            raise CrosscorefError(
                f"{target}: it is also an input or another output; choose another name"
            )
        named.append(target)
        check_target(target)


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
