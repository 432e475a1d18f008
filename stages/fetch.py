"""Gets the corpus, and SwiRL's output if it is used."""

from crosscoref.research.corpora.fetch import fetch_ecbplus, fetch_swirl, pack, unpack
from crosscoref.research.experiments.plan import Plan

from common import DATA


def main(plan: Plan) -> None:
    corpus, swirl = DATA / "raw/ecbplus.zip", DATA / "raw/swirl.zip"
    pack(corpus, {})
    pack(swirl, {})
    if plan.corpus.name == "ecbplus":
        fetch_ecbplus(corpus)
    if plan.roles.source == "swirl":
        fetch_swirl(swirl, [name[:-4] for name in unpack(corpus) if name.endswith(".xml")])
