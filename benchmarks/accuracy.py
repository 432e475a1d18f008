"""What the shortcuts cost in CoNLL F1 on whole articles: fewer bits, and smaller blocks.

python benchmarks/accuracy.py [precision | blocks]
"""

import os
import sys
from functools import partial
from unittest.mock import patch

from crosscoref.linking.clusters import AT_ONCE, join_chains
from crosscoref.linking.link import BLOCK_CHAINS
from crosscoref.research.experiments.articles import score_articles

from common import MODELS, NATIVE, save

DEV = ("gum-dev", "meantime-dev")


def f1(model: str, *sets: str) -> dict[str, float]:
    rows = score_articles(model, sets)
    return {f"{row['set']} {row['kind']}": float(row["conll_f1"]) for row in rows}


def precision() -> dict[str, object]:
    def at(model: str, name: str) -> dict[str, float]:
        with patch.dict(os.environ, CROSSCOREF_PRECISION=name):
            return f1(model, *DEV)

    return {model: {name: at(model, name) for name in NATIVE} for model in MODELS}


def blocks() -> list[dict[str, object]]:
    """With both limits a sixth of their size, a story is cut as one six times as large is."""

    def at(block: int, chains: int) -> dict[str, object]:
        with (
            # A worker process would not see the patched limit.
            patch("crosscoref.resolve.executors.default_count", return_value=1),
            patch("crosscoref.linking.link.BLOCK_CHAINS", block),
            patch("crosscoref.linking.chances.join_chains", partial(join_chains, limit=chains)),
        ):
            return {"block": block, "chains": chains} | f1("accurate", "ecbplus-test")

    return [at(BLOCK_CHAINS, AT_ONCE), at(BLOCK_CHAINS // 6, AT_ONCE // 6)]


if __name__ == "__main__":
    for part in (precision, blocks):
        if sys.argv[1:] in ([], [part.__name__]):
            save("accuracy", {part.__name__: part()})
