"""Trains the chain scorer on the linker's own chains, each labelled by its mentions' majority."""

from collections import Counter
from dataclasses import dataclass
from typing import cast

import numpy as np
import torch
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.clustering.linkage import growing_linkage
from crosscoref.documents.types import EVENT, KINDS
from crosscoref.reading.table import BUCKETS, bags
from crosscoref.research.evaluation.metrics import conll_f1, count
from crosscoref.research.features.article import Article, Story, terms
from crosscoref.research.systems.networks import PairNetwork
from crosscoref.research.systems.rules.chain.describe import Chain, chains_of, describe
from crosscoref.research.systems.rules.chain.features import ChainPairs
from crosscoref.research.systems.rules.chain.model import SIZE, SURE, ChainScorer
from crosscoref.research.systems.rules.chain.rules import CONFLICTS
from crosscoref.research.systems.rules.settings import ChainSettings
from crosscoref.research.systems.votes import Votes, word_pairs
from crosscoref.research.training.data import UNLABELLED, Labelled, head_labels
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.pair_scoring import count_votes, fit_network

SAMPLED = 400  # articles from which the vectors' directions are found
MEMBERS, FOLDS = 3, 10
DECAY = 1.0


@dataclass(frozen=True, eq=False)
class Example:
    """The labelled chains of one kind in one story."""

    topic: str
    added: bool  # by `corpus.also`
    labels: np.ndarray  # [n_chains]
    ruled: np.ndarray  # [n_chains, n_chains]
    pairs: ChainPairs
    mentions: list[tuple[int, int]]  # of each gold mention that was found: its chain and label

    @property
    def same(self) -> np.ndarray:
        return self.labels[self.pairs.left] == self.labels[self.pairs.right]


Features = dict[Example, np.ndarray]  # each [n_pairs, n_features]


def train_chain_scorer(
    train: Labelled, dev: Labelled, settings: ChainSettings, run: Run
) -> ChainScorer:
    rng = run.reseed()
    scorer = _new_scorer(train.articles, settings, rng)
    examples, held_out = _examples(scorer, train), _examples(scorer, dev)
    for kind in KINDS:
        run.summary |= _count_conflicts(kind, examples[kind])
        if any(example.same.any() for example in examples[kind]):
            scorer.lexicons[kind] = votes = _votes(examples[kind])
            features = _held_out_features(scorer, kind, examples[kind])
            scorer.networks[kind] = network = _fit(features, settings, rng, run, kind)
            dev_features = {e: scorer.pair_features(kind, e.pairs, votes) for e in held_out[kind]}
            network.bias += settings.eagerness + settings.event_eagerness * (kind == EVENT)
            dev_f1 = _f1(network, dev_features, scorer.growth)
            run.summary[f"held_out_dev_{kind}"] = round(dev_f1, 2)
    return scorer.half().float().eval()  # as it will be saved


def _new_scorer(
    articles: list[Article], settings: ChainSettings, rng: np.random.Generator
) -> ChainScorer:
    """An untrained scorer, with IDF weights and the principal components of each raw vector."""
    sample = (chains_of(articles[n]) for n in rng.permutation(len(articles))[:SAMPLED])
    tables = [describe([chains[:80]]) for chains in sample if chains]
    names = [name for name in tables[0] if name.startswith("raw/")]
    vectors = {
        n[4:]: torch.from_numpy(np.concatenate([t[n] for t in tables])).float() for n in names
    }
    scorer = ChainScorer(
        {name: x.shape[1] for name, x in vectors.items()},
        articles[0].parsed.lexicon,
        [*settings.vetoes],
        settings.growth,
    ).requires_grad_(False)
    for name, x in vectors.items():
        mean, deviation = x.mean(0), x.std(0, correction=0)
        deviation = deviation.clamp(min=0.1 * float(deviation.median()) + 1e-4)
        x = (x - mean) / deviation
        variance, directions = torch.linalg.eigh((x.T @ x / len(x)).double())
        variance, directions = variance[-SIZE:].float(), directions[:, -SIZE:].float()
        weight = (directions / deviation[:, None] * (variance.clamp(min=0) + 1) ** -0.25).T
        layer = cast(torch.nn.Linear, scorer.shorten[name])
        layer.weight.zero_()[: len(weight)] = weight
        layer.bias.copy_(-layer.weight @ mean)
    seen = bags(terms(a.parsed, range(len(a.parsed))) for a in articles)
    # One story's words are in all of its articles, and still as rare as a new story's.
    frequency = np.bincount(seen.indices, minlength=BUCKETS).clip(min=1 + len(articles) // 100)
    scorer.idf.copy_(torch.tensor(np.log((len(articles) + 10) / frequency)))
    return scorer.half().float().to(hardware.device())


def _examples(scorer: ChainScorer, split: Labelled) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = {kind: [] for kind in KINDS}
    for story in tqdm(split.stories(), "Comparing chains", unit="story", mininterval=2, delay=2):
        first = split.documents[story[0].id]
        labelled = _labelled(story, split)
        for kind in KINDS:
            chains = [[c for c in by_chain if c.first.kind == kind] for by_chain in labelled]
            votes = [
                by_chain[c]
                for by_chain, chosen in zip(labelled, chains, strict=True)
                for c in chosen
            ]
            if len(votes) > 1:
                ruled, pairs = scorer.open_pairs(kind, scorer.table(chains), every=True)
                labels = np.array([Counter(gold).most_common(1)[0][0] for gold in votes])
                mentions = [(row, label) for row, gold in enumerate(votes) for label in gold]
                example = Example(first.topic, bool(first.corpus), labels, ruled, pairs, mentions)
                examples[kind].append(example)
    return examples


def _count_conflicts(kind: str, examples: list[Example]) -> dict[str, float]:
    """For each conflict, the pairs of chains that have it, and the gold links among them."""
    counts = Counter[str]()
    for example in examples:
        same = example.labels[:, None] == example.labels
        found = {name: example.pairs.block.conflict(name) for name in CONFLICTS[kind]}
        for name, pairs in ({kind: np.ones_like(same)} | found).items():
            counts[f"{name}_pairs"] += int(np.triu(pairs, 1).sum())
            counts[f"{name}_links"] += int(np.triu(pairs & same, 1).sum())
    return dict(counts)


def _labelled(story: Story, split: Labelled) -> list[dict[Chain, list[int]]]:
    """Each article's chains that have labels, with those of their mentions."""
    numbers: dict[object, int] = {}
    found = []
    for article in story:
        labels = head_labels(article, article.spans, split.documents[article.id], numbers)
        label = dict(zip(map(id, article.spans), labels, strict=True))
        votes = {
            c: [n for s in c.spans if (n := label[id(s)]) != UNLABELLED] for c in chains_of(article)
        }
        found.append({chain: gold for chain, gold in votes.items() if gold})
    return found


def _votes(examples: list[Example]) -> Votes:
    return count_votes((e.topic, word_pairs(e.pairs), e.same) for e in examples)


def _held_out_features(scorer: ChainScorer, kind: str, examples: list[Example]) -> Features:
    """Each example's features, with word votes that have not seen its topic, as in real use."""
    fold = {topic: n % FOLDS for n, topic in enumerate(sorted({e.topic for e in examples}))}
    lexicons = {n: _votes([e for e in examples if fold[e.topic] != n]) for n in set(fold.values())}
    return {e: scorer.pair_features(kind, e.pairs, lexicons[fold[e.topic]]) for e in examples}


def _fit(
    examples: Features, settings: ChainSettings, rng: np.random.Generator, run: Run, kind: str
) -> PairNetwork:
    columns = []
    for example, features in examples.items():
        # So that long chains do not dominate.
        size = np.bincount(example.labels)[example.labels].astype("f4") ** -0.25
        left, right = example.pairs.left, example.pairs.right
        chance = np.where(example.same, 1, settings.negatives)
        for _ in range(settings.repeats if example.added and kind == EVENT else 1):
            keep = rng.random(len(chance)) < chance
            columns.append(
                (features[keep], example.same[keep], (size[left] * size[right] / chance)[keep])
            )
    device = hardware.device()
    x, same, weight = (
        torch.tensor(np.concatenate(p), dtype=torch.float32).to(device)
        for p in zip(*columns, strict=True)
    )
    network = PairNetwork(MEMBERS, x.shape[1], settings.hidden).to(device)
    weight = weight / weight.mean()

    def loss(logits: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        return binary_cross_entropy_with_logits(logits, same[rows].expand_as(logits), weight[rows])

    for epoch, total in fit_network(network, x, loss, settings, DECAY, rng):
        run.record(f"{kind} chains", epoch, loss=total)
    return network.eval()


def _f1(network: PairNetwork, examples: Features, growth: float) -> float:
    """CoNLL F1 over the gold mentions that were found, without singletons."""
    counts = np.zeros((4, 2, 2))
    for example, features in examples.items():
        logits = network.logits(features) if len(features) else np.zeros(0)
        scores = example.ruled + example.pairs.matrix(np.minimum(expit(logits), SURE - 0.01))
        found = growing_linkage(scores, 0.5, growth)
        key = {n: label for n, (_, label) in enumerate(example.mentions)}
        response = {n: found[row] for n, (row, _) in enumerate(example.mentions)}
        counts += count(key, response, singletons=False)
    return float(conll_f1(counts))
