"""Copies the stages' reports and training curves into metrics/, which Git tracks.

A stage with an uncached output loses DVC's run cache, and a declared metric crowds
`dvc metrics diff`. So the stages cache their reports, and only this one runs every time.
"""

from crosscoref.files import atomic, read_json, read_text, write_text

from common import DATA, METRICS, write_plot

# Git keeps no empty folder, so a system that logs nothing gets a curve with no points.
_NO_CURVE = {"model": "no", "figure": "loss", "points": []}


def main() -> None:
    for path in (*(DATA / "reports").glob("*.json"), DATA / "output/topics.json"):
        write_text(METRICS / path.name, read_text(path))
    curves = [curve for path in (DATA / "curves").glob("*.json") for curve in read_json(path)]
    with atomic(METRICS / "curves") as folder:
        for curve in curves or [_NO_CURVE]:
            name = f"{curve['model']}-{curve['figure']}.csv".replace(" ", "-")
            write_plot(folder / name, ("epoch", curve["figure"]), curve["points"])
