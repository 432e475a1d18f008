"""Trains the scorer on train, selecting on dev. It never reads test's labels."""

import hashlib
import os
import shutil
import time
from pathlib import Path
from typing import Any

import yaml

from crosscoref.clustering.joint import schedule
from crosscoref.files import atomic, write_json, write_text
from crosscoref.scorers.base import Scorer
from crosscoref.scorers.lemma import LemmaScorer
from crosscoref.training.barhom import train_barhom
from crosscoref.training.cattan import train_cattan
from crosscoref.training.cross_encoder import train_cross_encoder
from crosscoref.training.epochs import Run
from crosscoref.training.linear import train_linear
from crosscoref.training.similarity import train_similarity

from common import DATA, METRICS, stage
from inputs import train_and_dev


def checkpoint_folder() -> Path:
    """Named after all that this stage depends on, and outside what DVC deletes before a run."""
    digest = hashlib.sha256()
    pipeline = yaml.safe_load(Path("dvc.yaml").read_text(encoding="utf-8"))
    for dependency in map(Path, pipeline["stages"]["train"]["deps"]):
        for path in sorted(dependency.rglob("*")) or [dependency]:
            if path.is_file() and path.suffix != ".pyc":
                with path.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
    # An experiment runs in a temporary copy; DVC_ROOT is the repository that it came from.
    return Path(os.environ.get("DVC_ROOT", "."), ".checkpoints", digest.hexdigest()[:20])


def train(plan: Any, run: Run) -> Scorer:
    if plan.kind == "lemma":
        return LemmaScorer()
    splits = train_and_dev()
    match plan.kind:
        case "barhom":
            thresholds = schedule(**vars(plan.threshold))
            return train_barhom(*splits, plan.barhom, thresholds, run, characters=plan.characters)
        case "cattan":
            pretrained = DATA / "detector" if plan.detector == "spans" else None
            return train_cattan(*splits, plan.cattan, pretrained, run)
        case "linear":
            return train_linear(*splits, plan.linear, run)
        case "cross-encoder":
            return train_cross_encoder(*splits, plan.similarity, plan.cross_encoder, run)
    return train_similarity(*splits, plan.similarity, run)


def main(plan: Any) -> None:
    resumes = plan.kind in ("barhom", "cattan")  # the others train in about a minute
    run = Run(getattr(plan, "seed", 0), checkpoint_folder() if resumes else None)
    started = time.monotonic()
    scorer = train(plan, run)
    write_json(
        DATA / "reports/train.json", {"seconds": round(time.monotonic() - started), **run.summary}
    )
    with atomic(METRICS / "curves") as folder:
        # DVC needs the folder even for a scorer that learns nothing.
        for (model, figure), points in (run.curves or {(plan.kind, "loss"): [(0, 0)]}).items():
            lines = "".join(f"{epoch},{value}\n" for epoch, value in points)
            write_text(
                folder / f"{model}-{figure}.csv".replace(" ", "-"), f"epoch,{figure}\n{lines}"
            )
    with atomic(DATA / "model") as folder:
        scorer.save(folder)
    if run.checkpoints:
        shutil.rmtree(run.checkpoints, ignore_errors=True)


stage(main, "train")
