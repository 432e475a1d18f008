"""The results table: one row for each run, split and kind."""

import csv
import io
from pathlib import Path
from typing import Any

from crosscoref.experiments.repository import json_at
from crosscoref.files import read_text, write_text

RUN = ("variant", "seed", "groups", "overrides", "stand_ins")  # together, they name a run
COLUMNS = (
    *RUN[:3],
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
    *RUN[3:],
    "commit",
    "inputs",
)
Row = dict[str, str]


def read_results(path: Path) -> list[Row]:
    return list(csv.DictReader(io.StringIO(read_text(path)))) if path.exists() else []


def record(path: Path, rows: list[Row]) -> None:
    """Add a run's rows, in place of any earlier ones of that run."""
    kept = [row for row in read_results(path) if any(row.get(key) != rows[0][key] for key in RUN)]
    columns = dict.fromkeys([*COLUMNS, *(key for row in kept for key in row)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(sorted(kept + rows, key=lambda row: [row.get(key) or "" for key in RUN]))
    write_text(path, text.getvalue())


def rows_of(commit: str, run: dict[str, Any]) -> list[Row]:
    """From the metrics of a finished experiment."""
    report, reduced = (json_at(commit, f"metrics/{name}.json") for name in ("report", "reduce"))
    reduced = reduced.get("reduce", {})
    seconds = sum(
        json_at(commit, f"metrics/{name}.json")["seconds"] for name in ("detect", "train")
    )
    rows = []
    for split in ("dev", "test"):
        for kind, scores in report[split].items():
            across, within = scores["cross_document"], scores["within_document"]
            figures = {
                "conll_f1": across["with_singletons"]["conll_f1"],
                "conll_f1_no_singletons": across["without_singletons"]["conll_f1"],
                "within_document_f1": within["with_singletons"]["conll_f1"],
                "within_document_f1_no_singletons": within["without_singletons"]["conll_f1"],
                "mention_recall": scores["mentions"]["recall"],
                "mention_precision": scores["mentions"]["precision"],
            }
            row = run | {"split": split, "kind": kind, "mentions": report["mentions"]}
            row |= {name: f"{value:.2f}" for name, value in figures.items()}
            row |= {"reduce_mse": reduced.get(kind, {}).get("mse", "")}
            row |= {"train_seconds": seconds + reduced.get("seconds", 0)}
            rows.append({key: str(value) for key, value in row.items()})
    return rows
