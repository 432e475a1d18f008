"""Packs the trained model for `crosscoref resolve --model data/export`."""

import shutil
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic, read_json, write_text
from crosscoref.research.experiments.export import export_model, model_card, variant_reader_card
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.tables import read_about
from crosscoref.resolve.model import EncoderSpec, Model

from common import DATA, FEATURES, TUNED_READER

PARTS = {  # each stage's folder, and the stem of its files that a scorer's model holds
    "lexicon": "lexicon",
    "model": "scorer",
    "detector": "tagger",
    "linker": "linker",
    "labeller": "roles",
    "stories": "stories",
}


def pack_scorer(plan: Plan, folder: Path) -> None:
    from crosscoref.research.systems.base import Joiner
    from crosscoref.research.systems.loading import load_scorer, scorer_class

    kind = read_json(DATA / "model/scorer.json")["kind"]
    if not issubclass(scorer_class(kind), Joiner):
        raise CrosscorefError(f"raw text needs a scorer with the method `join`, which {kind} lacks")
    used = (read_about(FEATURES / f"{name}.parquet") for name in ("context", "sentence"))
    encoders = [EncoderSpec(**a["encoder"], window=a["window"]) for a in used if "encoder" in a]
    parts = [path for name, stem in PARTS.items() for path in (DATA / name).glob(f"{stem}.*")]
    settings = {"word": plan.features.word, "similarity": plan.groups.similarity}
    export_model(folder, parts, **settings, encoders=encoders, threshold=vars(plan.threshold))
    load_scorer(Model(folder).folder)  # opened as `resolve` will open it
    report = read_json(DATA / "reports/report.json")
    linked = DATA / "linker/linker.json" in parts
    write_text(folder / "README.md", model_card(plan.taught, encoders, report, linked=linked))


def pack_reader(plan: Plan, folder: Path) -> None:
    """It needs no detector, since it finds its own mentions in raw text."""
    parts = [*TUNED_READER.iterdir(), *(DATA / "stories").glob("stories.*")]
    export_model(folder, parts, similarity=plan.groups.similarity, threshold=vars(plan.threshold))
    config = read_json(Model(folder).folder / "reader.json")
    report = read_json(DATA / "reports/report.json")
    card = variant_reader_card(plan.taught, config["encoder"], config["revision"], report)
    write_text(folder / "README.md", card)


def pack(plan: Plan, folder: Path) -> None:
    """Raises a CrosscorefError that says why, unless `resolve` can use the result."""
    if plan.needs:
        raise CrosscorefError(f"raw text needs {', '.join(plan.needs)}")
    (pack_reader if plan.uses_article_reader else pack_scorer)(plan, folder)


def main(plan: Plan) -> None:
    with atomic(DATA / "export") as folder:
        try:
            pack(plan, folder)
        except CrosscorefError as error:
            shutil.rmtree(folder, ignore_errors=True)
            reason = str(error).replace(str(folder), "data/export")
            write_text(folder / "README.md", f"No model was exported: {reason}.\n")
