"""Fine-tunes the cross-encoder on the pairs that held-out similarity scores leave uncertain."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.documents.types import KINDS
from crosscoref.features.article import keys_of, mentions_of
from crosscoref.scorers.cross_encoder import CrossEncoder, CrossEncoderScorer, marked, uncertain
from crosscoref.scorers.pairs import Pairs
from crosscoref.settings import CrossEncoder as CrossEncoderSettings
from crosscoref.settings import Similarity
from crosscoref.training.data import Labelled
from crosscoref.training.epochs import Run, adam, batches, descend
from crosscoref.training.selection import Scored, best_bias, of_kind
from crosscoref.training.similarity import SimilarityTrainer

WEIGHTS = (0.25, 0.5, 1.0)


def train_cross_encoder(
    train: Labelled, dev: Labelled, similarity: Similarity, settings: CrossEncoderSettings, run: Run
) -> CrossEncoderScorer:
    trainer = SimilarityTrainer(train, dev, similarity, run)
    base, rng = trainer.fit(), run.reseed(1)
    texts: list[tuple[str, str]] = []
    columns = [np.zeros((0, 3))]  # logit, truth, weight
    for example in trainer.held_out["train"]:
        for kind in example.first:
            logits, mentions = trainer.logits(example, kind), mentions_of(example.story, kind)
            left, right = uncertain(logits, settings.margin).T
            texts += [
                (marked(mentions[i]), marked(mentions[j])) for i, j in zip(left, right, strict=True)
            ]
            targets = example.targets(kind, Pairs(example.tables[kind], left, right))
            columns.append(np.stack([logits[left, right], *targets], 1))
    encoder = CrossEncoder(settings.name).to(hardware.device())
    _fine_tune(encoder, texts, np.concatenate(columns), settings, rng, run)
    weights = {kind: _tune_weight(encoder, trainer, kind, settings.margin, dev) for kind in KINDS}
    return CrossEncoderScorer(base, encoder, settings.margin, weights)


def _fine_tune(
    encoder: CrossEncoder,
    texts: list[tuple[str, str]],
    columns: np.ndarray,
    settings: CrossEncoderSettings,
    rng: np.random.Generator,
    run: Run,
) -> None:
    # Drawing by weight stops a few long chains from using up the budget.
    order = np.argsort(rng.exponential(size=len(texts)) / columns[:, 2])[: settings.pairs]
    chosen = list(batches(rng.permutation(order), settings.batch_size))
    optimizer = adam(encoder.encoder.parameters(), settings.learning_rate)
    optimizer.add_param_group(
        {"params": encoder.head.parameters(), "lr": 10 * settings.learning_rate}
    )
    decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(chosen) + 1)
    encoder.train()
    losses = []
    for rows in tqdm(chosen, desc="Fine-tuning", mininterval=2):
        correction = encoder([texts[row][:: rng.choice([1, -1])] for row in rows])
        logits, same, _ = torch.tensor(columns[rows], dtype=torch.float32).to(correction.device).T
        losses.append(
            descend(optimizer, binary_cross_entropy_with_logits(logits + correction, same))
        )
        decay.step()
    run.record("cross-encoder", 1, loss=float(np.mean(losses or 0)))
    encoder.eval()


def _tune_weight(
    encoder: CrossEncoder, trainer: SimilarityTrainer, kind: str, margin: float, dev: Labelled
) -> float:
    stories = []
    for example in (e for e in trainer.held_out["dev"] if kind in e.first):
        logits = trainer.logits(example, kind)
        pairs, correction = uncertain(logits, margin), np.zeros_like(logits)
        correction[tuple(pairs.T)] = encoder.corrections(mentions_of(example.story, kind), pairs)
        stories.append((keys_of(example.story, kind), logits, correction))

    def f1(weight: float) -> float:
        scored = [Scored(keys, logits + weight * change) for keys, logits, change in stories]
        return best_bias(scored, of_kind(dev.gold, kind), biases=[0])[1]

    return max(WEIGHTS, key=f1)
