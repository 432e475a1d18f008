"""Fits PCA or the autoencoder on train, and measures it on dev."""

from collections import Counter
from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

from crosscoref import hardware
from crosscoref.documents.types import KINDS
from crosscoref.research.features.article import keys_of, mentions_of
from crosscoref.research.features.probes import probe
from crosscoref.research.features.reducers import Autoencoder, Pca, Reducer, reducer_inputs
from crosscoref.research.features.settings import AutoencoderSettings
from crosscoref.research.settings import Settings
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run, adam, batches, descend, fit

Inputs = tuple[Tensor, list[bytes]]
_PROBED_CHAINS = 40


def train_reducer(
    train: Labelled, dev: Labelled, plan: Settings, run: Run
) -> tuple[Reducer, dict[str, Any]]:
    models: dict[str, Pca | Autoencoder] = {}
    settings, report = plan.reduce, {}
    for kind in KINDS:
        if not (keys_of(train.articles, kind) and keys_of(dev.articles, kind)):
            continue
        run.reseed()
        train_inputs, dev_inputs = (
            reducer_inputs(mentions_of(split.articles, kind)) for split in (train, dev)
        )
        dim, size, linear = train_inputs[0].shape[1], settings.size, settings.method == "pca"
        model = Pca(dim, size) if linear else Autoencoder(dim, size, plan.autoencoder.hidden)
        model.standardize.fit(train_inputs[0], scale=settings.scale)
        models[kind] = model.to(hardware.device())
        if isinstance(model, Pca):
            pca = PCA(min(size, *train_inputs[0].shape), random_state=run.seed)
            pca.fit(hardware.to_numpy(model.standardize(train_inputs[0])))
            model.components[: pca.n_components_] = torch.tensor(pca.components_.copy())
        else:
            labels = gold_labels(keys_of(train.articles, kind), train.gold)
            _fit_autoencoder(model, train_inputs, dev_inputs, labels, plan.autoencoder, run, kind)
        labels = gold_labels(keys_of(dev.articles, kind), dev.gold)
        report[kind] = _measure(model, dev_inputs, labels, plan.probes.folds)
    return Reducer(settings.method, settings.size, models), report


def _fit_autoencoder(
    model: Autoencoder,
    train_inputs: Inputs,
    dev_inputs: Inputs,
    labels: np.ndarray,
    settings: AutoencoderSettings,
    run: Run,
    kind: str,
) -> None:
    device, size = hardware.device_of(model), model.size
    layers = [nn.Linear(size, 512), nn.ReLU(), nn.Linear(512, 512), nn.ReLU()]
    classify = nn.Sequential(*layers, nn.Linear(512, int(labels.max()) + 1)).to(device)
    parts = {kind: model, "classifier": classify}
    optimizer = adam([*model.parameters(), *classify.parameters()], settings.learning_rate)
    chains = torch.tensor(labels).to(device)

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        losses = []
        for rows in batches(rng.permutation(len(labels)), settings.batch_size):
            inputs = model.inputs(train_inputs[0][rows], [train_inputs[1][row] for row in rows])
            with hardware.mixed_precision(device):
                codes = model.encoder(inputs)
                # With a live target, the LSTM could lower the loss by saying nothing.
                rebuilt = mse_loss(model.decode(codes), inputs.detach())
                classified = cross_entropy(classify(codes), chains[rows])
            losses.append(descend(optimizer, rebuilt + settings.classifier_weight * classified))
        error = _errors(model, dev_inputs)[0].square().mean()
        return {kind: {"loss": float(np.mean(losses)), "dev": -float(error)}}

    epochs, patience = settings.epochs, settings.patience
    fit(parts, optimizer, run_epoch, run, name="autoencoder", epochs=epochs, patience=patience)


@torch.no_grad()
def _errors(model: Pca | Autoencoder, inputs: Inputs) -> tuple[Tensor, Tensor]:
    """What decoding gets wrong of the frozen blocks, and their true values: [n_mentions, dim]."""
    target = model.standardize(inputs[0])
    return model.decode(model.encode(*inputs))[:, : target.shape[1]] - target, target


@torch.no_grad()
def _measure(
    model: Pca | Autoencoder, inputs: Inputs, labels: np.ndarray, folds: int
) -> dict[str, Any]:
    error, target = _errors(model, inputs)
    # Classifiers can learn only chains with several mentions.
    rows = np.isin(labels, [label for label, _ in Counter(labels).most_common(_PROBED_CHAINS)])
    codes = hardware.to_numpy(model.encode(*inputs))[rows]
    return {
        "mse": round(float((error * model.standardize.scale).square().mean()), 4),
        "unexplained": round(float(100 * error.square().sum() / target.square().sum()), 2),
        "probes": probe(codes, labels[rows].astype(str).tolist(), folds),
    }
