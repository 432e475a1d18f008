"""Trains the scorer on train, selecting on dev. It never reads test's labels."""

import random
import time
from typing import Any

import numpy as np

from crosscoref.files import atomic, write_json
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.experiments.timing import record_time
from crosscoref.research.features.cached import train_and_dev
from crosscoref.research.features.pretrained import cached_revision
from crosscoref.research.sections import split_revision
from crosscoref.research.systems.barhom.trainer import train_barhom
from crosscoref.research.systems.base import Scorer
from crosscoref.research.systems.cattan.trainer import train_cattan
from crosscoref.research.systems.cross_encoder.trainer import train_cross_encoder
from crosscoref.research.systems.linear.trainer import train_linear
from crosscoref.research.systems.loading import scorer_class
from crosscoref.research.systems.network.model import network_class
from crosscoref.research.systems.network.trainer import train_network
from crosscoref.research.systems.rules.chain.trainer import train_chain_scorer
from crosscoref.research.systems.similarity.trainer import train_similarity
from crosscoref.research.systems.story_reader.trainer import train_story_reader
from crosscoref.research.tables import read_about
from crosscoref.research.training.epochs import Run

from common import DATA, FEATURES, checkpoint_folder, write_curves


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
            return train_story_reader(train, dev, plan.similarity, plan.reader, run)
        case "network":
            return train_network(network_class(plan.network.module), train, dev, plan.network, run)
    # Any other kind fits itself, and may draw on any of the global generators.
    run.reseed()
    random.seed(run.seed)
    np.random.seed(run.seed)
    gold = train.gold | dev.gold
    return scorer_class(plan.scorer.kind).fit(train.stories(), dev.stories(), gold, plan)


def provenance(plan: Plan) -> dict[str, Any]:
    """The encoders, at the commits that were read, and their precision."""
    stored = [read_about(FEATURES / f"{n}.parquet") for n in ("context", "sentence", "document")]
    encoders = [about["encoder"] for about in stored if "encoder" in about]
    if plan.scorer.kind in ("cross-encoder", "reader"):
        name, revision = split_revision(getattr(plan, plan.scorer.kind.replace("-", "_")).name)
        encoders.append({"name": name, "revision": cached_revision(name, revision)})
    names = ["@".join(filter(None, (e["name"], e.get("revision")))) for e in encoders]
    return {"precision": plan.precision, "encoders": list(dict.fromkeys(names))}


def main(plan: Plan) -> None:
    kind = plan.scorer.kind
    if kind == "article-reader":  # it has stages of its own
        with atomic(DATA / "model") as folder:
            write_json(folder / "none.json", {})
        write_json(DATA / "reports/train.json", provenance(plan))
        write_curves("train", {})
        return
    started = time.monotonic()
    with checkpoint_folder("train") as checkpoints:
        run = Run(0 if kind == "lemma" else plan.seed, checkpoints)
        scorer = fit(plan, run)
    with atomic(DATA / "model") as folder:
        scorer.save(folder)
    report = record_time(DATA / "model", started) | run.summary | provenance(plan)
    write_json(DATA / "reports/train.json", report)
    write_curves("train", run.curves)
