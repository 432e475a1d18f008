"""A paper's table: every metric of several systems over their seeds, and a paired test."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Literal, NamedTuple

from crosscoref.errors import CrosscorefError
from crosscoref.research.evaluation.significance import MIN_TOPICS, Difference
from crosscoref.research.experiments.compare import (
    Run,
    common_kinds,
    difference,
    protocol,
    read_runs,
)

Style = Literal["markdown", "latex"]
_METRICS = {"muc": "MUC", "b_cubed": "B³", "ceaf_e": "CEAF-e", "lea": "LEA"}
_FIGURES = {"recall": "R", "precision": "P", "f1": "F1"}
_LAST_COLUMNS = ["CoNLL F1", "Δ", "95% interval", "p"]
_KINDS = {"event": "Events", "entity": "Entities", "all": "All mentions"}
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "±": r"$\pm$",
    "Δ": r"$\Delta$",
    "³": "$^3$",
}


class Table(NamedTuple):
    caption: str
    rows: list[list[str]]  # the system, its number of seeds, each metric's figures, and the test


def paper_tables(
    names: Sequence[str], split: str, key: Path | None, *, singletons: bool, style: Style
) -> str:
    """One table for each kind of mention. Every system is tested against the first."""
    systems = [read_runs(name, split, key) for name in names]
    tables = [_table(names, systems, kind, singletons) for kind in common_kinds(systems)]
    return "\n\n".join(map(_latex if style == "latex" else _markdown, tables))


def _table(names: Sequence[str], systems: list[list[Run]], kind: str, singletons: bool) -> Table:
    rows: list[list[str]] = []
    tests = []
    for name, runs in zip(names, systems, strict=True):
        stored = [run[kind].scores for run in runs]
        scores = [found[protocol(singletons)] for found in stored if found]
        if not scores:
            raise CrosscorefError(f"{name}: a table needs its CoNLL files or its report.json")
        row = [name, str(len(runs))]
        for metric in _METRICS:
            row += [
                f"{mean(s[metric][side] for s in scores):.1f}" for side in ("recall", "precision")
            ]
            row.append(_mean_and_spread([s[metric]["f1"] for s in scores]))
        row.append(_mean_and_spread([s["conll_f1"] for s in scores]))
        if rows:
            tests.append(difference(systems[0], runs, kind, singletons=singletons))
        rows.append(row + (_test_cells(tests[-1]) if tests else ["", "", ""]))
    caption = f"{_KINDS[kind]}, {protocol(singletons).replace('_', ' ')}, in percent."
    if any(len(runs) > 1 for runs in systems):
        caption += " Figures are means over seeds, ± the standard deviation."
    if tests:
        caption += f" Δ is the gain in CoNLL F1 over {names[0]}, with chains cut at topics."
        caption += (
            f" Its interval and two-sided p are from a paired bootstrap over {tests[0].topics} "
            "topics and the seeds, with no correction for the number of tests."
            if tests[0].p is not None
            else f" A test needs {MIN_TOPICS} topics, and there are {tests[0].topics}."
        )
    return Table(caption, rows)


def _mean_and_spread(values: list[float]) -> str:
    return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _test_cells(test: Difference) -> list[str]:
    gain = f"{test.b - test.a:+.1f}"
    if test.p is None:
        return [gain, "", ""]
    p = "<0.001" if test.p < 0.001 else f"{test.p:.3f}"
    return [gain, f"{test.low:+.1f} to {test.high:+.1f}", p]


def _markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\|*_`\[]|<(?!\d)", r"\\\g<0>", text)

    figures = [f"{metric} {figure}" for metric in _METRICS.values() for figure in _FIGURES.values()]
    header = ["System", "Seeds", *figures, *_LAST_COLUMNS]
    lines = [f"| {' | '.join(map(escaped, row))} |" for row in (header, *table.rows)]
    lines.insert(1, "|---" + "|--:" * (len(header) - 1) + "|")
    return "\n".join([escaped(table.caption), "", *lines])


def _latex(table: Table) -> str:
    """The table in LaTeX, which needs the packages booktabs and graphicx."""

    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    def line(cells: list[str]) -> str:
        signed = (re.sub(r"(?:^|(?<= ))[+-](?=\d)", r"$\g<0>$", escaped(cell)) for cell in cells)
        return " & ".join(signed) + r" \\"

    header = ["System", "Seeds", *[*_FIGURES.values()] * len(_METRICS), *_LAST_COLUMNS]
    metrics = [rf"\multicolumn{{3}}{{c}}{{{escaped(name)}}}" for name in _METRICS.values()]
    return "\n".join(
        [
            r"\begin{table*}",
            r"\resizebox{\textwidth}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            r"\toprule",
            " & ".join(["", "", *metrics]) + r" \\",
            " ".join(rf"\cmidrule(lr){{{3 * n + 3}-{3 * n + 5}}}" for n in range(len(metrics))),
            line(header),
            r"\midrule",
            *map(line, table.rows),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{escaped(table.caption)}}}",
            r"\end{table*}",
        ]
    )
