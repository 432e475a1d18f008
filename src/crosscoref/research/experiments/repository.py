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
from crosscoref.research.experiments.variants import Flat, flatten, parse_yaml, read_yaml

_INPUTS = "Experiment with inputs "


def git(*arguments: str) -> str:
    done = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8")
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1:] or ["failed"]
        raise CrosscorefError(f"git {arguments[0]}: {cause[0]}; run this in a clone of crosscoref")
    return done.stdout


def dvc(*arguments: str) -> bool:
    """Runs DVC, and returns whether it succeeded. Stages get this `python`, even if its environment
    is not activated."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "dvc", *arguments]
    done = subprocess.run(command, env=os.environ | {"PATH": path}, stdout=sys.stderr)
    return not done.returncode


def origin() -> Path:
    """The user's clone, even for a stage that runs in an experiment's temporary copy."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def _experiment_refs() -> list[tuple[str, str, str]]:
    """Each experiment's name, Git ref and commit, the oldest first."""
    listing = git(
        "for-each-ref", "--sort=committerdate", "--format=%(refname) %(objectname)", "refs/exps"
    )
    refs = (line.split() for line in listing.splitlines())
    return [(ref.rpartition("/")[2], ref, commit) for ref, commit in refs if ref.count("/") == 4]


def experiments() -> dict[str, str]:
    """The commit of the newest experiment of each name, the oldest first."""
    commits: dict[str, str] = {}
    for name, _, commit in _experiment_refs():
        commits.pop(name, None)
        commits[name] = commit
    return commits


def run_experiment(name: str, inputs: str, flags: list[str]) -> bool:
    """Run it with the digest `inputs` in its commit message. Only on success does it replace
    earlier experiments of this name, whichever commits they started from.

    DVC's own way to reuse a name, --force, would also run every stage again.
    """
    scratch = f"{name}-{os.getpid()}" if name in experiments() else name
    # The temporary copy holds only what Git tracks, which a new scorer's file may not be yet.
    untracked = git("ls-files", "-z", "--others", "--exclude-standard", "--directory",
                    "--no-empty-directory", "src", "stages")  # fmt: skip
    copied = [f"--copy-paths={path}" for path in untracked.split("\0") if path]
    options = ["--temp", "--name", scratch, "--message", _INPUTS + inputs]
    if not dvc("exp", "run", *options, *copied, *flags):
        return False
    if scratch != name:
        refs = _experiment_refs()
        [(new_ref, commit)] = [(ref, commit) for found, ref, commit in refs if found == scratch]
        renamed = new_ref.removesuffix(scratch) + name
        git("update-ref", renamed, commit)
        for found, ref, _ in refs:
            if found in (name, scratch) and ref != renamed:
                git("update-ref", "-d", ref)
    return True


def inputs_of(commit: str) -> str:
    """The digest that `run_experiment` was given, or "" for an experiment made another way."""
    subject = git("log", "-1", "--format=%s", commit).strip()
    return subject.removeprefix(_INPUTS) if subject.startswith(_INPUTS) else ""


def json_at(commit: str, path: str) -> Any:
    return json.loads(git("show", f"{commit}:./{path}"))


def committed_params() -> Flat:
    return flatten(parse_yaml(git("show", "HEAD:./params.yaml"), "params.yaml"))


def dependencies() -> dict[str, list[str]]:
    stages = read_yaml("dvc.yaml")["stages"]
    return {name: stage.get("deps", []) for name, stage in stages.items()}


def digest_files(names: Iterable[str | Path]) -> str:
    """A digest of the content of these files and folders, and of the names within a folder."""
    digest = hashlib.sha256()
    for root in map(Path, names):
        for path in sorted(root.rglob("*")) or [root]:
            if path.is_file() and path.suffix != ".pyc":
                digest.update(bytes(path.relative_to(root)))
                with path.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:20]
