"""Trains the scorer on train, selecting on dev. It never reads test's labels."""

import time
from typing import Any

from crosscoref.experiments.plan import Plan
from crosscoref.features.hub import cached_revision
from crosscoref.files import atomic, write_json
from crosscoref.scorers.base import Scorer
from crosscoref.scorers.loading import scorer_class
from crosscoref.tables import read_about
from crosscoref.training.barhom import train_barhom
from crosscoref.training.cattan import train_cattan
from crosscoref.training.chain import train_chain_scorer
from crosscoref.training.cross_encoder import train_cross_encoder
from crosscoref.training.epochs import Run
from crosscoref.training.linear import train_linear
from crosscoref.training.reader import train_reader
from crosscoref.training.similarity import train_similarity

from common import DATA, FEATURES, METRICS, checkpoint_folder, write_plot
from inputs import train_and_dev


def fit(plan: Plan, run: Run) -> Scorer:
    train, dev = train_and_dev()
    match plan.scorer.kind:
        case "similarity":
            return train_similarity(train, dev, plan.similarity, run)
        case "chain":
            return train_chain_scorer(train, dev, plan.chain, run)
        case "barhom":
            return train_barhom(train, dev, plan, run)
        case "cattan":
            pretrained = DATA / "detector" if plan.detector == "spans" else None
            return train_cattan(train, dev, plan.cattan, pretrained, run)
        case "linear":
            return train_linear(train, dev, plan.linear, run)
        case "cross-encoder":
            return train_cross_encoder(train, dev, plan.similarity, plan.cross_encoder, run)
        case "reader":
            return train_reader(train, dev, plan.similarity, plan.reader, run)
    # Any other kind fits itself.
    gold = train.gold | dev.gold
    return scorer_class(plan.scorer.kind).fit(train.stories(), dev.stories(), gold, plan)


def provenance(plan: Plan) -> dict[str, Any]:
    """What shapes a result and is not a parameter."""
    stored = [read_about(FEATURES / f"{n}.parquet") for n in ("context", "sentence", "document")]
    encoders = [about["encoder"] for about in stored if "encoder" in about]
    if plan.scorer.kind in ("cross-encoder", "reader"):
        name = getattr(plan, plan.scorer.kind.replace("-", "_")).name
        encoders.append({"name": name, "revision": cached_revision(name)})
    names = ["@".join(filter(None, (e["name"], e.get("revision")))) for e in encoders]
    precisions = {about["precision"] for about in stored if "precision" in about}
    return {"precision": " ".join(sorted(precisions)), "encoders": list(dict.fromkeys(names))}


def main(plan: Plan) -> None:
    kind = plan.scorer.kind
    started = time.monotonic()
    with checkpoint_folder("train") as checkpoints:
        run = Run(0 if kind == "lemma" else plan.seed, checkpoints)
        scorer = fit(plan, run)
    report = {"seconds": round(time.monotonic() - started), **run.summary}
    write_json(DATA / "reports/train.json", report | provenance(plan))
    with atomic(METRICS / "curves") as folder:
        # DVC needs the folder even for a scorer that learns nothing.
        for (model, figure), points in (run.curves or {(kind, "loss"): [(0, 0)]}).items():
            name = f"{model}-{figure}.csv".replace(" ", "-")
            write_plot(folder / name, ("epoch", figure), points)
    with atomic(DATA / "model") as folder:
        scorer.save(folder)
