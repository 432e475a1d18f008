"""What the trainers of the similarity and chain scorers share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np
import torch
from torch import Tensor

from crosscoref.research.systems.networks import PairNetwork
from crosscoref.research.systems.rules.settings import ChainSettings
from crosscoref.research.systems.similarity.settings import SimilaritySettings
from crosscoref.research.systems.votes import Votes
from crosscoref.research.training.epochs import adam, batches, descend


def count_votes(stories: Iterable[tuple[Hashable, np.ndarray, np.ndarray]]) -> Votes:
    """From each story's topic, its `word_pairs` and whether they corefer, both [n_pairs]."""
    keys, truths = defaultdict(list), defaultdict(list)
    for topic, words, same in stories:
        keys[topic].append(words)
        truths[topic].append(same)
    return Votes.count([(np.concatenate(keys[t]), np.concatenate(truths[t])) for t in keys])


def fit_network(
    network: PairNetwork,
    x: Tensor,
    loss: Callable[[Tensor, np.ndarray], Tensor],
    settings: ChainSettings | SimilaritySettings,
    decay: float,
    rng: np.random.Generator,
) -> Iterator[tuple[int, float]]:
    """Train on `x`, [n_pairs, n_features], yielding epochs and their mean loss for the curve.

    `loss` takes a batch's logits, [n_members, n_rows], and its rows.
    """
    network.mean.copy_(x.mean(0))
    # A floor, as a feature that is constant in training may vary in use.
    network.scale.copy_(x.std(0, correction=0).clamp(min=0.1))
    steps, rate = -(-len(x) // settings.batch_size), settings.learning_rate
    epochs = max(settings.epochs, -(-settings.min_steps // steps))
    optimizer = adam(network.parameters(), rate, decay)
    length = max(epochs * steps, 11)  # a warm-up of one step makes PyTorch divide by zero
    cycle = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, length, pct_start=0.1)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for rows in batches(rng.permutation(len(x)), settings.batch_size):
            total += descend(optimizer, loss(network(x[rows]), rows)) / steps
            cycle.step()
        if epoch % (epochs // settings.epochs) == 0:
            yield epoch, total
