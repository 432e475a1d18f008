"""Checks params.yaml, and hands each stage the parameters that it uses."""

from crosscoref.experiments.plan import plan
from crosscoref.experiments.variants import read_yaml
from crosscoref.files import write_json
from crosscoref.settings import validate

from common import DATA


def main() -> None:
    settings = validate(read_yaml("params.yaml"), "params.yaml")
    for name, values in plan(settings).items():
        write_json(DATA / f"plan/{name}.json", values)
