"""Algorithm 2 of Nelissen (2022): train and merge in turn, story by story."""

from collections import defaultdict

import numpy as np
import torch
from scipy.special import expit

from crosscoref import hardware
from crosscoref.clustering.linkage import average_linkage
from crosscoref.clustering.thresholds import schedule
from crosscoref.documents.types import KINDS
from crosscoref.research.features.article import Story, keys_of
from crosscoref.research.settings import Settings
from crosscoref.research.systems.barhom.model import (
    BarhomScorer,
    KindScorer,
    Layout,
    Phase,
    frozen_blocks,
)
from crosscoref.research.systems.barhom.paraphrases import find_rules
from crosscoref.research.systems.barhom.settings import BarhomSettings
from crosscoref.research.systems.joint import Clusters, Merge, Task, resolve_jointly
from crosscoref.research.training.data import Labelled, gold_labels
from crosscoref.research.training.epochs import Run, adam, averaged, batches, descend_on_truth, fit
from crosscoref.research.training.selection import Scored, best_bias, of_kind


def new_scorer(
    articles: Story, settings: BarhomSettings, *, characters: bool = True
) -> BarhomScorer:
    blocks = {kind: frozen_blocks(articles, kind) for kind in KINDS if keys_of(articles, kind)}
    sizes = {name: block.shape[1] for name, block in next(iter(blocks.values())).items()}
    wanted = {"context": settings.roles_context, "document": settings.roles_document}
    in_roles = [name for name in sizes if wanted.get(name, True)]
    layout = Layout(
        sizes,
        in_roles,
        characters,
        settings.hidden,
        settings.dropout,
        settings.entities_from,
        settings.paraphrases != "none",
    )
    scorer = BarhomScorer(layout)
    for kind, named in blocks.items():
        for name, block in named.items():
            scorer.kinds[kind].standardize[name].fit(block)
    return scorer.to(hardware.device())


def train_pairs(
    scorer: KindScorer,
    optimizer: torch.optim.Optimizer,
    phase: Phase,
    pairs: np.ndarray,
    same: np.ndarray,
    batch_size: int,
) -> list[float]:
    """One pass over `pairs`, [n_pairs, 2], whose truth is `same`, [n_pairs]. Returns the losses."""
    losses = []
    for rows in batches(np.arange(len(pairs)), batch_size):
        logits = scorer(phase, *torch.tensor(pairs[rows]).T)
        losses.append(descend_on_truth(optimizer, logits, same[rows], batch_size))
    return losses


def train_barhom(train: Labelled, dev: Labelled, plan: Settings, run: Run) -> BarhomScorer:
    run.reseed()
    settings, thresholds = plan.barhom, schedule(**dict(plan.threshold))
    scorer = new_scorer(train.articles, settings, characters=plan.reduce.method != "autoencoder")
    optimizer = adam(scorer.parameters(), settings.learning_rate)
    stories, held_out, gold = train.stories(), dev.stories(), train.gold
    scorer.rules, by_topic = find_rules(settings.paraphrases, train)
    mentions_by_story = {
        id(s): scorer.read(s, by_topic[train.documents[s[0].id].topic]) for s in stories
    }
    mentions_by_story |= {id(story): scorer.read(story, scorer.rules) for story in held_out}
    kinds = [kind for kind in KINDS if keys_of(train.articles, kind)]

    def resolve(story: Story, merge: Merge) -> None:
        keys = {kind: keys_of(story, kind) for kind in KINDS}
        resolve_jointly(Task(keys, merge, scorer.start(story)), thresholds)

    def learn(story: Story, rng: np.random.Generator, losses: dict[str, list[float]]) -> None:
        remaining = dict.fromkeys(KINDS, len(thresholds))

        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            labels, truth = clusters[kind], gold_labels(keys_of(story, kind), gold)
            phase = scorer.phase(mentions_by_story[id(story)], kind, clusters)
            pairs = np.argwhere(np.triu(labels[:, None] != labels))
            same = truth[:, None] == truth
            keep = same[*pairs.T] | (rng.random(len(pairs)) < settings.negatives)
            pairs = rng.permuted(rng.permutation(pairs[keep]), axis=1)
            part, size = scorer.kinds[kind].train(), settings.batch_size
            losses[kind] += train_pairs(part, optimizer, phase, pairs, same[*pairs.T], size)
            scorer.eval()
            remaining[kind] -= 1
            if not any(remaining.values()):
                return labels  # nothing would read the last merge
            return average_linkage(expit(scorer.logits(phase, kind, labels)), threshold, labels)

        resolve(story, merge)

    def select(story: Story, scored: dict[str, list[Scored]]) -> None:
        rounds: dict[str, list[tuple[np.ndarray, float]]] = defaultdict(list)

        def merge(kind: str, clusters: Clusters, threshold: float) -> np.ndarray:
            phase = scorer.phase(mentions_by_story[id(story)], kind, clusters)
            # Every pair, since another bias would have merged others.
            logits = scorer.logits(phase, kind, np.arange(len(clusters[kind])))
            rounds[kind].append((logits, threshold))
            return average_linkage(expit(logits), threshold, clusters[kind])

        resolve(story, merge)
        for kind, (*earlier, (logits, _)) in rounds.items():
            start = scorer.start(story).get(kind)
            scored[kind].append(Scored(keys_of(story, kind), logits, start, earlier))

    def run_epoch(rng: np.random.Generator) -> dict[str, dict[str, float]]:
        losses: dict[str, list[float]] = defaultdict(list)
        scored: dict[str, list[Scored]] = defaultdict(list)
        for index in averaged(scorer, rng.permutation(len(stories))):
            learn(stories[index], rng, losses)
        for story in held_out:
            select(story, scored)
        figures = {}
        for kind in kinds:
            shift, f1 = best_bias(scored[kind], of_kind(dev.gold, kind))
            scorer.kinds[kind].bias += shift
            figures[kind] = {"loss": float(np.mean(losses[kind] or 0)), "dev": f1}
        return figures

    epochs, patience = settings.epochs, settings.patience
    fit(scorer.kinds, optimizer, run_epoch, run, name="barhom", epochs=epochs, patience=patience)
    return scorer
