"""The results table: one row for each run, split and kind."""

import csv
import io
from pathlib import Path
from typing import Any

from crosscoref.files import read_text, write_text
from crosscoref.research.evaluation.metrics import METRICS
from crosscoref.research.experiments.repository import json_at
from crosscoref.research.experiments.timing import training_seconds

# Together, these name a run. "parameters" is a digest of all that the stages read but the seed and
# the code: values that were committed in params.yaml, and the content of the user's files too.
RUN = ("variant", "seed", "groups", "overrides", "stand_ins", "corpus", "precision", "parameters")
_PROTOCOLS = {"with_singletons": "", "without_singletons": "_no_singletons"}
COLUMNS = (
    "variant",
    "seed",
    "groups",
    "split",
    "kind",
    "mentions",
    "conll_f1",
    "conll_f1_no_singletons",
    "within_document_f1",
    "within_document_f1_no_singletons",
    "mention_recall",
    "mention_precision",
    "reduce_mse",
    "train_seconds",
    "overrides",
    "stand_ins",
    "commit",
    "inputs",
    *(f"{metric}_f1{ending}" for ending in _PROTOCOLS.values() for metric in METRICS),
    "cross_validated_f1",
    "precision",
    "encoders",
    "corpus",
    "parameters",
)
Row = dict[str, str]
Names = tuple[str, ...]  # of columns


def read_results(path: Path) -> list[Row]:
    return list(csv.DictReader(io.StringIO(read_text(path)))) if path.exists() else []


def record(path: Path, rows: list[Row], run: Names = RUN, first: Names = COLUMNS) -> None:
    """Add a run's rows, in place of any earlier ones of that run."""
    kept = [row for row in read_results(path) if any(row.get(key) != rows[0][key] for key in run)]
    columns = dict.fromkeys([*first, *(key for row in kept for key in row)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    order = [key for key in run if key != "parameters"]  # so that the newest such run is last
    writer.writerows(sorted(kept + rows, key=lambda row: [row.get(key) or "" for key in order]))
    write_text(path, text.getvalue())


def rows_of(commit: str, run: dict[str, Any]) -> list[Row]:
    """The table's rows for a finished experiment, from the metrics in its commit."""
    names = "report", "reduce", "detect", "link", "train", "reader"
    reports = (json_at(commit, f"metrics/{name}.json") for name in names)
    report, reduced, detect, link, train, reader = reports
    reduced = reduced.get("reduce", {})
    seconds = training_seconds((detect, link, reduced, train, reader))
    run = run | {
        "mentions": report["mentions"],
        "train_seconds": "" if seconds is None else seconds,
        "encoders": " ".join(dict.fromkeys(train["encoders"] + reader.get("encoders", []))),
    }
    splits = {"dev": report["dev"], "test": report["test"], **report.get("others", {})}
    rows = []
    for split, kinds in splits.items():
        for kind, scores in kinds.items():
            figures = {f"mention_{key}": scores["mentions"][key] for key in ("recall", "precision")}
            for protocol, ending in _PROTOCOLS.items():
                across, within = (scores[f"{s}_document"][protocol] for s in ("cross", "within"))
                figures[f"conll_f1{ending}"] = across["conll_f1"]
                figures[f"within_document_f1{ending}"] = within["conll_f1"]
                figures |= {f"{metric}_f1{ending}": across[metric]["f1"] for metric in METRICS}
            row = run | {"split": split, "kind": kind}
            row |= {name: f"{value:.2f}" for name, value in figures.items()}
            row |= {"reduce_mse": reduced.get(kind, {}).get("mse", "")}
            row |= {"cross_validated_f1": train.get(f"held_out_train_{kind}", "")}
            rows.append({key: str(value) for key, value in row.items()})
    return rows
