"""Fits the ranker of developments on stories whose main developments are labelled."""

from collections.abc import MutableMapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from crosscoref.chronology.dating import voted_days
from crosscoref.chronology.display import trimmed
from crosscoref.chronology.ranker import Features, Network, Ranker, sentence_vectors, stacked
from crosscoref.chronology.signals import statement_features
from crosscoref.chronology.statements import statements_of
from crosscoref.chronology.story import Story
from crosscoref.documents.fields import text_field
from crosscoref.documents.types import Document
from crosscoref.research.corpora.chronologies import MainDevelopment

_NEAR = 3  # days by which a statement's day may miss its development's
_HIDDEN, _STEPS, _LEARNING_RATE = 24, 120, 0.03
_DECAY, _VECTOR_DECAY = 1e-3, 3e-4
_POSITIVE_WEIGHT = 3.0
_MOST_PAIRS = 60_000


class LabelledPile(NamedTuple):
    story: Story
    tells: np.ndarray  # [n_statements, n_developments], whatever the statement's day
    likeness: np.ndarray  # [n_statements, n_developments], to the label's own wording
    days: np.ndarray  # [n_developments]


class _Examples(NamedTuple):
    features: Features  # each [n_examples]
    labels: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray  # [n_examples, dim], where dim may be 0


def labelled_pile(
    documents: Sequence[Document],
    developments: Sequence[MainDevelopment],
    remembered: MutableMapping[str, bytes],
    *,
    encoded: bool,
) -> LabelledPile:
    statements = statements_of([d for d in documents if not text_field(d, "duplicate_of")])
    texts = [statement.text for statement in statements]
    story = Story(statements, sentence_vectors(texts, remembered, encoded=encoded))
    wordings = sentence_vectors([d.text for d in developments], remembered, encoded=encoded)
    tells = np.array([[d.told_by(text) for d in developments] for text in map(trimmed, texts)])
    days = np.array([development.date.toordinal() for development in developments])
    return LabelledPile(story, tells, story.vectors @ wordings.T, days)


def train_ranker(
    piles: Sequence[LabelledPile],
    samples: Sequence[LabelledPile] = (),
    *,
    encoded: bool,
    seed: int = 0,
) -> Ranker:
    """`samples` are a few articles each. Without them, all of a small story would seem alike."""
    pairs = [_pair_examples(pile) for pile in (*piles, *samples)]
    sameness = _fit(pairs, seed, noise=0.0, decay=_DECAY / 5, most=_MOST_PAIRS)
    statements = [_statement_examples(pile, sameness) for pile in piles]
    return Ranker(sameness, _fit(statements, seed, noise=0.5, decay=_DECAY), encoded)


def _pair_examples(pile: LabelledPile) -> _Examples:
    """Each statement that tells a development, with each of its neighbours."""
    story = pile.story
    tells = pile.tells & (np.abs(story.day[:, None] - pile.days) <= _NEAR)
    rows = np.flatnonzero(tells.any(1))
    confirms = pile.tells & (story.published[:, None] >= pile.days - 1)
    labels = (tells[rows, None] & confirms[story.neighbours[rows]]).any(
        -1
    )  # [n_rows, n_neighbours]
    weights = np.repeat((tells[rows] / np.sqrt(tells.sum(0).clip(1))).max(1), labels.shape[1])
    features = {name: values[rows].ravel() for name, values in story.pair_features().items()}
    return _Examples(features, labels.ravel(), weights, np.zeros((labels.size, 0)))


def _statement_examples(pile: LabelledPile, sameness: Network) -> _Examples:
    story = pile.story
    same = story.sameness(sameness)
    days = voted_days(story, same)
    gap = np.abs(days[:, None] - pile.days)
    rows = story.depth > 0
    worth = pile.tells * np.select([gap == 0, gap <= _NEAR], [1, 0.5], 0) * rows[:, None]
    # The patterns also match asides, so a sentence counts more if it resembles the label's text.
    worth *= np.exp(3 * (pile.likeness - (pile.likeness * (worth > 0)).max(0)))
    # A development that is told a hundred times must not drown those that are told twice.
    worth = (worth / worth.sum(0).clip(1) ** 0.7).max(1)[rows]
    features = {name: v[rows] for name, v in statement_features(story, same, days).items()}
    weights = np.where(worth > 0, _POSITIVE_WEIGHT * worth, 1)
    return _Examples(features, worth > 0, weights, story.centred[rows])


def _fit(
    parts: Sequence[_Examples], seed: int, *, noise: float, decay: float, most: int | None = None
) -> Network:
    """By full batches. `noise` on the features keeps the network from leaning on any one."""
    names, random = list(parts[0].features), np.random.default_rng(seed)
    table = np.concatenate([stacked(part.features, names) for part in parts])
    chosen = random.permutation(len(table))[:most]
    mean, spread = table.mean(0), table.std(0) + 1e-3

    def tensor(values: np.ndarray) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32)

    inputs = tensor((table[chosen] - mean) / spread)  # [n_examples, n_features]
    labels, weights, vectors = (
        tensor(np.concatenate([getattr(part, name) for part in parts])[chosen])
        for name in ("labels", "weights", "vectors")
    )
    jitter = tensor(random.normal(0, noise, (len(inputs) + _STEPS, len(names))))
    start = {
        "hidden": random.normal(0, 0.5 / np.sqrt(len(names)), (len(names), _HIDDEN)),
        "hidden_bias": np.zeros(_HIDDEN),
        "output": random.normal(0, 0.5 / np.sqrt(_HIDDEN), _HIDDEN),
        "direct": np.zeros(len(names)),
        "bias": np.array([-2.0]),
        "vector": np.zeros(vectors.shape[1]),
    }
    learned = {name: tensor(values).requires_grad_() for name, values in start.items()}
    decays = {"hidden": decay, "output": decay, "direct": decay, "vector": _VECTOR_DECAY}
    optimizer = torch.optim.Adam(learned.values(), _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min(1, 2 - 2 * n / _STEPS))
    for step in range(_STEPS):
        seen = inputs + jitter[step : step + len(inputs)]
        hidden = torch.relu(seen @ learned["hidden"] + learned["hidden_bias"])
        logits = hidden @ learned["output"] + seen @ learned["direct"] + learned["bias"]
        logits = logits + vectors @ learned["vector"]
        loss = binary_cross_entropy_with_logits(logits, labels, weights / weights.mean())
        optimizer.zero_grad()
        (loss + sum(rate * learned[n].square().sum() for n, rate in decays.items())).backward()
        optimizer.step()
        schedule.step()
    fitted = {name: values.detach().numpy() for name, values in learned.items()}
    return Network(names, fitted | {"mean": mean, "spread": spread})
