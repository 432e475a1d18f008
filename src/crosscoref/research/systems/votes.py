"""How often two head words meant the same in training: "killed" and "death", but seldom "said"
and "said". Each topic has one vote, so that a story's own words do not dominate."""

import numpy as np
import torch
from torch import Tensor, nn

from crosscoref.research.systems.pairs import Columns, Pairs


def word_pairs(pairs: Pairs) -> np.ndarray:
    """A key for each pair's two stems, in either order: [n_pairs]."""
    a, b = pairs.sides("id/stem")
    return (np.minimum(a, b) << 31) ^ np.maximum(a, b)


class Votes(nn.Module):
    keys: Tensor  # [n_keys], ascending
    votes: Tensor  # [n_keys, 2]: the topics that have the pair, and their summed shares of links

    def __init__(self, n_keys: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(n_keys, dtype=torch.int64))
        self.register_buffer("votes", torch.zeros(n_keys, 2))

    @classmethod
    def count(cls, topics: list[tuple[np.ndarray, np.ndarray]]) -> "Votes":
        """Counts votes from each topic's word-pair keys and whether they corefer, both
        [n_pairs]."""
        keys, shares = [np.zeros(1, np.int64)], [np.ones(1)]
        for topic_keys, same in topics:
            distinct, index = np.unique(topic_keys, return_inverse=True)
            keys.append(distinct)
            shares.append(np.sqrt(np.bincount(index, same) / np.bincount(index)))
        distinct, index = np.unique(np.concatenate(keys), return_inverse=True)
        votes = np.stack([np.bincount(index), np.bincount(index, np.concatenate(shares))], 1)
        informative = (votes[:, 0] > 2) | (votes[:, 1] > 0)
        lexicon = cls(int(informative.sum()))
        lexicon.keys.copy_(torch.tensor(distinct[informative]))
        lexicon.votes.copy_(torch.tensor(votes[informative]))
        return lexicon

    def features(self, pairs: Pairs) -> Columns:
        keys, wanted = self.keys.cpu().numpy(), word_pairs(pairs)
        rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        topics, links = self.votes.cpu().numpy()[rows].T * (keys[rows] == wanted)
        return [np.log1p(topics), np.log1p(links), links / (topics + 1)]
