"""Fits the ranker of developments, one part after another, on model-labelled stories."""

import random
from collections.abc import Callable, MutableMapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import Ridge
from torch.nn.functional import binary_cross_entropy_with_logits

from crosscoref.chronology.clarity import N_CLUES, Clarity, clue_table
from crosscoref.chronology.dating import voted_days
from crosscoref.chronology.likeness import Neighbours
from crosscoref.chronology.ranker import Features, Network, Ranker, sentence_vectors, stacked
from crosscoref.chronology.signals import statement_features
from crosscoref.chronology.statements import Statement, statements_of
from crosscoref.chronology.story import Story
from crosscoref.documents.types import Document
from crosscoref.research.corpora.chronologies import MainDevelopment, RowLabels, sentence_key

_SAMPLES = ((0, 12), (0, 2), (2, 6), (6, 8))  # ranges of a pile's shuffled articles
_NEAR = 3  # days by which a statement's day may miss its development's
_MAIN_CLAUSE, _PER_LATER_WORD = 10, 0.9  # words, and what is left of a label for each further one
_POSITIVE_WEIGHT = 3.0
_MOST_PAIRS = 60_000
_SEEDS = 4  # networks of importance that are averaged, since one depends much on its start
_CLARITY_PENALTY, _VECTOR_SCALE = 80, 5
_HIDDEN, _STEPS, _LEARNING_RATE, _VECTOR_DECAY = 24, 100, 0.035, 3e-4
Vectors = Callable[[Sequence[str]], np.ndarray]


class Pile:
    """One story's articles, and its labelled developments."""

    def __init__(self, documents: Sequence[Document], developments: Sequence[MainDevelopment]):
        self.documents, self.developments = documents, developments
        self.statements = statements_of(documents)

    @cached_property
    def samples(self) -> list["Pile"]:
        """Piles of a few articles each. Without them, all of a small story would seem to tell one
        thing."""
        shuffled = random.Random(self.documents[0].id).sample(self.documents, len(self.documents))
        parts = (shuffled[start:end] for start, end in _SAMPLES)
        return [Pile(part, self.developments) for part in parts if part]


class _Labelled:
    """A pile's statements beside its developments. Tables are [n_statements, n_developments]."""

    def __init__(self, pile: Pile, clarity: Clarity, vectors_of: Vectors) -> None:
        self.story = story = Story(pile.statements, clarity, vectors_of)
        self.neighbours = Neighbours(story)
        self.days = np.array([development.date.toordinal() for development in pile.developments])
        needed = np.array(
            [[d.words_to_tell(s.shown) for d in pile.developments] for s in story.statements]
        )
        self.tells = np.isfinite(needed)
        # The patterns also match what a sentence only recalls, after it has told its own news.
        self.directness = _PER_LATER_WORD ** (needed - _MAIN_CLAUSE).clip(0)
        self.likeness = story.vectors @ vectors_of([d.text for d in pile.developments]).T


class _Examples(NamedTuple):
    features: Features  # each [n_examples]
    labels: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray  # [n_examples, dim], where dim may be 0


def train_ranker(
    piles: Sequence[Pile],
    labels: RowLabels,
    remembered: MutableMapping[str, bytes],
    *,
    encoded: bool,
) -> Ranker:
    vectors_of = partial(sentence_vectors, remembered=remembered, encoded=encoded)
    clarity = _fit_clarity([s for pile in piles for s in pile.statements], labels, vectors_of)
    full_piles = [_Labelled(pile, clarity, vectors_of) for pile in piles]
    samples = [_Labelled(sample, clarity, vectors_of) for pile in piles for sample in pile.samples]
    pairs = [_pair_examples(pile) for pile in (*full_piles, *samples)]
    sameness = _fit(pairs, noise=0, decay=2e-4, most=_MOST_PAIRS)
    cited = [_source_examples(pile, sameness, labels) for pile in (*full_piles, *samples)]
    source = _fit(cited, noise=0.2, decay=1e-2)
    rows = [_row_examples(pile, sameness) for pile in full_piles]
    importance = _averaged([_fit(rows, noise=0.5, decay=1e-3, seed=seed) for seed in range(_SEEDS)])
    return Ranker(clarity, sameness, source, importance, encoded)


def _fit_clarity(statements: list[Statement], labels: RowLabels, vectors_of: Vectors) -> Clarity:
    keyed = {sentence_key(s.text): s for s in statements if s.quotable}
    labelled = {key: statement for key, statement in keyed.items() if key in labels.clarity}
    vectors = vectors_of([statement.text for statement in labelled.values()])
    mean = vectors.mean(0)
    table = sparse.hstack([clue_table([*labelled.values()]), (vectors - mean) * _VECTOR_SCALE])
    targets = [labels.clarity[key] for key in labelled]
    fitted = Ridge(_CLARITY_PENALTY, solver="sparse_cg").fit(table.tocsr(), targets)
    clues, vector = np.split(fitted.coef_, [N_CLUES])
    weights = {"clues": clues, "vector": vector * _VECTOR_SCALE, "bias": [fitted.intercept_]}
    return Clarity({name: np.array(w, np.float32) for name, w in weights.items()} | {"mean": mean})


def _pair_examples(pile: _Labelled) -> _Examples:
    """Each statement that tells a development, with each of its neighbours."""
    story = pile.story
    directness = pile.directness**2 * (np.abs(story.day[:, None] - pile.days) <= _NEAR)
    tells = (directness > 0) & (directness == directness.max(1, keepdims=True))
    rows = np.flatnonzero(tells.any(1))
    confirms = pile.tells & (story.published[:, None] >= pile.days - 1)
    labels = (tells[rows, None] & confirms[pile.neighbours.numbers[rows]]).any(-1)
    weights = tells * directness
    weights = (weights / np.sqrt(weights.sum(0).clip(1))).max(1)[rows].repeat(labels.shape[1])
    features = {name: values[rows].ravel() for name, values in pile.neighbours.features.items()}
    return _Examples(features, labels.ravel(), weights, np.zeros((labels.size, 0)))


def _source_examples(pile: _Labelled, sameness: Network, labels: RowLabels) -> _Examples:
    """The pairs of a row and a neighbour that were labelled one by one."""
    neighbours, keys = pile.neighbours, [sentence_key(s.text) for s in pile.story.statements]
    same = neighbours.sameness(sameness)
    features = neighbours.source_features(same, voted_days(neighbours, same))
    places = {
        (keys[row], keys[other]): (row, place)
        for row, others in enumerate(neighbours.numbers.tolist())
        for place, other in enumerate(others)
        if (keys[row], keys[other]) in labels.sources and same[row, place] > 0
    }
    rows, columns = np.array([*places.values()], int).reshape(-1, 2).T
    features = {name: values[rows, columns] for name, values in features.items()}
    truths = np.array([labels.sources[pair] for pair in places], bool)
    return _Examples(features, truths, np.ones(len(rows)), np.zeros((len(rows), 0)))


def _row_examples(pile: _Labelled, sameness: Network) -> _Examples:
    story = pile.story
    same = pile.neighbours.sameness(sameness)
    days = voted_days(pile.neighbours, same)
    gap = np.abs(days[:, None] - pile.days)
    rows = story.quotable
    # A sentence counts for more if it tells the development at once, and as its label words it.
    merit = pile.directness * np.exp(3 * pile.likeness) * (gap <= _NEAR) * rows[:, None]
    worth = merit / merit.max(0).clip(1e-9) * np.where(gap == 0, 1, 0.5)
    # A development that is told a hundred times must not drown those that are told twice.
    worth = (worth / worth.sum(0).clip(1) ** 0.7).max(1)[rows]
    features = statement_features(pile.neighbours, same, days)
    features = {name: values[rows] for name, values in features.items()}
    weights = np.where(worth > 0, _POSITIVE_WEIGHT * worth, 1)
    return _Examples(features, worth > 0, weights, story.centred[rows])


def _averaged(networks: Sequence[Network]) -> Network:
    """One wider network, whose logit is the mean of theirs."""
    weights = {name: [n.weights[name] for n in networks] for name in networks[0].weights}
    joined = {name: np.mean(values, 0) for name, values in weights.items()}
    for name in ("hidden", "hidden_bias", "output"):
        joined[name] = np.concatenate(weights[name], -1)
    joined["output"] /= len(networks)
    return Network(networks[0].features, joined)


def _fit(
    parts: Sequence[_Examples],
    *,
    noise: float,
    decay: float,
    most: int | None = None,
    seed: int = 0,
) -> Network:
    """Trains a network by full batches. `noise` keeps it from leaning on any one feature."""
    names, generator = list(parts[0].features), np.random.default_rng(seed)
    table = np.concatenate([stacked(part.features, names) for part in parts])
    chosen = generator.permutation(len(table))[:most]
    mean, spread = table.mean(0), table.std(0) + 1e-3

    def tensor(values: np.ndarray) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32)

    inputs = tensor((table[chosen] - mean) / spread)  # [n_examples, n_features]
    labels, weights, vectors = (
        tensor(np.concatenate([getattr(part, name) for part in parts])[chosen])
        for name in ("labels", "weights", "vectors")
    )
    jitter = tensor(generator.normal(0, noise, (len(inputs) + _STEPS, len(names))))
    start = {
        "hidden": generator.normal(0, 0.5 / np.sqrt(len(names)), (len(names), _HIDDEN)),
        "hidden_bias": np.zeros(_HIDDEN),
        "output": generator.normal(0, 0.5 / np.sqrt(_HIDDEN), _HIDDEN),
        "direct": np.zeros(len(names)),
        "bias": np.array([-2.0]),
        "vector": np.zeros(vectors.shape[1]),
    }
    learned = {name: tensor(values).requires_grad_() for name, values in start.items()}
    decays = {"hidden": decay, "output": decay, "direct": decay, "vector": _VECTOR_DECAY}
    optimizer = torch.optim.Adam(learned.values(), _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min(1, 2 - 2 * n / _STEPS))
    for step in range(_STEPS):
        noisy = inputs + jitter[step : step + len(inputs)]
        hidden = torch.relu(noisy @ learned["hidden"] + learned["hidden_bias"])
        logits = hidden @ learned["output"] + noisy @ learned["direct"] + learned["bias"]
        logits = logits + vectors @ learned["vector"]
        loss = binary_cross_entropy_with_logits(logits, labels, weights / weights.mean())
        optimizer.zero_grad()
        (loss + sum(rate * learned[n].square().sum() for n, rate in decays.items())).backward()
        optimizer.step()
        schedule.step()
    fitted = {name: values.detach().numpy() for name, values in learned.items()}
    return Network(names, fitted | {"mean": mean, "spread": spread})
