"""Subword vectors from the `sentence` encoder, which reads one sentence at a time."""

from crosscoref.research.experiments.plan import Plan

from embed_context import embed


def main(plan: Plan) -> None:
    embed("sentence", plan.features.sentence, plan)
