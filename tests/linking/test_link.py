"""`link` on a story that goes on, with a model whose scores are given."""

from types import SimpleNamespace

import numpy as np

from crosscoref.linking.clusters import join_chains
from crosscoref.linking.link import link
from crosscoref.reading.found import UNLINKED, Found, Reading

STORED = 7  # a cluster's number
# Of a stored chain and two new ones. The first new one is more like the stored one than the other.
SCORES = np.array([[0, 0.9, 0], [0.9, 0, 0.6], [0, 0.6, 0]])


class GivenScores:
    def link(self, block, thresholds):
        return {kind: self.join(kind, [table], thresholds[-1]) for kind, table in block.items()}

    def join(self, kind, blocks, threshold):
        return join_chains(blocks, lambda t: SCORES[np.ix_(t["row"], t["row"])], threshold)


def clusters_of_the_story():
    def reading(row, cluster):
        blank = Found(**dict.fromkeys(Found._fields))
        mention = blank._replace(number=0, kind="event", chain=0, cluster=cluster)
        return Reading(
            [mention], {"event": {"row": np.array([row]), "id/passage": np.zeros(1, int)}}
        )

    story = {1: reading(0, STORED), 2: reading(1, UNLINKED), 3: reading(2, UNLINKED)}
    [linked] = link([story], SimpleNamespace(system=GivenScores()), [0.5])
    return [mention.cluster for mention in linked.mentions]


def test_a_new_chain_joins_a_stored_cluster_that_suits_it_better_than_another_new_chain():
    assert clusters_of_the_story() == [STORED, STORED, -1]


def test_in_a_long_story_the_new_chains_are_linked_first(monkeypatch):
    monkeypatch.setattr("crosscoref.linking.link.BLOCK_CHAINS", 2)
    assert clusters_of_the_story() == [STORED, -1, -1]
