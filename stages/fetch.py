"""Gets the corpus, and SwiRL's output if it is used."""

from typing import Any

from crosscoref.datasets.fetch import fetch_ecbplus, fetch_swirl, pack, unpack

from common import DATA, stage


def main(plan: Any) -> None:
    corpus, swirl = DATA / "raw/ecbplus.zip", DATA / "raw/swirl.zip"
    pack(corpus, {})
    pack(swirl, {})
    if plan.name == "ecbplus":
        fetch_ecbplus(corpus)
    if plan.swirl:
        fetch_swirl(swirl, [name[:-4] for name in unpack(corpus) if name.endswith(".xml")])


stage(main, "fetch")
