"""Trains the mention detector, one member for each fold of the topics."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout

from crosscoref import hardware
from crosscoref.documents.types import ENTITY, EVENT, KINDS
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.systems.detector.settings import TaggerSettings
from crosscoref.research.systems.detector.tagger import (
    MAX_WIDTH,
    Batch,
    Sentence,
    Tagger,
    sentences_of,
)
from crosscoref.research.training.data import Labelled
from crosscoref.research.training.epochs import Run, adam, batches, descend

EAGER = 0.2  # the default threshold of a tagger that finds only events
THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6)


def train_tagger(
    train: Labelled, dev: Labelled, settings: TaggerSettings, run: Run, *, events_only: bool = False
) -> Tagger:
    """Member k never sees the documents that `train.folds` puts in fold k."""
    rng, device, folds = run.reseed(), hardware.device(), train.folds(settings.folds)
    sentences = [sentence for article in train.articles for sentence in sentences_of(article)]
    targets = [_targets(s, train.documents[s.article.id]).to(device) for s in sentences]
    shapes = [list(vectors.shape[1:]) for vectors in sentences[0].vectors]
    tagger = Tagger(shapes, settings.hidden, max(folds.values()) + 1).to(device)
    lengths = np.array([len(sentence) for sentence in sentences])
    for member, network in enumerate(tagger.members):
        seen = np.flatnonzero([folds[s.article.id] != member for s in sentences])
        seen = seen if len(seen) else np.arange(len(sentences))
        steps = -(-len(seen) // settings.batch_size)
        epochs, rate = max(settings.epochs, settings.min_steps // steps), settings.learning_rate
        optimizer = adam(network.parameters(), rate, 0.1)
        cycle = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, epochs * steps, pct_start=0.15)
        for epoch in range(epochs):
            # Batches of similar lengths waste little on padding.
            order = seen[np.argsort(lengths[seen] * rng.uniform(0.7, 1.3, len(seen)))]
            chosen, total = list(batches(order, settings.batch_size)), 0.0
            for rows in (chosen[index] for index in rng.permutation(steps)):
                batch = Batch([sentences[row] for row in rows], device)
                _hide_words(batch, settings.word_dropout)
                loss = cross_entropy(
                    network(batch), torch.cat([targets[row] for row in rows]), reduction="sum"
                )
                total += descend(optimizer, loss / lengths.mean() / settings.batch_size) / steps
                cycle.step()
            if (epoch + 1) % (epochs // settings.epochs) == 0:
                run.record(f"tagger {member + 1}", epoch + 1, loss=total)
    tagger.half().float().eval()  # as it will be saved
    if events_only:  # a false event costs little, as it stays alone, but a missed one is lost
        tagger.thresholds = {ENTITY: 1.0, EVENT: settings.threshold or EAGER}
    elif settings.threshold:
        tagger.thresholds = dict.fromkeys(KINDS, settings.threshold)
    else:
        _tune_thresholds(tagger, dev)
    return tagger


def _hide_words(batch: Batch, share: float) -> None:
    """Zeroes a share of the tokens' vectors, or the network would memorise the topics' words."""
    shown = dropout(batch.vectors[0].new_ones(len(batch.symbols), 1, 1), share)
    batch.vectors = [vectors * shown for vectors in batch.vectors]


def _targets(sentence: Sentence, document: CorpusDocument) -> torch.Tensor:
    """The class of each allowed span, [n_allowed_spans]: 0 for no mention, or 1 + its kind."""
    targets = torch.zeros(sentence.allowed.shape, dtype=torch.long)
    for mention in document.mentions:
        first, stop = sentence.article.parsed.tokens_over(mention.start, mention.end)
        if 0 <= first - sentence.first < len(sentence) and stop - first <= MAX_WIDTH:
            targets[first - sentence.first, stop - first - 1] = 1 + KINDS.index(mention.kind)
    return targets[sentence.allowed]


def _tune_thresholds(tagger: Tagger, dev: Labelled) -> None:
    sentences = [sentence for article in dev.articles for sentence in sentences_of(article)]
    scored = list(zip(sentences, tagger.probabilities(sentences), strict=True))

    def f1(kind: str, threshold: float) -> float:
        tagger.thresholds[kind] = threshold
        mentions = ((s.article.id, m) for s, p in scored for m in tagger.decode(s, p))
        found = {(id_, m.start, m.end, kind) for id_, m in mentions if m.kind == kind}
        gold = {key for key in dev.gold if key[3] == kind}
        return 2 * len(found & gold) / max(len(found) + len(gold), 1)

    for kind in KINDS:
        tagger.thresholds[kind] = max((f1(kind, t), t) for t in THRESHOLDS)[1]
