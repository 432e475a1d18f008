"""Gathers the signs that a statement tells a main development. Each is [n_statements]."""

from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import csr_array

from crosscoref.chronology.likeness import Neighbours
from crosscoref.chronology.ranker import Features
from crosscoref.chronology.story import OPENING, RECALLED, STATED, Story
from crosscoref.chronology.words import unit


def statement_features(neighbours: Neighbours, same: np.ndarray, days: np.ndarray) -> Features:
    """The features from which each statement's importance is predicted.

    same: the chance that each neighbour tells the same thing, [n, n_neighbours].
    """
    story = neighbours.story
    counts = _day_counts(story, days) | _echoes(neighbours, same, days)
    # A count means little until it is set against the story's largest.
    features = {name: np.log1p(count) / np.log(3 + count.max()) for name, count in counts.items()}
    echo = counts["echo"] + counts["echo_headlines"]
    loudest = np.maximum(echo, (echo[neighbours.numbers] * same).max(1, initial=0))
    features["echo_in_group"] = (echo + 0.1) / (loudest + 0.1)
    features["articles"] = np.full(len(days), np.log(np.clip(story.n_articles, 5, 110)))
    return features | _form(story, days) | _centrality(story, days) | _telling(neighbours, same)


def _day_counts(story: Story, days: np.ndarray) -> Features:
    """How many articles speak of each statement's day, or were published around it."""
    stating, recalling = set(), set()
    for statement in story.all_statements:
        for date in statement.dates:
            if date.day and not date.ahead:
                stating.add((date.day, statement.article))
                if statement.published - date.day >= 2:
                    recalling.add((date.day, statement.article))
    published = np.sort([*{s.article: s.published for s in story.all_statements}.values()])

    def speaking(days_and_articles: set[tuple[int, int]]) -> np.ndarray:
        counts = Counter(day for day, _ in days_and_articles)
        return np.array([counts[day] for day in days.tolist()])

    def published_within(first: int, last: int) -> np.ndarray:
        after = np.searchsorted(published, days + last, side="right")
        return (after - np.searchsorted(published, days + first)) * (days > 0)

    return {
        "day_stated": speaking(stating),
        "day_recalled": speaking(recalling),
        "day_published": published_within(0, 0),
        "day_before_published": published_within(-1, -1),
        "day_after_published": published_within(1, 1),
        "fortnight_published": published_within(-7, 7),
    }


def _echoes(neighbours: Neighbours, same: np.ndarray, days: np.ndarray) -> Features:
    """How many other articles tell the same thing, or something like it, and when they do."""
    story, other = neighbours.story, neighbours.numbers
    headline, delay = story.depth[other] == 0, story.published[other] - days[:, None]
    at_once = (delay >= 0) & (delay <= 1)
    chance = same * (story.article[other] != story.article[:, None])
    told = chance * ~headline
    told *= _surest_of_its_article(told, story.article[other])
    alike = neighbours.features["centred"].clip(0) ** 2 * (chance > 0)
    return {
        "echo": told.sum(1),
        "echo_later": (told * (delay > 1)).sum(1),
        "echo_headlines": (chance * headline).sum(1),
        "alike_before": (alike * (delay < 0)).sum(1),
        "alike_at_once": (alike * at_once).sum(1),
        "alike_later": (alike * (delay > 1)).sum(1),
        "alike_headlines": (alike * headline * at_once).sum(1),
    }


def _surest_of_its_article(chances: np.ndarray, articles: np.ndarray) -> np.ndarray:
    """Marks one neighbour of each article in each row. All are [n, n_neighbours]."""
    order = np.lexsort((-chances, articles))
    is_first = np.diff(np.take_along_axis(articles, order, 1), prepend=-1) != 0
    surest = np.zeros_like(is_first)
    np.put_along_axis(surest, order, is_first, 1)
    return surest


def _telling(neighbours: Neighbours, same: np.ndarray) -> Features:
    """Features for how fully, and how early in its words, a statement tells its group's news."""
    story, other, weights = neighbours.story, neighbours.numbers, same**2

    def in_group(values: np.ndarray) -> np.ndarray:
        return (weights * values).sum(1) / (weights.sum(1) + 0.1)

    n, width = same.shape
    links = csr_array((weights.ravel(), other.ravel(), np.arange(n + 1) * width), (n, n))
    common = story.stems.multiply(links @ story.stems)  # [n, n_stems]
    return {
        "up_front": (common.multiply(story.earliness).sum(1) + 0.005) / (common.sum(1) + 0.01),
        "covers_group": in_group(neighbours.features["covers"]),
        "covers_fronts": in_group(neighbours.features["covers_front"]),
        "shares_acts": in_group(neighbours.features["acts"]),
        "group_clarity": in_group(story.clarity[other]),
    }


def _centrality(story: Story, days: np.ndarray) -> Features:
    """How near a statement is to its story, to its day's news, and to its article's headline."""
    near_day, near_headline, article_near_story = np.zeros((3, len(days)))
    for day in np.unique(days):
        vectors = story.centred[days == day]
        # Without the statement itself, or else a lonely one would be the centre of its day.
        near_day[days == day] = (vectors * unit(vectors.sum(0) - vectors)).sum(1)
    centre = unit(story.vectors.sum(0))
    articles = defaultdict(list)
    for number, article in enumerate(story.article):
        articles[article].append(number)
    for numbers in articles.values():
        if story.depth[numbers[0]] == 0:
            near_headline[numbers] = story.centred[numbers] @ story.centred[numbers[0]]
        article_near_story[numbers] = unit(story.vectors[numbers[:4]].sum(0)) @ centre
    near_story = story.vectors @ centre
    return {
        "near_day": near_day,
        "near_headline": near_headline,
        "near_story": near_story - np.median(near_story),
        "article_near_story": article_near_story - np.median(article_near_story),
    }


def _form(story: Story, days: np.ndarray) -> Features:
    """Features of a statement's own wording and position, and of its day."""
    words = [statement.shown.split() for statement in story.statements]
    delay = (story.published - days) * (days > 0) * (story.published > 0)
    story_began = np.quantile(story.published, 0.03)
    return {
        "clarity": story.clarity,
        "lead": story.depth == 1,
        "depth": np.log1p(story.depth.clip(max=40)),
        "length": np.log1p([*map(len, words)]),
        "names": np.array(
            [sum(word[0].isupper() for word in text) / max(len(text), 1) for text in words]
        ),
        "stated": story.day_from == STATED,
        "dated_nearby": np.isin(story.day_from, (OPENING, RECALLED)),
        "no_day": (days == 0) & (story.published > 0),
        "aside": np.array([any(date.aside for date in s.dates) for s in story.statements]),
        "ahead": np.array([any(date.ahead for date in s.dates) for s in story.statements]),
        "delay": np.log1p(delay.clip(0, 30)),
        "before_story": np.log1p((story_began - days).clip(0, 100)),
    }
