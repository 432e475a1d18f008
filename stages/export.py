"""Packs the trained model for `crosscoref resolve --model data/export`."""

from pathlib import Path

from tqdm import tqdm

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


def fit_ranker(folder: Path) -> Path:
    """On what the rest of the model makes of the labelled stories."""
    from crosscoref.datasets.chronologies import training_stories
    from crosscoref.resolve.resolver import Resolver
    from crosscoref.training.ranker import train_ranker

    resolver, stories = Resolver.load(folder), training_stories()
    results = (
        resolver.resolve(story.documents, groups="one") for story in tqdm(stories, "Ranking")
    )
    train_ranker(stories, [list(result.documents) for result in results]).save(folder)
    return folder / "ranker.json"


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
        if plan.chronology.ranker == "learned":
            export_model(folder, [*parts, fit_ranker(folder)], **settings)
        report = read_json(DATA / "reports/report.json")
        linked = DATA / "linker/linker.json" in parts
        write_text(folder / "README.md", model_card(plan.taught, encoders, report, linked=linked))
