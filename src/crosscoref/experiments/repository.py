"""The Git and DVC repository in the current folder."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crosscoref.errors import CrosscorefError
from crosscoref.experiments.variants import Flat, flatten, parse_yaml, read_yaml


def git(*arguments: str) -> str:
    done = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8")
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1:] or ["failed"]
        raise CrosscorefError(f"git {arguments[0]}: {cause[0]}; run this in a clone of crosscoref")
    return done.stdout


def dvc(*arguments: str) -> bool:
    """Stages call `python`, which must be this one even if its environment is not activated."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "dvc", *arguments]
    done = subprocess.run(command, env=os.environ | {"PATH": path}, stdout=sys.stderr)
    return not done.returncode


def experiments() -> dict[str, str]:
    """The commit of the newest experiment of each name."""
    listing = git(
        "for-each-ref", "--sort=committerdate", "--format=%(refname) %(objectname)", "refs/exps"
    )
    refs = (line.split() for line in listing.splitlines())
    return {ref.rpartition("/")[2]: commit for ref, commit in refs if ref.count("/") == 4}


def run_experiment(name: str, flags: list[str]) -> bool:
    """An earlier one of this name is replaced only on success.

    DVC's own way to reuse a name, --force, would also run every stage again.
    """
    if name not in experiments():
        return dvc("exp", "run", "--temp", "--name", name, *flags)
    scratch = f"{name}-{os.getpid()}"
    return run_experiment(scratch, flags) and dvc("exp", "rename", "--force", scratch, name)


def json_at(commit: str, path: str) -> Any:
    return json.loads(git("show", f"{commit}:./{path}"))


def committed_params() -> Flat:
    return flatten(parse_yaml(git("show", "HEAD:./params.yaml"), "params.yaml"))


def dependencies() -> dict[str, list[str]]:
    stages = read_yaml("dvc.yaml")["stages"]
    return {name: stage.get("deps", []) for name, stage in stages.items()}


def digest_files(names: Iterable[str | Path]) -> str:
    """Of the content of these files and folders, and of the names within a folder."""
    digest = hashlib.sha256()
    for root in map(Path, names):
        for path in sorted(root.rglob("*")) or [root]:
            if path.is_file() and path.suffix != ".pyc":
                digest.update(bytes(path.relative_to(root)))
                with path.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:20]
