"""Finds the scores of the systems that `crosscoref compare` names, with one run for each seed."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from crosscoref.documents.types import KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.research.evaluation.conll_topics import read_with_topics
from crosscoref.research.evaluation.protocol import (
    counts_by_topic,
    evaluate,
    file_stem,
    topic_counts,
)
from crosscoref.research.evaluation.significance import Difference, TopicCounts, paired_bootstrap
from crosscoref.research.experiments import repository

log = logging.getLogger(__name__)
_RESPONSE, _KEY = ".response.conll", ".key.conll"  # how the stage `score` ends its files' names


class Result(NamedTuple):
    """One run on one kind of mention. Each part has "with_singletons" and "without_singletons"."""

    scores: dict[str, Any] | None  # of the whole split; None if only the topics' counts were kept
    topics: dict[str, TopicCounts]


Run = dict[str, Result]  # by kind


def compare(
    a: str, b: str, split: str, key: Path | None, *, singletons: bool
) -> dict[str, Difference]:
    """The difference between systems `a` and `b`, for each kind of mention that both have."""
    systems = [read_runs(name, split, key) for name in (a, b)]
    return {
        kind: difference(systems[0], systems[1], kind, singletons=singletons)
        for kind in common_kinds(systems)
    }


def protocol(singletons: bool) -> str:
    return "with_singletons" if singletons else "without_singletons"


def common_kinds(systems: Sequence[list[Run]]) -> list[str]:
    runs = [run for system in systems for run in system]
    if not (kinds := [kind for kind in runs[0] if all(kind in run for run in runs)]):
        raise CrosscorefError("the systems have no kind of mention in common")
    return kinds


def difference(a: list[Run], b: list[Run], kind: str, *, singletons: bool) -> Difference:
    first, second = ([run[kind].topics[protocol(singletons)] for run in runs] for runs in (a, b))
    return paired_bootstrap(first, second)


def read_runs(name: str, split: str, key: Path | None) -> list[Run]:
    """`name` is an output of `resolve`, a CoNLL file, a copy of data/output, or an experiment."""
    path = Path(name)
    if path.suffix == ".jsonl":
        if not key:
            raise CrosscorefError(f"{path}: scoring it needs --key, a labelled corpus")
        return [_score_output(path, key)]
    if path.suffix == ".json" and path.is_file():
        path = path.parent
    if path.is_file():
        return [_score_conll(path, key)]
    if path.is_dir() and (responses := list(path.glob(f"{file_stem(split)}.*{_RESPONSE}"))):
        # Scored afresh, since the user may have put another system's response there.
        responses.sort(reverse=True)  # events first
        return [{k: v for file in responses for k, v in _score_conll(file, None).items()}]
    if (path / "topics.json").exists():
        report = read_json(path / "report.json") if (path / "report.json").exists() else None
        return [_stored_run(name, split, read_json(path / "topics.json"), report)]
    stored = "metrics/topics.json", "metrics/report.json"
    return [
        _stored_run(name, split, *(repository.json_at(commit, file) for file in stored))
        for commit in _seeds_of(name)
    ]


def _seeds_of(name: str) -> list[str]:
    """The commits of an experiment's seeds, without those left from other parameters or code."""
    known, pattern = repository.experiments(), re.compile(rf"{re.escape(name)}(-seed\d+)?")
    inputs = {seed: repository.inputs_of(known[seed]) for seed in known if pattern.fullmatch(seed)}
    if not inputs:
        raise CrosscorefError(
            f"{name}: no such output or experiment; there are: {', '.join(known) or 'none'}"
        )
    newest = [*inputs.values()][-1]
    for seed in (seed for seed in inputs if inputs[seed] != newest):
        log.warning("%s is left out: it ran with other parameters or code than the newest", seed)
    return [known[seed] for seed in inputs if inputs[seed] == newest]


def _stored_run(name: str, split: str, topics: Any, report: Any) -> Run:
    splits = [key for key in topics if key != "format"]
    if split not in splits:
        raise CrosscorefError(f"{name}: no split {split!r}; choose from {', '.join(splits)}")
    scores = report and (report | report.get("others", {}))[split]
    return {
        kind: Result(scores and scores[kind]["cross_document"], counts)
        for kind, counts in topics[split].items()
    }


def _score_conll(response: Path, key: Path | None) -> Run:
    beside = response.with_name(response.name.removesuffix(_RESPONSE) + _KEY)
    if not key and not beside.exists():
        raise CrosscorefError(f"{response}: scoring it needs --key, a CoNLL file")
    key = key or beside
    truth, found, topic_of = read_with_topics(key, response)
    kind = next((kind for kind in KINDS if key.name.endswith(f".{kind}{_KEY}")), "all")
    scores = evaluate(truth, found)["cross_document"]
    return {kind: Result(scores, counts_by_topic(topic_of, truth, found))}


def _score_output(path: Path, key: Path) -> Run:
    from crosscoref.research.corpora.labelled import read_labelled
    from crosscoref.research.evaluation.pairs import read_response
    from crosscoref.research.evaluation.protocol import chains, key_chains
    from crosscoref.research.features.groups import with_groups

    gold = with_groups(read_labelled(key))
    mentions, run = read_response(path, gold), {}
    for kind in KINDS:
        if truth := key_chains(gold, kind):
            found = chains(gold, mentions, kind)
            scores = evaluate(truth, found)["cross_document"]
            run[kind] = Result(scores, topic_counts(gold, truth, found))
    return run
