"""Trains the story model: fixed term weights, and a regression on pairs of documents."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import v_measure_score

from crosscoref.documents.dates import dateline, without_dateline
from crosscoref.documents.types import CorpusDocument
from crosscoref.errors import CrosscorefError
from crosscoref.stories.model import StoryModel, pair_features
from crosscoref.stories.terms import Description, Vocabulary
from crosscoref.training.epochs import Run

# What each kind of pair weighs in all, beside the pairs of one story. Chosen on ECB+ dev.
_LOOK_ALIKE, _OTHER_TOPIC, _UNRELATED, _UNRELATED_THAT_WEEK = 0.4, 1.0, 3.0, 0.3
# The share of documents that are cut short in each pass, and the weight of that pass.
_PASSES = ((0.0, 1.0), (0.7, 0.5), (1.0, 0.5))
_DOCUMENTS, _PAIRS = 1000, 8000  # most of each in a pass
_TERMS = 100_000
Examples = tuple[np.ndarray, bool, float]  # features, [n_pairs, N_FEATURES]; one story; weight


def train_stories(
    train: list[CorpusDocument], unrelated: list[str], dev: list[CorpusDocument], run: Run
) -> StoryModel:
    """`train` has stories, and topics that join look-alikes. `unrelated` is general news.

    Term weights come from `unrelated` alone, so that the names of the training stories are as
    new to the model as a user's will be.
    """
    rng = run.reseed()
    vocabulary = Vocabulary.count(unrelated, _TERMS)
    examples = [
        (features, same, weight * share)
        for cut, share in _PASSES
        for features, same, weight in _examples(vocabulary, train, unrelated, cut, rng)
        if len(features)
    ]
    if len({same for _, same, _ in examples}) < 2:
        raise CrosscorefError("training stories needs two stories, and one with two documents")
    sizes = [len(features) for features, _, _ in examples]
    regression = LogisticRegression(C=30_000, fit_intercept=False, solver="newton-cholesky").fit(
        np.concatenate([features for features, _, _ in examples], dtype=np.float64),
        np.repeat([same for _, same, _ in examples], sizes),
        np.repeat([weight / len(features) for features, _, weight in examples], sizes),
    )
    model = StoryModel(vocabulary, regression.coef_[0].astype(np.float16).astype(np.float32))
    if dev:
        found = model.group((d.text for d in dev), (dateline(d.text) for d in dev))
        run.summary["stories_v_measure"] = round(v_measure_score([d.group for d in dev], found), 4)
    return model


def _examples(
    vocabulary: Vocabulary,
    train: list[CorpusDocument],
    unrelated: list[str],
    cut: float,
    rng: np.random.Generator,
) -> Iterator[Examples]:
    def describe(texts: list[str]) -> list[Description]:
        return [
            vocabulary.describe(_excerpt(text, rng) if rng.random() < cut else text, dateline(text))
            for text in texts
        ]

    def sample(documents: list[Description], *masks: np.ndarray) -> list[np.ndarray]:
        pairs = [rng.permutation(np.flatnonzero(np.triu(mask, 1)))[:_PAIRS] for mask in masks]
        rows = np.concatenate(pairs)
        features = np.stack([f.ravel()[rows] for f in pair_features(documents, documents)], 1)
        return np.split(features, np.cumsum([len(part) for part in pairs])[:-1])

    chosen = [train[row] for row in rng.permutation(len(train))[:_DOCUMENTS]]
    groups, topics = np.array([(d.group, d.topic or d.group) for d in chosen]).T
    same, alike = groups[:, None] == groups, topics[:, None] == topics
    parts = sample(describe([d.text for d in chosen]), same, alike & ~same, ~alike & ~same)
    yield from zip(parts, (True, False, False), (1.0, _LOOK_ALIKE, _OTHER_TOPIC), strict=True)
    if unrelated:
        news = describe([unrelated[row] for row in rng.permutation(len(unrelated))[:_DOCUMENTS]])
        days = np.array([document.day for document in news])
        gaps = np.abs(days[:, None] - days)
        anytime, that_week = sample(news, gaps >= 0, gaps <= 7)
        yield anytime, False, _UNRELATED
        yield that_week, False, _UNRELATED_THAT_WEEK


def _excerpt(text: str, rng: np.random.Generator) -> str:
    """From 10 to 70 words near the top, since briefs and posts have stories too."""
    words = without_dateline(text).split()
    first = int(rng.integers(25)) if rng.random() < 0.5 else 0
    return " ".join(words[first : first + int(10 * 7 ** rng.random())]) or text
