"""Checks and writes the files of `resolve` and `export`."""

import sys
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from typer import Option

from crosscoref.answers.writers import checked_ending, kind_of, text_lines
from crosscoref.documents.outputs import REPORT, check_target, check_targets
from crosscoref.documents.tabulate import columns_of
from crosscoref.resolve.progress import step
from crosscoref.resolve.result import Result

STDOUT = Path("-")
_OUTPUT = "The .jsonl, .csv, .tsv, .parquet, .conll or .graphml file to write, or - to print."
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=_OUTPUT)]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write a report to open in a browser.")]


def checked_files(
    output: Path | None, html: Path | None, inputs: Collection[Path], table: str | None = None
) -> list[Path]:
    """The files that `write` will make. Refuses, before the slow work, any that it could not."""
    columns_of(table or "mentions")  # which refuses an unknown table
    kinds = [(html, REPORT)] if html else []
    if output and output != STDOUT:
        kinds.insert(0, (output, kind_of(checked_ending(output, table), table)))
    files = [path for path, _ in kinds]
    check_targets(files, inputs)
    for path, kind in kinds:
        check_target(path, kind)
    return files


def write(result: Result, output: Path | None, html: Path | None, table: str | None = None) -> None:
    if output and output != STDOUT:
        with step(f"Writing {output.name}"):
            result.save(output, table)
    if html:
        with step(f"Writing {html.name}"):
            result.save_html(html)
    if output == STDOUT:  # last, since the reader of a pipe may stop early
        lines = text_lines(result.documents, ".csv" if table else ".jsonl", table)
        sys.stdout.buffer.writelines(line.encode() for line in lines)
