"""Whether two systems differ by more than the choice of topics and seeds would explain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crosscoref.errors import CrosscorefError
from crosscoref.research.evaluation.metrics import conll_f1

TopicCounts = Mapping[str, Sequence[float]]  # topic -> the flattened result of `metrics.count`
# With five, one side wins every topic by chance more often than once in twenty.
MIN_TOPICS = 6


@dataclass(frozen=True)
class Difference:
    a: float  # mean CoNLL F1 over the runs
    b: float
    low: float | None  # the 95% interval of b - a, if there are enough topics
    high: float | None
    spread_a: float | None  # standard deviation over the runs, if there are several
    spread_b: float | None
    topics: int  # those with something to score
    p: float | None  # two-sided: twice the share of samples on the less likely side of zero


def paired_bootstrap(
    a: Sequence[TopicCounts], b: Sequence[TopicCounts], samples: int = 10_000
) -> Difference:
    """Compares two systems, given each one's runs. A sample draws the same topics for both, and
    runs for each apart."""
    topics = sorted(a[0])
    if any(sorted(run) != topics for run in (*a, *b)):
        raise CrosscorefError("the systems were not scored on the same topics")
    topics = [t for t in topics if any(any(run[t]) for run in (*a, *b))] or topics
    rng = np.random.default_rng(0)

    def draw(n: int) -> np.ndarray:
        """How often each of n items is drawn: [1 + samples, n]. The first row is the real data."""
        return np.vstack([np.ones(n), rng.multinomial(n, np.full(n, 1 / n), samples)])

    drawn, means, spreads = draw(len(topics)), [], []
    for runs in (a, b):
        counts = np.array([[run[t] for t in topics] for run in runs])  # [n_runs, n_topics, 16]
        scores = conll_f1((drawn @ counts).reshape(len(runs), len(drawn), -1, 2, 2))
        means.append((scores.T * draw(len(runs))).mean(1))
        spreads.append(float(scores[:, 0].std(ddof=1)) if len(runs) > 1 else None)
    low = high = p = None
    if len(topics) >= MIN_TOPICS:
        gains = (means[1] - means[0])[1:].round(9)
        low, high = np.percentile(gains, [2.5, 97.5]).tolist()
        rarer = int(min((gains <= 0).sum(), (gains >= 0).sum()))
        p = min(2 * (rarer + 1) / (samples + 1), 1.0)
    mean_a, mean_b = (float(side[0]) for side in means)
    return Difference(mean_a, mean_b, low, high, spreads[0], spreads[1], len(topics), p)
