"""Joins a story's chains into clusters, by the chances that the reader's scorer gives."""

from collections import Counter
from functools import partial

import numpy as np
import torch

from crosscoref import hardware
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.clusters import Joined, join_chains
from crosscoref.linking.pairs import score_chains
from crosscoref.reading.candidates import FORMS
from crosscoref.reading.comparison import Comparison
from crosscoref.reading.conflicts import conflicts
from crosscoref.reading.kinship import kinship
from crosscoref.reading.names import ACRONYM, DIFFERENT
from crosscoref.reading.reader import Reader
from crosscoref.reading.table import Table

_HOPELESS = -4.0  # a rough logit; nearly all pairs under it are scored as apart
_BY_WORDING = 0.7  # the least chance of an acronym and its name, or of two equal amounts
_ALIAS = 0.5  # the chance from which two different names may have one bearer
# Scores of chains that are ruled out. No mean passes a threshold with the first among its terms,
# which is for people. Firms and places have more aliases, so many links may outvote the second.
_NEVER, _OUTVOTED = -1e9, -0.5


def join_clusters(
    reader: Reader, lexicon: Lexicon, blocks: list[Table], threshold: float
) -> Joined:
    scores = partial(chances_of, reader, lexicon)
    return join_chains(
        blocks, scores, threshold, reader.config.growth, generalise=_with_cluster_names
    )


@torch.inference_mode()
def chances_of(reader: Reader, lexicon: Lexicon, table: Table) -> np.ndarray:
    """The chance that two chains corefer, or less than 0 if their names or facts differ: [n, n].

    In a long story, "the officer" and "he" would otherwise lead from one name to another.
    """
    network, config = reader.network, reader.config
    vectors = network.tensor(table["vector/chain"]).float()
    scored = score_chains(network.scorer, table, vectors, lexicon, reader.convention, _HOPELESS)
    pairs, comparison = scored.pairs, scored.comparison
    bias = network.tensor(np.array(config.chain_biases, "f4")[kinship(table, pairs)])
    found = hardware.to_numpy((scored.second + bias).sigmoid())  # [n_pairs]
    chances = np.zeros((len(vectors), len(vectors)), np.float32)
    chances[pairs.left, pairs.right] = np.where(conflicts(table, pairs), _OUTVOTED, found)
    chances += chances.T
    agree = _surely_alike(table, comparison) & (chances >= 0)
    chances[agree] = np.maximum(chances[agree], _BY_WORDING)
    apart = comparison.rivals | ((comparison.names == DIFFERENT) & (chances < _ALIAS))
    person = table["text/type"] == "person"
    chances[apart] = _OUTVOTED
    chances[apart & person[:, None] & person] = _NEVER
    return chances


def _surely_alike(table: Table, comparison: Comparison) -> np.ndarray:
    """Marks acronyms with their names, and equal amounts, which the labels rarely show: [n, n]."""
    alike = comparison.names == ACRONYM
    amounts = np.flatnonzero(table["number/form"] == FORMS.index("amount"))
    figures = table["bag/numbers"][amounts]
    several_words = np.diff(figures.indptr) > 1  # "40 million", where "5%" could be anything
    alike[np.ix_(amounts, amounts)] = ((figures @ figures.T).toarray() > 0.99) & several_words
    return alike


def _with_cluster_names(table: Table, clusters: list[np.ndarray]) -> Table:
    """Gives each unnamed chain its cluster's commonest name, so that a few can stand for all."""
    names = table["text/name"].copy()
    for rows in clusters:
        if uses := Counter(filter(None, names[rows].tolist())):
            names[rows[names[rows] == ""]] = uses.most_common(1)[0][0]
    return table | {"text/name": names}
