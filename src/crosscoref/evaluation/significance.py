"""Whether two systems differ by more than the choice of topics would explain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crosscoref.errors import CrosscorefError
from crosscoref.evaluation.metrics import conll_f1

TopicCounts = Mapping[str, Sequence[float]]  # topic -> the flattened result of `metrics.count`


@dataclass(frozen=True)
class Difference:
    a: float  # mean CoNLL F1 over the runs
    b: float
    low: float  # the 95% interval of b - a
    high: float
    spread_a: float | None  # standard deviation over the runs, if there are several
    spread_b: float | None


def paired_bootstrap(
    a: Sequence[TopicCounts], b: Sequence[TopicCounts], samples: int = 10_000
) -> Difference:
    """Each side lists its runs, such as one a seed. Both are scored on the same drawn topics."""
    topics = sorted(a[0])
    if any(sorted(run) != topics for run in (*a, *b)):
        raise CrosscorefError("the two were not scored on the same topics")
    n = len(topics)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), samples)
    draws = np.vstack([np.ones(n), draws])  # the first is the real split
    scores = []
    for runs in (a, b):
        counts = np.array([[run[topic] for topic in topics] for run in runs])  # [n_runs, n, 16]
        scores.append(conll_f1((draws @ counts).reshape(len(runs), len(draws), -1, 2, 2)))
    means = [side.mean(0) for side in scores]
    low, high = np.percentile((means[1] - means[0])[1:], [2.5, 97.5]).tolist()
    spreads = [float(side[:, 0].std(ddof=1)) if len(side) > 1 else None for side in scores]
    return Difference(float(means[0][0]), float(means[1][0]), low, high, spreads[0], spreads[1])
