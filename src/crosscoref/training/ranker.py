"""Fits the ranker of developments on labelled stories."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from crosscoref.chronology.candidates import Candidate, candidates_of, pairs_of, with_evidence
from crosscoref.chronology.ranker import PLAIN, Features, Ranker
from crosscoref.chronology.reading import Sentence, Story, span
from crosscoref.chronology.weighing import weight_features
from crosscoref.datasets.chronologies import Labelled, LabelledStory
from crosscoref.documents.types import Document

_PULL = 5.0  # of the weights towards the plain recipe's
_LATE = 3  # days after a development within which a report of it still counts
Example = tuple[Features, bool]


def train_ranker(
    stories: Sequence[LabelledStory], resolved: Sequence[Sequence[Document]]
) -> Ranker:
    """`resolved` has each story's documents, resolved as one story."""
    prepared, mentions, weights = [], list[Example](), list[Example]()
    for labelled, documents in zip(stories, resolved, strict=True):
        story = Story(documents, PLAIN.words)
        gold = {c: _gold(c, labelled.developments) for c in candidates_of(story)}
        prepared.append((story, list(gold), labelled.developments))
        for candidate, sentence in pairs_of(story, list(gold)):
            own = gold[candidate]
            # Headlines are not labelled, and an article's own claims need no finding.
            claimed = any(c.sentence.document is sentence.document for c in candidate.group.claims)
            if own and sentence.depth and not claimed:
                mentions.append((candidate.mention_features(sentence), _names(sentence, own)))
    mention = _fit(mentions, PLAIN.mention)
    for story, candidates, developments in prepared:
        candidates = with_evidence(story, candidates, mention)
        for candidate, row in zip(candidates, weight_features(story, candidates), strict=True):
            weights.append((row, bool(_gold(candidate, developments))))
    return Ranker(mention, _fit(weights, PLAIN.weight), PLAIN.words)


def _names(sentence: Sentence, gold: Labelled) -> bool:
    return any(
        id_ == sentence.document.id and sentence.start <= (start + end) // 2 < sentence.end
        for id_, start, end in gold.words
    )


def _gold(candidate: Candidate, developments: Sequence[Labelled]) -> Labelled | None:
    """The development that its quotation names, at about its date."""
    for own in developments:
        first, last = span(own.date)
        timely = candidate.first <= last + _LATE and first - 1 <= candidate.last
        if timely and _names(candidate.quote.sentence, own):
            return own
    return None


def _fit(examples: Sequence[Example], start: Features) -> dict[str, float]:
    """A logistic regression whose weights are drawn to `start`, so that what the few labelled
    stories seldom show, such as share prices, keeps its plain weight."""
    table = [[features[name] for name in start] for features, _ in examples]
    x = np.array(table, float).reshape(len(examples), len(start))  # [n_examples, n_features]
    y, prior = np.array([label for _, label in examples], float), np.array([*start.values()], float)

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits, away = x @ w, w - prior
        value = (np.logaddexp(0, logits) - y * logits).sum() + _PULL * away @ away / 2
        return value, x.T @ (expit(logits) - y) + _PULL * away

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return dict(zip(start, fitted.round(3).tolist(), strict=True))
