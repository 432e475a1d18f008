"""Tunes the article reader's biases on dev, so that 0.5 is the right threshold, and then its
weight in an ensemble."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from crosscoref.documents.types import KINDS
from crosscoref.reading.reader import ReaderConfig
from crosscoref.research.features.article import keys_of
from crosscoref.research.systems.article_reader.ensemble import Mix, Partner, reader_logits
from crosscoref.research.systems.article_reader.model import ArticleReaderScorer
from crosscoref.research.systems.joint import reported, resolve_jointly
from crosscoref.research.training.data import Labelled
from crosscoref.research.training.selection import (
    Scored,
    best_bias,
    held_out_f1,
    of_kind,
    smoothed_best,
)

_SHIFTS = (-1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)
_SMALL_SHIFTS = (-1, -0.5, 0, 0.5, 1)
_GROWTHS = (0, 0.2, 0.4, 0.6)
_WEIGHTS = (0, 0.15, 0.3, 0.45, 0.6, 0.75)
_MIX_BIASES = tuple(np.arange(-1, 1.01, 0.25).tolist())
Change = Callable[[ReaderConfig, float], ReaderConfig]


def tune_biases(scorer: ArticleReaderScorer, dev: Labelled, *, singletons: bool) -> None:
    """Changes the reader's config one value at a time, for the mean CoNLL F1 of the kinds."""
    reader, stories = scorer.reader, dev.stories()
    gold = {kind: labels for kind in KINDS if (labels := of_kind(dev.gold, kind))}
    read_stories = [scorer.read(story) for story in stories]
    chains_by_biases = {}  # linking within articles is the slow step, and few changes touch it

    def mean_f1(config: ReaderConfig) -> float:
        reader.config, biases = config, tuple(config.antecedent_biases)
        if biases not in chains_by_biases:
            chains_by_biases[biases] = [scorer.chains(articles, 0.5) for articles in read_stories]
        scores = []
        for kind, labels in gold.items():
            clustered = (
                (keys_of(story, kind), scorer.clusters(chains[kind], 0.5))
                for story, chains in zip(stories, chains_by_biases[biases], strict=True)
                if kind in chains
            )
            scores.append(held_out_f1(clustered, labels, singletons=singletons))
        return float(np.mean(scores))

    def choose(change: Change, values: Sequence[float]) -> None:
        before = reader.config
        best, _ = smoothed_best(values, [mean_f1(change(before, value)) for value in values])
        reader.config = change(before, best)

    choose(_shift_chains, _SHIFTS)
    choose(_shift_antecedents, _SMALL_SHIFTS)
    choose(lambda config, growth: replace(config, growth=growth), _GROWTHS)
    for kinship in range(len(reader.config.chain_biases)):
        choose(partial(_shift_chains, kinship=kinship), _SMALL_SHIFTS)


def _shift_antecedents(config: ReaderConfig, shift: float) -> ReaderConfig:
    return replace(config, antecedent_biases=[bias + shift for bias in config.antecedent_biases])


def _shift_chains(config: ReaderConfig, shift: float, kinship: int | None = None) -> ReaderConfig:
    """Shifts the bias of one sort of pair, or of all."""
    biases = [bias + shift * (kinship in (None, n)) for n, bias in enumerate(config.chain_biases)]
    return replace(config, chain_biases=biases)


def tune_mixes(
    partner: Partner, scorer: ArticleReaderScorer, dev: Labelled, *, singletons: bool
) -> dict[str, Mix]:
    """For each kind that both systems link, the weight and bias with the best CoNLL F1."""
    by_kind: dict[str, list[tuple[Scored, np.ndarray]]] = {}
    for story in dev.stories():
        reading, from_reader = partner.read(story), reader_logits(scorer, story)
        task = reading.task()
        clusters = resolve_jointly(task, [0.5, 0.5])
        for kind, other in (KINDS, KINDS[::-1]):
            if kind in reading.first:
                keys, logits = task.mentions[kind], reading.logits(kind, clusters[other])
                # Of predicted mentions, only those that the partner would report.
                supported = reported(keys, clusters[kind], task.keep)
                rows = np.flatnonzero([key in supported for key in keys])
                pairs, growth = np.ix_(rows, rows), reading.scorer.growth
                scored = Scored(list(supported), logits[pairs], growth=growth)
                by_kind.setdefault(kind, []).append((scored, from_reader[kind][pairs]))
    mixes = {}
    for kind, stories in by_kind.items():
        gold, biases, scores = of_kind(dev.gold, kind), {}, []
        for weight in _WEIGHTS:
            mixed = [
                s._replace(logits=Mix(weight)(s.logits, theirs)) for s, theirs in stories if s.keys
            ]
            biases[weight], f1 = best_bias(mixed, gold, singletons=singletons, biases=_MIX_BIASES)
            scores.append(f1)
        weight, _ = smoothed_best(_WEIGHTS, scores)
        mixes[kind] = Mix(weight, biases[weight])
    return mixes
