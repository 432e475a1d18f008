"""Joins a story's chains into clusters, by the chances that the reader's scorer gives."""

from collections import Counter
from functools import partial

import numpy as np
import torch

from crosscoref import hardware
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.clusters import Joined, join_chains
from crosscoref.linking.pairs import score_chains
from crosscoref.reading.names import DIFFERENT
from crosscoref.reading.reader import Reader
from crosscoref.reading.table import Table

_ALIAS = 0.5  # the chance from which two different names may have one bearer
# Scores of other different names. No mean passes a threshold with the first among its terms, which
# is for people. Firms and places have more aliases, so many links may outvote the second.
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
    """The chance that two chains corefer, or less than 0 if they bear two names: [n, n].

    In a long story, "the officer" and "he" would otherwise lead from one name to another.
    """
    network, config = reader.network, reader.config
    vectors = network.tensor(table["vector/chain"]).float()
    scored = score_chains(network.scorer, table, vectors, lexicon, reader.convention)
    bias = network.tensor(np.array(config.chain_biases, "f4")[scored.kinship])
    chances = np.zeros((len(vectors), len(vectors)), np.float32)
    chances[scored.left, scored.right] = hardware.to_numpy((scored.second + bias).sigmoid())
    chances += chances.T
    person = table["text/type"] == "person"
    against = np.where(person[:, None] & person, _NEVER, _OUTVOTED).astype(np.float32)
    return np.where((scored.names == DIFFERENT) & (chances < _ALIAS), against, chances)


def _with_cluster_names(table: Table, clusters: list[np.ndarray]) -> Table:
    """A chain without a name gets its cluster's commonest, so that a few can stand for all."""
    names = table["text/name"].copy()
    for rows in clusters:
        if uses := Counter(filter(None, names[rows].tolist())):
            names[rows[names[rows] == ""]] = uses.most_common(1)[0][0]
    return table | {"text/name": names}
