"""Trains the role labeller, if it is used. It needs the encoder, and nothing of the corpus."""

from crosscoref.files import atomic, write_json
from crosscoref.research.experiments.plan import Plan

from common import DATA


def main(plan: Plan) -> None:
    with atomic(DATA / "labeller") as folder:
        if plan.roles.source != "learned":
            write_json(folder / "scores.json", {})
            return
        from crosscoref.research.training.epochs import Run
        from crosscoref.research.training.roles import train_on_propbank

        from embed_context import load_encoder

        encoder = load_encoder(plan.features.context, plan)
        # One seed for all runs, so that another does not encode PropBank again.
        run, sentences = Run(1), plan.roles.sentences
        train_on_propbank(folder, encoder, plan.features.window, run, sentences=sentences)
