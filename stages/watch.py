"""Notes the content of the user's files, so that `plan` runs again when one has changed."""

from crosscoref.files import write_json
from crosscoref.research.experiments.own_files import own_files
from crosscoref.research.experiments.repository import digest_files
from crosscoref.research.experiments.variants import flatten, in_effect, nest, read_yaml
from crosscoref.research.settings import validate

from common import DATA


def main() -> None:
    values = in_effect(flatten(read_yaml("params.yaml")), read_yaml("variants.yaml"))
    validate(nest(values), "params.yaml")
    write_json(DATA / "watch/digest.json", digest_files(own_files(values)))
