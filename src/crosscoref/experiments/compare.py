"""Finds the per-topic counts behind the two sides of `crosscoref compare`."""

import re
from pathlib import Path
from typing import Any

from crosscoref.documents.types import KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.evaluation.significance import Difference, paired_bootstrap
from crosscoref.experiments import repository
from crosscoref.files import read_json

Counts = dict[str, Any]  # kind -> protocol -> topic -> counts


def compare(
    a: str, b: str, split: str, key: Path | None, *, singletons: bool
) -> dict[str, Difference]:
    """By kind."""
    sides = [_runs(name, split, key) for name in (a, b)]
    protocol = "with_singletons" if singletons else "without_singletons"
    kinds = [kind for kind in sides[0][0] if all(kind in run for side in sides for run in side)]
    if not kinds:
        raise CrosscorefError(f"{a} and {b} have no kind of mention in common")
    return {
        kind: paired_bootstrap(
            [r[kind][protocol] for r in sides[0]], [r[kind][protocol] for r in sides[1]]
        )
        for kind in kinds
    }


def _runs(name: str, split: str, key: Path | None) -> list[Counts]:
    path = Path(name)
    if path.suffix == ".jsonl":
        if not key:
            raise CrosscorefError(f"{path}: scoring it needs --key, a labelled corpus")
        return [_score_output(path, key)]
    if path.exists():
        runs = [read_json((path if path.is_dir() else path.parent) / "topics.json")]
    else:
        known, seeds = repository.experiments(), re.compile(rf"{re.escape(name)}(-seed\d+)?")
        commits = [commit for own, commit in known.items() if seeds.fullmatch(own)]
        if not commits:
            raise CrosscorefError(
                f"{name}: no such output or experiment; there are: {', '.join(known) or 'none'}"
            )
        runs = [repository.json_at(commit, "metrics/topics.json") for commit in commits]
    for splits in ([own for own in run if own != "format"] for run in runs):
        if split not in splits:
            raise CrosscorefError(f"{name}: no split {split!r}; choose from {', '.join(splits)}")
    return [run[split] for run in runs]


def _score_output(path: Path, key: Path) -> Counts:
    from crosscoref.datasets.labelled import read_labelled
    from crosscoref.evaluation.pairs import read_response
    from crosscoref.evaluation.protocol import chains, key_chains, topic_counts
    from crosscoref.stories.groups import with_groups

    gold = with_groups(read_labelled(key))
    found = read_response(path, gold)
    return {
        kind: topic_counts(gold, truth, chains(gold, found, kind))
        for kind in KINDS
        if (truth := key_chains(gold, kind))
    }
