"""Finds the source files that a stage depends on, by following its imports.

The stage `plan` puts their digest in each stage's plan. So DVC reruns a stage when its own code
has changed, and dvc.yaml lists no source files.
"""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse
from os.path import isfile
from pathlib import Path

from crosscoref.research.settings import scorer_folder

_PACKAGE = "src/crosscoref"
# These only move bytes, report faults or pass parameters on, so they shape no result.
_PLUMBING = (
    "stages/common.py",
    "crosscoref/*.py",
    "settings.py",
    "research/sections.py",
    *(
        f"experiments/{name}.py"
        for name in ("plan", "variants", "own_files", "repository", "timing")
    ),
)
_NOT_PLUMBING = "crosscoref/hardware.py"  # it chooses the precision
_LOADS_SCORERS = "systems/loading.py"  # imports a scorer by its kind


class Sources:
    """The source of the clone at `root`, as it is now. Each file is read once."""

    def __init__(self, root: Path, scorer_kind: str) -> None:
        self.root, self.scorer_kind = root, scorer_kind
        self._needs = cache(self._direct_needs)
        self._digest = cache(self._file_digest)

    def digest(self, stage: str) -> str:
        digests = sorted(map(self._digest, self.files(stage)))
        return hashlib.sha256(b"".join(digests)).hexdigest()[:20]

    def files(self, stage: str) -> set[Path]:
        """The stage's script, all that it imports directly or not, and their data files."""
        found, waiting = set(), {self.root / f"stages/{stage}.py"}
        while waiting:
            found |= waiting
            waiting = {needed for path in waiting for needed in self._needs(path)} - found
        return found

    def _direct_needs(self, path: Path) -> list[Path]:
        if path.suffix != ".py":
            return []
        modules = set(_imported_files(self.root, path))
        if path.match(_LOADS_SCORERS):
            modules.update(path.parent.glob(f"**/{scorer_folder(self.scorer_kind)}/**/*.py"))
        return [*filterfalse(_is_plumbing, modules), *_data_files(self.root, path)]

    def _file_digest(self, path: Path) -> bytes:
        name = path.relative_to(self.root).as_posix()
        return hashlib.sha256(name.encode() + path.read_bytes()).digest()


@cache
def _is_plumbing(path: Path) -> bool:
    return any(map(path.match, _PLUMBING)) and not path.match(_NOT_PLUMBING)


def _imported_files(root: Path, module: Path) -> Iterator[Path]:
    for level, name in _imports(module.read_bytes()):
        folders = [str(module.parents[level - 1])] if level else [f"{root}/src", f"{root}/stages"]
        candidates = (f"{folder}/{name.replace('.', '/')}.py" for folder in folders)
        yield from map(Path, filter(isfile, candidates))  # pathlib would take ten times as long


@cache
def _imports(source: bytes) -> list[tuple[int, str]]:
    """Each name that may be an imported module, with its number of leading dots."""
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = [node.module] if node.module else []
            members = [".".join([*package, alias.name]) for alias in node.names]
            found += [(node.level, name) for name in package + members]
    return found


def _data_files(root: Path, module: Path) -> list[Path]:
    """If a module looks for files of the package: those beside it, and its labels or weights."""
    source = module.read_bytes()
    if not re.search(rb"__file__|__package__|importlib.resources", source):
        return []
    files = list(module.parent.iterdir())
    if b'"labels"' in source:
        files += module.parent.glob("labels/*")
    if module.stem == "furniture":
        files += (root / _PACKAGE).glob("models/furniture/*")
    code_or_prose = ("", ".py", ".md")  # a hidden file such as .DS_Store has no suffix
    return [path for path in files if path.is_file() and path.suffix not in code_or_prose]
