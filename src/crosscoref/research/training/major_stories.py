"""Trains the story model's last level, which joins the parts of a major story.

Its examples are the groups that the other levels leave, in mixtures of labelled piles.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from crosscoref.clustering.linkage import renumber
from crosscoref.documents.types import Document
from crosscoref.reading.marking import mark_documents
from crosscoref.research.corpora.piles import training_piles
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.stories.features import FEATURES, Overlaps
from crosscoref.stories.model import MAJOR_SIZE, StoryModel
from crosscoref.stories.terms import WORDS, Description
from crosscoref.stories.texts import story_text

_FEATURES = "bias shorter words smaller larger gap undated".split()
_N_MIXTURES, _MIXTURE_SIZE = 15, 500  # the second in articles
_LEAST_LIKENESS = 0.2  # pairs below this are too plainly apart to teach anything
_JOINED_WEIGHT, _LOOK_ALIKE_WEIGHT = 4.0, 50.0
_SHARES_OF_LOOK_ALIKES = (0.9, 0.6, 0.4)
Mixture = list[tuple[Description, str]]  # each document with its story


class PileArticle(NamedTuple):
    text: str  # its `story_text`
    day: date
    story: str  # a stray is a story of its own


class _Pairs(NamedTuple):
    features: np.ndarray  # [n_pairs, n_features]
    same: np.ndarray  # [n_pairs]
    weights: np.ndarray  # [n_pairs]


def labelled_piles() -> list[list[PileArticle]]:
    piles = []
    for name, articles in training_piles().items():
        documents = mark_documents([Document(a["id"], a["text"], extra=a) for a in articles])
        piles.append(
            [
                PileArticle(
                    story_text(document),
                    date.fromisoformat(document.extra["date"]),
                    document.id if document.extra["off_topic"] else name,
                )
                for document in documents
            ]
        )
    return piles


def fit_major(
    model: StoryModel,
    piles: Sequence[list[PileArticle]],
    look_alikes: list[CorpusDocument],
    rng: np.random.Generator,
) -> dict[str, float]:
    """Fits the last level's weights. `look_alikes` are reports of single events, which must
    stay apart."""
    describe = model.vocabulary.describe
    # An article that is in two piles is in neither.
    n_piles_with = Counter(article.text for pile in piles for article in pile)
    described = [
        [(describe(a.text, a.day), a.story) for a in pile if n_piles_with[a.text] == 1]
        for pile in piles
    ]
    examples = [
        pairs for mixture in _mixtures(described, rng) for pairs in _pairs(model, mixture, rng)
    ]
    # They must stay apart without dates (day 0), and when all are of one day.
    events = [(describe(d.text, None), d.group) for d in look_alikes]
    for share, day in product(_SHARES_OF_LOOK_ALIKES, (0, 1)):
        mixture = [(replace(d, day=day), story) for d, story in events if rng.random() < share]
        for features, same, weights in _pairs(model, mixture, rng):
            examples.append(_Pairs(features, same, weights * np.where(same, 1, _LOOK_ALIKE_WEIGHT)))
    regression = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    regression.fit(*map(np.concatenate, zip(*examples, strict=True)))
    return dict(zip(_FEATURES, regression.coef_[0].astype(np.float16).tolist(), strict=True))


def _mixtures(piles: list[Mixture], rng: np.random.Generator) -> Iterator[Mixture]:
    """Parts of some piles: with their dates, without, or as if they all began on one day.

    Two shootings that are years apart thus show what tells such stories apart in one week.
    """
    for number in range(_N_MIXTURES):
        mixture: Mixture = []
        for pile in (piles[n] for n in rng.permutation(len(piles))):
            share, first_day = rng.random() ** 2, min(document.day for document, _ in pile)
            for document, story in pile:
                if rng.random() < share:
                    day = (document.day, 0, document.day - first_day + 1)[number % 3]
                    mixture.append((replace(document, day=day), story))
            if len(mixture) >= _MIXTURE_SIZE:
                break
        yield mixture


def _pairs(model: StoryModel, mixture: Mixture, rng: np.random.Generator) -> Iterator[_Pairs]:
    """Training pairs of the groups that the model finds, and again once half of those groups have
    joined their story."""
    documents = [document for document, _ in mixture]
    stories = np.unique([story for _, story in mixture], return_inverse=True)[1]
    groups = model.group_described(documents)
    counts = np.zeros((groups.max() + 1, stories.max() + 1))  # [n_groups, n_stories]
    np.add.at(counts, (groups, stories), 1)
    apart = np.arange(len(counts))
    half_joined = renumber(np.where(rng.random(len(apart)) < 0.5, -1 - counts.argmax(1), apart))
    found = Overlaps.of(documents, groups)
    for labels in (apart, half_joined):
        overlaps, members = found.merged(labels), np.eye(labels.max() + 1)[labels].T @ counts
        sizes = overlaps.sizes
        compared = np.triu(np.maximum.outer(sizes, sizes) >= MAJOR_SIZE, 1)
        compared &= overlaps.likeness[WORDS] > _LEAST_LIKENESS
        same = (members @ members.T > np.outer(sizes, sizes) / 2)[compared]
        features = np.array([FEATURES[name](overlaps)[compared] for name in _FEATURES], "f8").T
        weights = np.sqrt(np.minimum.outer(sizes, sizes))[compared]
        yield _Pairs(features, same, weights * np.where(same, _JOINED_WEIGHT, 1))
