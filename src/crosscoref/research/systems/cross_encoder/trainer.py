"""Fine-tunes the cross-encoder on the pairs that held-out similarity scores leave uncertain."""

import logging

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.documents.types import KINDS
from crosscoref.research.features.article import mentions_of
from crosscoref.research.sections import split_revision
from crosscoref.research.systems.cross_encoder.model import Blend, CrossEncoderScorer, uncertain
from crosscoref.research.systems.cross_encoder.pair_encoder import PairEncoder, Text
from crosscoref.research.systems.cross_encoder.settings import CrossEncoderSettings
from crosscoref.research.systems.pairs import Pairs
from crosscoref.research.systems.similarity.settings import SimilaritySettings
from crosscoref.research.systems.similarity.trainer import SimilarityTrainer
from crosscoref.research.training.data import Labelled
from crosscoref.research.training.epochs import Run, adam, batches
from crosscoref.research.training.selection import held_out_f1, of_kind, smoothed_best

log = logging.getLogger(__name__)
WEIGHTS = (0.25, 0.5, 0.75, 1.0)
SHIFTS = (-0.6, -0.3, 0.0, 0.3, 0.6)  # small: the bias that they move was tuned on more topics
_SORTED = 16  # batches whose pairs are sorted by length together


def train_cross_encoder(
    train: Labelled,
    dev: Labelled,
    similarity: SimilaritySettings,
    settings: CrossEncoderSettings,
    run: Run,
) -> CrossEncoderScorer:
    trainer = SimilarityTrainer(train, dev, similarity, run)
    base, rng = trainer.fit(), run.reseed(1)
    options = settings.model_dump(include={"context", "sentences", "frozen"})
    encoder = PairEncoder(*split_revision(settings.name), **options).to(hardware.device())
    blends = dict.fromkeys(KINDS, Blend(0))
    texts: list[tuple[Text, Text]] = []
    columns = []  # offset, truth, weight
    for kind in base.kinds:
        blends[kind] = Blend(1, settings.fade, float(base.parts[f"{kind} second"].bias))
        parts = [np.zeros((0, 3))]
        for example in (e for e in trainer.held_out["train"] if kind in e.first):
            logits, mention_texts = (
                trainer.logits(example, kind),
                encoder.texts(mentions_of(example.story, kind)),
            )
            left, right = uncertain(logits, settings.margin).T
            texts += [
                (mention_texts[i], mention_texts[j]) for i, j in zip(left, right, strict=True)
            ]
            offset = (1 - settings.fade) * (logits[left, right] - blends[kind].centre)
            targets = example.targets(kind, Pairs(example.tables[kind], left, right))
            parts.append(np.stack([offset, *targets], 1))
        columns.append(rows := np.concatenate(parts))
        rows[:, 2] /= rows[:, 2].sum() or 1  # or entities, whose chains are longer, would dominate
    if texts:
        _fine_tune(encoder, texts, np.concatenate(columns), settings, rng, run)
    for kind in base.kinds:
        blends[kind] = _tune(encoder.eval(), trainer, kind, settings.margin, blends[kind])
    return CrossEncoderScorer(base, encoder, settings.margin, blends)


def _fine_tune(
    encoder: PairEncoder,
    texts: list[tuple[Text, Text]],
    columns: np.ndarray,
    settings: CrossEncoderSettings,
    rng: np.random.Generator,
    run: Run,
) -> None:
    n_pairs, batch_size = min(settings.pairs, len(texts)), settings.batch_size
    lengths = np.array([a.size + b.size for a, b in texts])
    targets = torch.tensor(columns[:, :2], dtype=torch.float32)
    optimizer = adam(encoder.head.parameters(), 10 * settings.learning_rate, 0.01)
    tuned = [parameter for parameter in encoder.encoder.parameters() if parameter.requires_grad]
    optimizer.add_param_group({"params": tuned, "lr": settings.learning_rate})
    steps = settings.epochs * -(-n_pairs // batch_size)
    scheduler = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.06 * steps), 1 - step / steps)
    )
    encoder.train()
    for epoch in range(settings.epochs):
        # Drawn by weight, at even intervals so that few repeat.
        mass = np.cumsum(columns[:, 2])
        drawn = np.searchsorted(mass, (np.arange(n_pairs) + rng.random()) / n_pairs * mass[-1])
        epoch_batches = [
            rows
            for chunk in batches(rng.permutation(drawn), _SORTED * batch_size)
            for rows in batches(chunk[np.argsort(lengths[chunk], kind="stable")], batch_size)
        ]
        losses = []
        for number in tqdm(rng.permutation(len(epoch_batches)), desc="Fine-tuning", mininterval=2):
            rows = epoch_batches[number]
            offset, same = targets[rows].to(hardware.device_of(encoder)).T
            turned = zip(rows, rng.choice([1, -1], len(rows)), strict=True)
            logits = offset + encoder([texts[row][::order] for row, order in turned])
            loss = binary_cross_entropy_with_logits(logits, same)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1)
            optimizer.step()
            scheduler.step()
            losses.append(loss.detach())
        run.record("cross-encoder", epoch + 1, loss=torch.stack(losses).mean().item())


def _tune(
    encoder: PairEncoder, trainer: SimilarityTrainer, kind: str, margin: float, blend: Blend
) -> Blend:
    """On dev: the weight with the best mean F1 over the shifts, and then its best shift."""
    stories = []
    for example in (e for e in trainer.held_out["dev"] if kind in e.first):
        logits = trainer.logits(example, kind)
        pairs = uncertain(logits, margin)
        corrections = encoder.read(mentions_of(example.story, kind), pairs)
        stories.append((example, logits, pairs, corrections))
    gold = of_kind(trainer.splits["dev"].gold, kind)

    def f1(weight: float, shift: float) -> float:
        tried = blend._replace(weight=weight, shift=shift)
        scored = (trainer.scored(e, kind, tried(*rest)) for e, *rest in stories)
        found = ((story.keys, story.clusters(0)) for story in scored)
        return held_out_f1(found, gold, singletons=not trainer.predicted)

    table = {weight: [f1(weight, shift) for shift in SHIFTS] for weight in (0, *WEIGHTS)}
    weight = max(WEIGHTS, key=lambda weight: sum(table[weight]))
    shift, best = smoothed_best(SHIFTS, table[weight])
    means = ", ".join(f"{np.mean(scores):.2f} at {w}" for w, scores in table.items())
    log.info("Dev's %s F1 by the cross-encoder's weight, as a mean over shifts: %s", kind, means)
    trainer.run.summary[f"held_out_dev_{kind}"] = round(best, 2)
    trainer.run.summary[f"mean_over_shifts_dev_{kind}"] = round(float(np.mean(table[weight])), 2)
    return blend._replace(weight=weight, shift=shift)
