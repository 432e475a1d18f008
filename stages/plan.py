"""Checks params.yaml, and hands each stage the parameters that it uses."""

from pathlib import Path

from crosscoref.cli.variants import read_yaml
from crosscoref.files import write_json
from crosscoref.plan import plan
from crosscoref.settings import validate

from common import DATA, stage


def main(_: object) -> None:
    for name, values in plan(validate(read_yaml(Path("params.yaml")), "params.yaml")).items():
        write_json(DATA / f"plan/{name}.json", values)


stage(main)
