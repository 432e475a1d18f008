"""Trains the story model: fixed term weights, and regressions on pairs of documents and groups."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from crosscoref.documents.datelines import dateline, without_dateline
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.major_stories import PileArticle, fit_major
from crosscoref.stories.features import FEATURES, PAIR_FEATURES, Overlaps
from crosscoref.stories.model import StoryModel
from crosscoref.stories.terms import (
    NAMES,
    SUBJECT,
    VIEW_SIZE,
    WORDS,
    Vocabulary,
    name_id,
    term_counts,
    tokens_of,
)

_FEATURES = {
    "pairs": PAIR_FEATURES,
    "groups": "bias shorter words names smaller larger gap undated".split(),
    "subjects": ["bias", "other_subject"],
}
# The total weight of each kind of pair, for these levels: "pairs" on single documents, "groups" on
# single documents, "groups" on pooled ones, and "subjects" on both.
_WEIGHTS = {
    "same": (1.0, 0.8, 1.2, 1.0),
    "running": (0.0, 4.0, 1.6, 0.5),
    "look_alike": (0.4, 0.0, 0.6, 0.0),
    "other": (1.0, 0.0, 0.3, 0.0),
    "swapped": (0.0, 0.1, 0.2, 1.6),
    "unrelated": (3.0, 2.0, 0.0, 0.0),
    "that_week": (0.3, 1.0, 1.0, 0.0),
    "near": (0.0, 0.3, 0.3, 0.0),
    "near_that_month": (0.0, 0.3, 0.3, 0.0),
}
# The share of documents that are cut short in each pass, its mean size of a group, and its weight.
_PASSES = ((0.0, 4, 1.0), (0.7, 2, 0.5), (1.0, 6, 0.5))
_DOCUMENTS, _NEWS, _PAIRS = 1000, 2000, 8000  # the limit of each in a pass
_NEIGHBOURS = 4  # of an article, that count as near
_LONG_STORY = 6  # groups; a story with more gives no more pairs for each
_TERMS = 100_000
_COUNTED = 10  # of a pile's articles count towards term weights, so that its own names stay rare


class Examples(NamedTuple):
    kind: str
    pooled: bool
    features: dict[str, np.ndarray]  # each [n_pairs]
    weight: float


def train_stories(
    train: list[CorpusDocument],
    news: list[CorpusDocument],
    run: Run,
    piles: Sequence[list[PileArticle]] = (),
) -> StoryModel:
    """`train` has reports of single events, and topics that join look-alikes. `news` is general,
    with its running stories as groups. Each of `piles` is a major story, with some strays.

    Term weights never come from `train`, so that its names are as new to the model as a user's
    will be.
    """
    if not 1 < len({document.group for document in train}) < len(train):
        raise CrosscorefError("training stories needs two stories, and one with two documents")
    counted = (article for pile in piles for article in pile[:: math.ceil(len(pile) / _COUNTED)])
    vocabulary = count_terms([*(d.text for d in news), *(a.text for a in counted)])
    examples = list(_examples(vocabulary, train, [d for d in news if d.group], run.reseed()))
    model = StoryModel(vocabulary, {level: _fit(level, examples) for level in _FEATURES})
    if piles:
        model.levels["major"] = fit_major(model, piles, train, run.reseed())
    return model


def count_terms(texts: Iterable[str]) -> Vocabulary:
    """Weighs the commonest terms by their inverse document frequency."""
    frequency, in_lower_case, n_texts = Counter[int](), Counter[int](), 0
    for tokens in map(tokens_of, texts):
        n_texts += 1
        frequency.update(term for term in term_counts(tokens) if term < SUBJECT * VIEW_SIZE)
        in_lower_case.update({name_id(token) for token in tokens if token.islower()})
    seen = frequency + in_lower_case
    terms = sorted(term for term, count in seen.most_common(_TERMS) if count > 1)
    rarity = 1 - np.log([seen[term] for term in terms]) / np.log(2 * n_texts + 1)
    # A word that is mostly written in lower case is no name, even in a headline.
    as_name = [1 - in_lower_case[term] / seen[term] for term in terms]
    return Vocabulary(np.array(terms, np.int32), (rarity * as_name).astype(np.float16))


def rare_names(text: str, vocabulary: Vocabulary) -> list[str]:
    """The text's rare capitalised words, in order."""
    words = list(dict.fromkeys(word for word in tokens_of(text) if word[0].isupper()))
    weights = vocabulary.weigh(np.array([name_id(word) for word in words], np.int32))
    return [word for word, weight in zip(words, weights, strict=True) if weight > 0.3]


def _fit(level: str, examples: list[Examples]) -> dict[str, float]:
    def weight(example: Examples) -> float:
        pairs, single, pooled, subjects = _WEIGHTS[example.kind]
        pairs, groups = (0, pooled) if example.pooled else (pairs, single)
        return example.weight * {"pairs": pairs, "groups": groups, "subjects": subjects}[level]

    names, used = _FEATURES[level], [e for e in examples if weight(e)]
    sizes = np.array([len(e.features["bias"]) for e in used])
    regression = LogisticRegression(C=30_000, fit_intercept=False, solver="newton-cholesky").fit(
        np.concatenate([[e.features[name] for name in names] for e in used], 1, dtype="f8").T,
        np.repeat([e.kind in ("same", "running") for e in used], sizes),
        np.repeat(np.array([weight(e) for e in used]) / sizes.clip(min=1), sizes),
    )
    return dict(zip(names, regression.coef_[0].astype(np.float16).tolist(), strict=True))


def _examples(
    vocabulary: Vocabulary,
    train: list[CorpusDocument],
    news: list[CorpusDocument],
    rng: np.random.Generator,
) -> Iterator[Examples]:
    for share_cut, size, weight in _PASSES:
        for corpus, limit, masks_of in ((train, _DOCUMENTS, _of_events), (news, _NEWS, _of_news)):
            if not corpus:
                continue
            # Articles of a story go first, since most news stands alone.
            counts = Counter(document.group for document in corpus)
            shuffled = (corpus[row] for row in rng.permutation(len(corpus)))
            chosen = sorted(shuffled, key=lambda d: counts[d.group] == 1)[:limit]
            texts = [_excerpt(d.text, rng) if rng.random() < share_cut else d.text for d in chosen]
            days = [dateline(document.text) for document in chosen]
            about = np.array([(d.group, d.topic or d.group) for d in chosen])
            groups = _runs(about[:, 0], [day.toordinal() if day else 0 for day in days], size, rng)
            if corpus is train:
                donors = rng.choice(len(news or train), len(texts))
                texts += [
                    _swapped(text, (news or train)[donor].text, vocabulary, rng)
                    for text, donor in zip(texts, donors, strict=True)
                ]
                days, groups = days * 2, np.r_[groups, groups + groups.max() + 1]
            single = Overlaps.of(list(map(vocabulary.describe, texts, days)))
            firsts = np.unique(groups[: len(about)], return_index=True)[1]
            for overlaps, labels in ((single, about), (single.merged(groups), about[firsts])):
                same, alike = (column[:, None] == column for column in labels.T)
                masks = masks_of(overlaps, same, alike, rng)
                for kind, features in _sampled(overlaps, masks, rng):
                    yield Examples(kind, overlaps is not single, features, weight)


def _sampled(
    overlaps: Overlaps, masks: dict[str, np.ndarray], rng: np.random.Generator
) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    pairs = []
    for mask in masks.values():
        found = rng.choice(np.flatnonzero(mask), min(mask.sum(), _PAIRS), replace=False)
        pairs.append(np.divmod(found, mask.shape[1]))
    rows, columns = np.hstack(pairs)
    table = np.array([feature(overlaps)[rows, columns] for feature in FEATURES.values()])
    parts = np.split(table, np.cumsum([len(part) for part, _ in pairs])[:-1], axis=1)
    return zip(masks, (dict(zip(FEATURES, part, strict=True)) for part in parts), strict=True)


def _of_events(
    overlaps: Overlaps, same: np.ndarray, alike: np.ndarray, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Masks of each kind of pair. "swapped" pairs the groups with the renamed copies after them."""
    kinds = {"same": np.triu(same, 1), "look_alike": alike & ~same, "other": ~alike & ~same}
    return kinds | {"swapped": np.hstack([np.zeros_like(same), same])}


def _of_news(
    overlaps: Overlaps, same: np.ndarray, alike: np.ndarray, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    likeness = np.where(same, 0, overlaps.likeness[WORDS] ** 2 + overlaps.likeness[NAMES] ** 2)
    near = ~same & (likeness >= np.sort(likeness)[:, -_NEIGHBOURS:][:, :1])
    gaps = np.abs(overlaps.days[:, 1:] - overlaps.days[:, 1])
    return {
        "running": np.triu(same, 1) & (rng.random(same.shape) * same.sum(1) < _LONG_STORY),
        "unrelated": ~same,
        "that_week": ~same & (gaps <= 7),
        "near": near,
        "near_that_month": near & (gaps <= 30),
    }


def _runs(stories: np.ndarray, days: list[int], size: int, rng: np.random.Generator) -> np.ndarray:
    """Each story, cut at random into runs of days with `size` documents on average: [n]."""
    order = np.lexsort((np.array(days), stories))
    cuts = (stories[order][1:] != stories[order][:-1]) | (rng.random(len(order) - 1) < 1 / size)
    return np.r_[0, np.cumsum(cuts)][np.argsort(order)]


def _swapped(text: str, donor: str, vocabulary: Vocabulary, rng: np.random.Generator) -> str:
    """A look-alike of `text`, whose first name, and most others, become those of `donor`."""
    names, kept = rare_names(text, vocabulary), rng.random() / 2
    old = names[:1] + [name for name in names[1:] if rng.random() > kept]
    new = dict(zip(old, cycle(rare_names(donor, vocabulary))))
    return re.sub(r"[^\W\d_]+", lambda word: new.get(word[0], word[0]), text)


def _excerpt(text: str, rng: np.random.Generator) -> str:
    """From 10 to 70 words near the top, since briefs and posts have stories too."""
    words = without_dateline(text).split()
    first = int(rng.integers(25)) if rng.random() < 0.5 else 0
    return " ".join(words[first : first + int(10 * 7 ** rng.random())]) or text
