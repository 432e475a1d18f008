"""Repeats in float32 each run of the results table that has been made only in another precision.

    python -m crosscoref.research.experiments.rerun [VARIANT...] [--list]

A finished run is in the table, so the same command goes on where it was stopped.
"""

import logging
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from crosscoref.errors import CrosscorefError
from crosscoref.research.experiments.results import Row, read_results
from crosscoref.research.experiments.sweep import Experiment, plan_experiments, run_experiments
from crosscoref.research.experiments.variants import parse_overrides

TABLE = Path("metrics/results.csv")
_SAME_RUN = "variant", "seed", "groups", "overrides", "stand_ins", "corpus"


def missing_in_float32(rows: list[Row]) -> list[Experiment]:
    runs = {tuple(row[name] for name in _SAME_RUN): row for row in rows}
    for row in rows:
        if row["precision"] == "float32":
            runs.pop(tuple(row[name] for name in _SAME_RUN), None)
    return [_in_float32(row) for row in runs.values()]


def _in_float32(row: Row) -> Experiment:
    assignments = filter(None, re.split(r" (?=[\w.]+=)", row["overrides"]))
    overrides = parse_overrides(assignments) | {"seed": int(row["seed"]), "precision": "float32"}
    [experiment] = plan_experiments(
        [row["variant"]], overrides, groups=[row["groups"]], use_stand_ins=bool(row["stand_ins"])
    )
    return experiment


def main(
    variants: Annotated[list[str] | None, typer.Argument(help="Only these variants.")] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Name the runs, and stop.")] = False,
) -> None:
    rows = [row for row in read_results(TABLE) if not variants or row["variant"] in variants]
    planned = missing_in_float32(rows)
    if only_list:
        for experiment in planned:
            print(experiment.name, experiment.columns["overrides"])
    elif failed := [run.name for run, scores in run_experiments(planned, TABLE) if not scores]:
        raise CrosscorefError(f"failed: {', '.join(failed)}; the cause is above")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        typer.run(main)
    except CrosscorefError as error:
        sys.exit(f"error: {error}")
