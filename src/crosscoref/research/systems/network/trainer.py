"""Trains the user's network on the pairs of mentions within each story, and selects on dev."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from crosscoref import hardware
from crosscoref.documents.types import KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import keys_of
from crosscoref.research.systems.network.model import NetworkScorer, PairModel, network_inputs
from crosscoref.research.systems.network.settings import NetworkSettings
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run, adam, batches, descend_on_truth, fit
from crosscoref.research.training.selection import Scored, best_bias, of_kind

BIASES = tuple(np.arange(-3, 3.01, 0.25).tolist())


class Pairs(NamedTuple):
    """All pairs of one kind of mention within the training stories."""

    vectors: Tensor  # [n_mentions, dim], story after story
    rows: np.ndarray  # [n_pairs, 2], of `vectors`
    corefer: np.ndarray  # [n_pairs]


def train_network(
    network: Any, train: Labelled, dev: Labelled, settings: NetworkSettings, run: Run
) -> NetworkScorer:
    """Train one copy of the class `network` for each kind of mention that `train` has pairs of.

    Each copy keeps the epoch and the bias with the best CoNLL F1 on dev. `run` gives the seed,
    gathers the curves and, if it has a folder for checkpoints, lets a stopped training resume.
    """
    run.reseed()
    pairs = {kind: found for kind in KINDS if (found := _training_pairs(network, train, kind))}
    if not pairs:
        raise CrosscorefError("no training story has two mentions of one kind")
    dims = {kind: found.vectors.shape[1] for kind, found in pairs.items()}
    scorer = NetworkScorer(network, dims, settings.hidden)
    for kind, model in scorer.kinds.items():
        model.standardize.fit(pairs[kind].vectors)
        _train_kind(model.to(hardware.device()), kind, pairs[kind], dev, settings, run)
    return scorer.eval()


def _stories(network: Any, split: Labelled, kind: str) -> list[tuple[list[MentionKey], Tensor]]:
    """The mentions of each story that has any, and their vectors."""
    found = ((story, keys_of(story, kind)) for story in split.stories())
    return [(keys, network_inputs(network, story, kind)) for story, keys in found if keys]


def _training_pairs(network: Any, train: Labelled, kind: str) -> Pairs | None:
    stories, gold = _stories(network, train, kind), train.gold
    rows, corefer, offset = [], [], 0
    for keys, _ in stories:
        labels, (left, right) = gold_labels(keys, gold), np.triu_indices(len(keys), 1)
        rows.append(np.stack([left, right], 1) + offset)
        corefer.append(labels[left] == labels[right])
        offset += len(keys)
    if not any(map(len, rows)):
        return None
    vectors = torch.cat([vectors for _, vectors in stories])
    return Pairs(vectors, np.concatenate(rows), np.concatenate(corefer))


def _train_kind(
    model: PairModel, kind: str, pairs: Pairs, dev: Labelled, settings: NetworkSettings, run: Run
) -> None:
    held_out, gold = _stories(model.network, dev, kind), of_kind(dev.gold, kind)
    # By custom, singletons count only when the mentions are the gold ones.
    singletons = {key for keys, _ in held_out for key in keys} == gold.keys()
    optimizer = adam(model.parameters(), settings.learning_rate)

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        model.train()
        drawn = pairs.corefer | (rng.random(len(pairs.corefer)) < settings.negatives)
        losses = []
        for batch in batches(rng.permutation(np.flatnonzero(drawn)), settings.batch_size):
            logits, truth = model(pairs.vectors, pairs.rows[batch]), pairs.corefer[batch]
            losses.append(descend_on_truth(optimizer, logits, truth, settings.batch_size))
        model.eval()
        scored = [Scored(keys, model.logits(vectors)) for keys, vectors in held_out]
        bias, f1 = best_bias(scored, gold, singletons=singletons, biases=BIASES)
        model.bias.fill_(bias)
        return {kind: {"loss": sum(losses) / max(len(losses), 1), "dev": f1}}

    limits: dict[str, Any] = {"epochs": settings.epochs, "patience": settings.patience}
    fit({kind: model}, optimizer, run_epoch, run, name=f"network-{kind}", **limits)
    run.summary[f"held_out_dev_{kind}"] = max(f1 for _, f1 in run.curves[f"network-{kind}", "dev"])
