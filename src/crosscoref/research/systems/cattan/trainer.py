"""Trains Cattan et al.'s model: first the mention scorer, then everything through pair scores."""

from pathlib import Path

import numpy as np
import torch

from crosscoref import hardware
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Story
from crosscoref.research.systems.cattan.model import CattanModel, CattanScorer, outermost
from crosscoref.research.systems.cattan.settings import CattanSettings
from crosscoref.research.systems.detector.span_scorer import Spans, story_spans
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run, adam, averaged, batches, descend_on_truth, fit
from crosscoref.research.training.selection import Scored, best_bias, of_kind

NEGATIVES_PER_POSITIVE = 20
BIASES = tuple(np.arange(-3, 3.01, 0.5).tolist())


def pretrain_cattan(
    train: Labelled, dev: Labelled, settings: CattanSettings, run: Run
) -> CattanScorer:
    scorer = _new_scorer(train, settings, run, predicted=True)
    if settings.pretrain:
        for kind, model in scorer.kinds.items():
            _pretrain(model, kind, train, dev, settings, run)
    return scorer.eval()


def train_cattan(
    train: Labelled, dev: Labelled, settings: CattanSettings, pretrained: Path | None, run: Run
) -> CattanScorer:
    """With `pretrained`, the folder of `pretrain_cattan`'s result, mentions are predicted."""
    if pretrained:
        scorer = CattanScorer.load(pretrained)
    else:
        scorer = _new_scorer(train, settings, run, predicted=False)
    for kind, model in scorer.kinds.items():
        _train_pairs(model, kind, train, dev, settings, run)
    return scorer.eval()


def _new_scorer(
    train: Labelled, settings: CattanSettings, run: Run, *, predicted: bool
) -> CattanScorer:
    run.reseed()
    subwords = torch.tensor(np.concatenate([a.encodings[0].vectors[:, -1] for a in train.articles]))
    labelled = {key[3] for key in train.gold}
    kinds: list[str] = [kind for kind in settings.kinds if kind in labelled]
    kinds = ["all"] if settings.together else kinds
    scorer = CattanScorer(subwords.shape[1], settings.hidden, kinds, predicted)
    for model in scorer.kinds.values():
        model.spans.standardize.fit(subwords.float())
    return scorer.to(hardware.device())


def _gold(split: Labelled, kind: str, predicted: bool) -> dict[MentionKey, str]:
    """The gold cluster of each mention. Predicted spans are keyed by `kind`, which may be "all"."""
    gold = of_kind(split.gold, kind)
    return {(*key[:3], kind): cluster for key, cluster in gold.items()} if predicted else gold


def _pretrain(
    model: CattanModel,
    kind: str,
    train: Labelled,
    dev: Labelled,
    settings: CattanSettings,
    run: Run,
) -> None:
    gold, dev_gold = _gold(train, kind, True), _gold(dev, kind, True)
    # A batch is a document's spans: they share subwords, which are then projected only once.
    documents = [story_spans([article], kind, given=False) for article in train.articles]
    truth = [np.array([key in gold for key in spans.keys]) for spans in documents]
    held_out = [story_spans(story, kind, given=False) for story in dev.stories()]
    optimizer = adam(model.spans.parameters(), settings.learning_rate / 2)

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        model.train()
        losses = [
            descend_on_truth(optimizer, model.spans(documents[i]), truth[i], settings.batch_size)
            for i in rng.permutation(len(documents))
            if documents[i].keys
        ]
        model.eval()
        found = sum(key in dev_gold for s in held_out for key in model.spans.prune(s, kind).keys)
        return {kind: {"loss": float(np.mean(losses)), "dev": 100 * found / max(len(dev_gold), 1)}}

    fit({kind: model}, optimizer, run_epoch, run, name="mentions", epochs=settings.mention_epochs)


def _train_pairs(
    model: CattanModel,
    kind: str,
    train: Labelled,
    dev: Labelled,
    settings: CattanSettings,
    run: Run,
) -> None:
    predicted = model.predicted
    gold, dev_gold = _gold(train, kind, predicted), _gold(dev, kind, predicted)

    def pruned(spans: Spans) -> Spans:
        return model.eval().spans.prune(spans, kind) if predicted else spans

    def read(stories: list[Story]) -> list[Spans]:
        return [story_spans(story, kind, given=not predicted) for story in stories]

    stories, held_out = read(train.stories()), read(dev.stories())
    if not settings.dynamic_pruning:
        stories = [pruned(spans) for spans in stories]
    # The pre-trained part moves gently, as the pair loss alone cannot teach it what a mention is.
    optimizer = adam(model.pairs.parameters(), settings.learning_rate)
    optimizer.add_param_group(
        {"params": model.spans.parameters(), "lr": settings.learning_rate / 5}
    )

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        losses = []
        for index in averaged(model, rng.permutation(len(stories))):
            spans = pruned(stories[index]) if settings.dynamic_pruning else stories[index]
            labels = gold_labels(spans.keys, gold)
            pairs = np.stack(np.triu_indices(len(labels), 1), 1)
            same = labels[pairs[:, 0]] == labels[pairs[:, 1]]
            rate = NEGATIVES_PER_POSITIVE * same.sum() / max(len(same), 1)
            keep = same | (rng.random(len(same)) < (rate if settings.negative_sampling else 1))
            model.train()
            for rows in batches(rng.permutation(np.flatnonzero(keep)), settings.batch_size):
                logits = model(spans, pairs[rows])
                losses.append(descend_on_truth(optimizer, logits, same[rows], settings.batch_size))
        scored = [Scored(s.keys, model.eval().logits(s)) for s in map(pruned, held_out)]
        keep_spans = outermost if predicted else None
        shift, f1 = best_bias(
            scored, dev_gold, singletons=not predicted, biases=BIASES, keep=keep_spans
        )
        model.bias += shift
        return {kind: {"loss": float(np.mean(losses or 0)), "dev": f1}}

    fit({kind: model}, optimizer, run_epoch, run, name=f"cattan-{kind}", epochs=settings.epochs)
