"""Checks params.yaml, and hands each stage the parameters that it uses."""

from pathlib import Path

from crosscoref.experiments.plan import plan
from crosscoref.experiments.variants import parse_yaml
from crosscoref.files import read_text, write_json
from crosscoref.settings import validate

from common import DATA, stage


def main(_: object) -> None:
    settings = validate(parse_yaml(read_text(Path("params.yaml")), "params.yaml"), "params.yaml")
    for name, values in plan(settings).items():
        write_json(DATA / f"plan/{name}.json", values)


stage(main)
