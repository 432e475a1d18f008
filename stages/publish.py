"""Copies the stages' reports into metrics/, which Git tracks.

A stage with an uncached output loses DVC's run cache, and a declared metric crowds
`dvc metrics diff`. So the stages cache their reports, and only this one runs every time.
"""

from crosscoref.files import read_text, write_text

from common import DATA, METRICS


def main() -> None:
    for path in (*(DATA / "reports").glob("*.json"), DATA / "output/topics.json"):
        write_text(METRICS / path.name, read_text(path))
