"""Evidence that two predicates are paraphrases, after Meged et al. (2020)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import numpy as np
import pyarrow as pa

from crosscoref.errors import CrosscorefError
from crosscoref.files import open_text
from crosscoref.research.tables import read_rows, write_rows

COUNTS = ("templates", "instances", "days")
N_FEATURES = len(COUNTS) + 1
Rules = dict[tuple[str, str], tuple[int, ...]]  # two different lemmas, in order -> COUNTS
_AUXILIARIES = {"be", "have", "do", "will", "would", "can", "could", "may", "not", "to"}


def read_chirps(path: Path) -> Rules:
    """A line of Chirps's rules has two templates, a count of instances and a count of days."""
    rules: Rules = {}
    with open_text(path) as lines:
        for number, line in ((n, line) for n, line in enumerate(lines, 1) if line.strip()):
            try:
                first, second, instances, days = line.rstrip().split("\t")
                a, b = sorted((_predicate(first), _predicate(second)))
                if not (instances.strip().isdecimal() and days.strip().isdecimal()):
                    raise ValueError
                old = rules.get((a, b), (0, 0, 0))
                counts = old[0] + 1, old[1] + int(instances), max(old[2], int(days))
            except ValueError:
                cause = "expected two predicates and two counts, parted by tabs"
                raise CrosscorefError(f"{path}:{number}: {cause}") from None
            if a and a != b:
                rules[a, b] = counts
    if not rules:
        raise CrosscorefError(f"{path}: no rule joins two different predicates")
    return rules


def _predicate(template: str) -> str:
    """The head of a template: "arrest" of "{a0} be arrest in {a1}". Some have no word."""
    words = [word for word in template.lower().split() if not word.startswith("{")]
    return min(words, key=_AUXILIARIES.__contains__, default="")


def mine(chains: Iterable[tuple[str, list[str]]]) -> Rules:
    """A stand-in for Chirps, from the topic and the mentions' lemmas of each event chain.

    Chains count as templates, pairs of mentions as instances, and topics as days.
    """
    seen = defaultdict(list)
    for topic, lemmas in chains:
        sizes = Counter(lemma.lower() for lemma in lemmas)
        for a, b in combinations(sorted(sizes), 2):
            seen[a, b].append((topic, sizes[a] * sizes[b]))
    return {
        pair: (len(found), sum(n for _, n in found), len({topic for topic, _ in found}))
        for pair, found in seen.items()
    }


def pair_features(rules: Rules, lemmas: list[str]) -> np.ndarray:
    """Whether there is a rule, and the logarithms of its counts: [n, n, N_FEATURES]."""
    distinct, numbers = np.unique([lemma.lower() for lemma in lemmas], return_inverse=True)
    table = np.zeros((len(distinct), len(distinct), N_FEATURES), np.float32)
    for (i, a), (j, b) in combinations(enumerate(distinct.tolist()), 2):
        if counts := rules.get((a, b)):
            table[i, j] = table[j, i] = 1, *np.log1p(counts)
    return table[np.ix_(numbers, numbers)]


def write_rules(path: Path, rules: Rules) -> None:
    schema = pa.schema({"a": pa.string(), "b": pa.string()} | dict.fromkeys(COUNTS, pa.int64()))
    rows = (dict(zip(schema.names, (*pair, *rules[pair]), strict=True)) for pair in sorted(rules))
    write_rows(path, schema, rows)


def read_rules(path: Path) -> Rules:
    return {(row["a"], row["b"]): tuple(row[name] for name in COUNTS) for row in read_rows(path)}
