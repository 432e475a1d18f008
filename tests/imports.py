"""Follows imports through the source, without running it."""

import ast
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/crosscoref"


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def imported_files(path):
    modules = [module.replace(".", "/") for module in imported_modules(path)]
    files = [
        base / f"{module}.py" for module in modules for base in (ROOT / "src", ROOT / "stages")
    ]
    if path == PACKAGE / "research/systems/loading.py":  # it imports by name
        files += [*path.parent.rglob("model.py"), *path.parent.glob("network/modules/*.py")]
    return [file for file in files if file.exists()]


def closure(path):
    files = [path]
    for file in files:
        files.extend(found for found in dict.fromkeys(imported_files(file)) if found not in files)
    return files


def plumbing(path):
    """It moves bytes, reports faults or reaches a stage through its plan, so shapes no result."""
    loose = path.parent == PACKAGE and path.name != "hardware.py"
    loose = loose or path == PACKAGE / "research/settings.py"
    return loose or path.parent.name == "experiments" or path == ROOT / "stages/common.py"
