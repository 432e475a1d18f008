"""Packs the trained model for `crosscoref resolve --model data/export`."""

from crosscoref.experiments.plan import Plan
from crosscoref.files import atomic, read_json, write_text
from crosscoref.inference.export import export_model, model_card
from crosscoref.inference.model import EncoderSpec
from crosscoref.tables import read_about

from common import DATA, FEATURES

PARTS = {
    "lexicon": "lexicon",
    "model": "scorer",
    "detector": "tagger",
    "linker": "linker",
    "labeller": "roles",
    "stories": "stories",
}


def main(plan: Plan) -> None:
    with atomic(DATA / "export") as folder:
        if plan.needs:
            notice = f"No model was exported: raw text needs {', '.join(plan.needs)}.\n"
            write_text(folder / "README.md", notice)
            return
        used = (read_about(FEATURES / f"{name}.parquet") for name in ("context", "sentence"))
        encoders = [EncoderSpec(**a["encoder"], window=a["window"]) for a in used if "encoder" in a]
        parts = [path for name, stem in PARTS.items() for path in (DATA / name).glob(f"{stem}.*")]
        settings = {"word": plan.features.word, "similarity": plan.groups.similarity}
        settings |= {"encoders": encoders, "threshold": vars(plan.threshold)}
        export_model(folder, parts, **settings)
        report = read_json(DATA / "reports/report.json")
        linked = DATA / "linker/linker.json" in parts
        write_text(folder / "README.md", model_card(plan.taught, encoders, report, linked=linked))
