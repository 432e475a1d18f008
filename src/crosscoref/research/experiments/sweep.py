"""Runs variants as named DVC experiments, each in a temporary copy of the workspace."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic, read_text
from crosscoref.research.experiments import repository, results
from crosscoref.research.experiments.own_files import own_files
from crosscoref.research.experiments.plan import ignored, plan
from crosscoref.research.experiments.sources import Sources
from crosscoref.research.experiments.variants import (
    Flat,
    defaults,
    differences,
    flatten,
    in_effect,
    is_open,
    making_way,
    nest,
    pinned,
    read_yaml,
    stand_ins,
)
from crosscoref.research.settings import validate

log = logging.getLogger(__name__)
_OWN_COLUMNS = ("seed", "groups.method", "stand_ins", "precision")


@dataclass(frozen=True)
class Experiment:
    name: str
    values: Flat  # every parameter
    params: Flat  # the same as params.yaml has them
    columns: dict[str, str]  # how the results table names it


def plan_experiments(
    variants: Sequence[str],
    overrides: Flat,
    *,
    seeds: int = 1,
    groups: Sequence[str] = (),
    use_stand_ins: bool = False,
) -> list[Experiment]:
    """One experiment for each variant, seed and grouping. All are checked before any runs."""
    # The committed defaults, since a plain `dvc exp run -S` leaves its values in params.yaml.
    committed, table = repository.committed_params(), read_yaml("variants.yaml")
    if "variant" in overrides:
        raise CrosscorefError("-S variant: name the variant as an argument here")
    _check_committed(committed)
    chosen = {*overrides, *(key for key, value in committed.items() if not is_open(value))}
    planned = []
    for variant, offset, method in product(variants, range(seeds), groups or [""]):
        usual = defaults(committed) | differences(table, variant) | {"variant": variant}
        values: Flat = usual | overrides | ({"groups.method": method} if method else {})
        values |= making_way(values, chosen)
        validate(nest(values), variant)
        replaced = stand_ins(table, values) if use_stand_ins or values["stand_ins"] else {}
        seed, method = values["seed"] + offset, values["groups.method"]
        changed = {k: v for k, v in values.items() if v != usual[k] and k not in _OWN_COLUMNS}
        columns = {
            "variant": variant,
            "seed": str(seed),
            "groups": method,
            "overrides": " ".join(f"{key}={_spelled(changed[key])}" for key in sorted(changed)),
            "stand_ins": "; ".join(f"{new} for {values[key]}" for key, new in replaced.items()),
            "corpus": _corpus(values),
            "precision": values["precision"],
        }
        parts = [
            variant,
            "stand-ins" if replaced else "",
            method if method != usual["groups.method"] else "",
            values["precision"] if values["precision"] != usual["precision"] else "",
            _digest(columns["overrides"].encode())[:6] if changed else "",
            f"seed{seed}" if seed != usual["seed"] else "",
        ]
        values |= replaced | {"seed": seed, "stand_ins": bool(replaced)}
        columns["parameters"] = _parameters_digest(pinned(values, table))
        # Only what the variant does not give is spelled out, so `dvc exp apply` leaves little.
        params = committed | {key: values[key] for key in ("variant", "stand_ins")}
        given = in_effect(params, table)
        params |= {key: value for key, value in values.items() if value != given[key]}
        planned.append(Experiment("-".join(filter(None, parts)), values, params, columns))
    return planned


def run_experiments(
    planned: list[Experiment], table: Path
) -> Iterator[tuple[Experiment, list[results.Row]]]:
    """Each experiment with its rows, which are empty if it failed. Finished ones are skipped."""
    for number, experiment in enumerate(planned, 1):
        code = _code_digest(experiment.values)
        inputs = _digest((experiment.columns["parameters"] + code).encode())
        run = experiment.columns | {"inputs": inputs}
        done = [row for row in results.read_results(table) if run.items() <= row.items()]
        earlier = repository.experiments().get(experiment.name)
        if done and earlier and repository.inputs_of(earlier) == inputs:
            log.info("[%d/%d] %s is done already", number, len(planned), experiment.name)
            yield experiment, done
            continue
        log.info("[%d/%d] Running %s", number, len(planned), experiment.name)
        rows = []
        run["commit"] = repository.git("rev-parse", "--short=12", "HEAD").strip()
        if repository.run_experiment(experiment.name, inputs, parameter_flags(experiment)):
            rows = results.rows_of(repository.experiments()[experiment.name], run)
            results.record(table, rows)
        yield experiment, rows


def export(experiment: Experiment, folder: Path) -> None:
    """Copy the experiment's model out of DVC's cache."""
    with TemporaryDirectory() as temporary:
        linked, commit = Path(temporary, "model"), repository.experiments()[experiment.name]
        if not repository.dvc("get", ".", "data/export", "--rev", commit, "--out", str(linked)):
            raise CrosscorefError(f"{experiment.name}: its model is not in DVC's cache")
        if not (linked / "model.json").exists():
            raise CrosscorefError(f"{experiment.name}: {read_text(linked / 'README.md').strip()}")
        # DVC hands out links into its cache, which an edit would corrupt.
        with atomic(folder) as scratch:
            shutil.copytree(linked, scratch, copy_function=shutil.copyfile)


def parameter_flags(experiment: Experiment) -> list[str]:
    """The -S flags by which `dvc exp run` turns the workspace's values into the experiment's."""
    workspace, flags = flatten(read_yaml("params.yaml")), []
    for key, value in experiment.params.items():
        if workspace.get(key) != value:
            flags += ["-S", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    return flags


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _check_committed(committed: Flat) -> None:
    for key in sorted(flatten(read_yaml("params.yaml")).keys() ^ committed.keys())[:1]:
        change = "removed" if key in committed else "added"
        raise CrosscorefError(
            f"params.yaml: {key} was {change} since the last commit. Experiments start from the "
            "committed file, so commit params.yaml first"
        )


def _corpus(values: Flat) -> str:
    """What a run trains on, such as "ecbplus+gum", and any reader that it starts as."""
    name = values["corpus.path"] if values["corpus.name"] == "custom" else values["corpus.name"]
    taught = plan(validate(nest(values), values["variant"]))["export"]["taught"]
    start = [values["article_reader.start"]] if "start" in taught else []
    return "+".join([name, *values["corpus.also"], *start])


def _parameters_digest(values: Flat) -> str:
    """A digest of the values that reach a stage, but for the seed, and of the files they name."""
    left_out = {"seed", *ignored(validate(nest(values), values["variant"]))}
    used = {key: value for key, value in values.items() if key not in left_out}
    files = repository.digest_files(own_files(used))
    return _digest(json.dumps([used, files], sort_keys=True).encode())


def _code_digest(values: Flat) -> str:
    """A digest of the source of every stage."""
    stages = plan(validate(nest(values), values["variant"]))
    return "".join(map(Sources(Path.cwd(), values["scorer.kind"]).digest, stages))
