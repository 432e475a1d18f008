"""Writes each stage's plan: the parameters that it uses, and digests of its code and files."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_json, write_text
from crosscoref.research.experiments.own_files import own_files
from crosscoref.research.experiments.plan import ignored, plan
from crosscoref.research.experiments.repository import committed_params, digest_files
from crosscoref.research.experiments.sources import Sources
from crosscoref.research.experiments.variants import (
    differences,
    flatten,
    in_effect,
    is_open,
    nest,
    pinned,
    read_yaml,
)
from crosscoref.research.settings import validate

from common import DATA

log = logging.getLogger("crosscoref")
ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    params, table = flatten(read_yaml("params.yaml")), read_yaml("variants.yaml")
    settings = validate(nest(pinned(in_effect(params, table), table)), "params.yaml")
    for key, value in differences(table, settings.variant).items():
        if not is_open(params[key]) and params[key] != value:
            log.info("%s=%s in params.yaml wins over the variant's %s", key, params[key], value)
    with suppress(CrosscorefError, OSError):  # without a commit, nothing shows what was set
        committed = committed_params()
        for key in ignored(settings):
            if params[key] != committed.get(key, params[key]):
                log.warning("warning: %s is set, but no stage uses it with these settings", key)
    if os.environ.get("CROSSCOREF_PRECISION", settings.precision) != settings.precision:
        log.warning("warning: the pipeline ignores CROSSCOREF_PRECISION; use -S precision=...")
    watch, sources = [], Sources(ROOT, settings.scorer.kind)
    for name, values in plan(settings).items():
        values["source"] = sources.digest(name)
        if files := own_files(flatten(values)):
            values["own_files"], watch = digest_files(files), ["files"]
        write_json(DATA / f"plan/{name}.json", values)
    if not watch:  # an old digest could hide a later change
        (DATA / "watch/digest.json").unlink(missing_ok=True)
    notice = "# Written by the stage `plan`; see dvc.yaml."
    write_text(DATA / "watch.yaml", f"{notice}\nwatch: {watch}\n")
