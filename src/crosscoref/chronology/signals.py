"""The signs that a statement tells a main development: its day, its echo and its wording."""

from collections import Counter, defaultdict

import numpy as np

from crosscoref.chronology.story import OPENING, STATED, Story
from crosscoref.chronology.words import unit

Features = dict[str, np.ndarray]  # each [n_statements]


def statement_features(story: Story, same: np.ndarray, days: np.ndarray) -> Features:
    """same: the chance that each neighbour tells the same thing, [n, n_neighbours]."""
    counts = _day_counts(story, days) | _echoes(story, same, days)
    features = _form(story, days) | _centrality(story, days) | _timing(story, days)
    for name, count in counts.items():
        features[name] = np.log1p(count) / np.log(3 + count.max())
    echo = counts["echo"] + counts["echo_headlines"]
    loudest = np.zeros_like(echo)
    for day in np.unique(days):
        loudest[days == day] = echo[days == day].max()
    return features | {
        "echo_in_day": (echo + 0.1) / (loudest + 0.1),
        "echo_in_group": (echo + 0.1)
        / (np.maximum(echo, _most(echo[story.neighbours] * same)) + 0.1),
        "articles": np.full(len(days), np.log(np.clip(story.n_articles, 5, 110))),
    }


def _most(values: np.ndarray) -> np.ndarray:
    return values.max(1, initial=0)


def _day_counts(story: Story, days: np.ndarray) -> Features:
    """How many articles speak of each statement's day, and from how far."""
    names = "published states recalls recalls_late foretells opens".split()
    articles: dict[str, set[tuple[int, int]]] = {name: set() for name in names}
    for s, day in zip(story.statements, story.day, strict=True):
        articles["published"].add((s.published, s.article))
        if s.depth == 1:
            articles["opens"].add((day, s.article))
        for date in s.dates:
            delay = s.published - date.day
            holds = {
                "states": not date.ahead,
                "recalls": delay >= 2,
                "recalls_late": delay >= 7,
                "foretells": date.ahead,
            }
            for name in filter(holds.__getitem__, holds):
                articles[name].add((date.day, s.article))
    counts = {name: Counter(day for day, _ in pairs if day) for name, pairs in articles.items()}

    def on(name: str, shift: int = 0) -> np.ndarray:
        return np.array([counts[name][day + shift] for day in days.tolist()], float)

    return {f"day_{name}": on(name) for name in names} | {
        "next_day_published": on("published", 1),
        "last_day_published": on("published", -1),
        "last_day_states": on("states", -1),
    }


def _timing(story: Story, days: np.ndarray) -> Features:
    """Where a statement's day lies in its story. In a quiet month, one article is much."""
    published = np.sort(story.published[np.unique(story.article, return_index=True)[1]])

    def articles(first: int, last: int) -> np.ndarray:
        after = np.searchsorted(published, days + last, side="right")
        return after - np.searchsorted(published, days + first)

    return {
        "fortnight_published": np.log1p(articles(-7, 7)) / np.log(2 + len(published)),
        "share_of_days_around": articles(0, 1) / (1 + articles(-5, 5)),
        "share_before": np.searchsorted(published, days) / len(published),
        "before_story": np.log1p((np.quantile(published, 0.03) - days).clip(0, 100)),
        "days_published": np.full(len(days), np.log(np.clip(len(set(published)), 3, 60))),
    }


def _echoes(story: Story, same: np.ndarray, days: np.ndarray) -> Features:
    """How many other articles tell the same thing, and when and where they do."""
    other = story.neighbours
    depth, delay = story.depth[other], story.published[other] - days[:, None]
    chance = same * (story.article[other] != story.article[:, None])
    # An article counts once, by its surest sentence.
    order = np.lexsort((-chance * (depth > 0), story.article[other]))
    by_article = np.take_along_axis(story.article[other], order, 1)
    surest = np.zeros_like(chance, bool)
    np.put_along_axis(surest, order, np.diff(by_article, prepend=-1) != 0, 1)
    once = chance * surest * (depth > 0)
    stated = story.day_from[other] == STATED
    on_day = story.day[other] == days[:, None]
    alike = story.likeness["centred"].clip(0) ** 2 * (chance > 0)
    return {
        "echo": once.sum(1),
        "echo_sure": (once**2).sum(1),
        "echo_at_once": (once * (delay >= 0) * (delay <= 1)).sum(1),
        "echo_later": (once * (delay > 1)).sum(1),
        "echo_much_later": (once * (delay > 7)).sum(1),
        "echo_leads": (chance * (depth == 1) * on_day).sum(1),
        "echo_headlines": (chance * (depth == 0)).sum(1),
        "echo_this_day": (once * stated * on_day).sum(1),
        "echo_other_day": (once * stated * ~on_day).sum(1),
        "alike_before": (alike * (delay < 0)).sum(1),
        "alike_at_once": (alike * (delay >= 0) * (delay <= 1)).sum(1),
        "alike_later": (alike * (delay > 1)).sum(1),
        "alike_headlines": (alike * (depth == 0) * (delay >= 0) * (delay <= 1)).sum(1),
    }


def _centrality(story: Story, days: np.ndarray) -> Features:
    """How near a statement is to its story, to its day's news, and to its article's headline."""
    n, top = len(days), story.depth <= 1
    centre = unit(story.vectors.sum(0))
    features = {"near_story": story.vectors @ centre}
    features["near_story_stems"] = story.stems @ unit(story.stems.sum(0))
    names = "day day_stems day_tops day_new headline headline_stems article article_story".split()
    features |= {f"near_{name}": np.zeros(n) for name in names}
    for day in np.unique(days):
        rows = np.flatnonzero(days == day)
        vectors, stems = story.centred[rows], story.stems[rows]
        # Without the statement itself, or else a lonely one would be the centre of its day.
        features["near_day"][rows] = (vectors * unit(vectors.sum(0) - vectors)).sum(1)
        total = stems.sum(0)
        features["near_day_stems"][rows] = (stems @ total - 1).clip(0) / (np.linalg.norm(total) + 1)
        tops = vectors[top[rows]].sum(0) - vectors * top[rows, None]
        features["near_day_tops"][rows] = (vectors * unit(tops)).sum(1)
        recent = story.stems[np.flatnonzero((days < day) & (days >= day - 14))].sum(0)
        new = total / (total + recent + 0.5)
        features["near_day_new"][rows] = stems.power(2) @ new
    articles = defaultdict(list)
    for number, article in enumerate(story.article):
        articles[article].append(number)
    for numbers in articles.values():
        first, vectors = numbers[0], story.centred[numbers]
        if story.depth[first] == 0:
            features["near_headline"][numbers] = vectors @ story.centred[first]
            features["near_headline_stems"][numbers] = (
                story.stems[numbers] @ story.stems[[first]].toarray()[0]
            )
        features["near_article"][numbers] = (vectors * unit(vectors.sum(0) - vectors)).sum(1)
        features["near_article_story"][numbers] = unit(story.vectors[numbers[:4]].sum(0)) @ centre
    for name in ("near_story", "near_story_stems", "near_article_story"):
        features[name] -= np.median(features[name])
    return features


def _form(story: Story, days: np.ndarray) -> Features:
    words = [statement.text.split() for statement in story.statements]
    delay = (story.published - days) * (days > 0) * (story.published > 0)
    return story.wording | {
        "headline": story.depth == 0,
        "lead": story.depth == 1,
        "depth": np.log1p(story.depth.clip(max=40)),
        "length": np.log([len(own) for own in words]),
        "names": np.array([sum(word[0].isupper() for word in own) / len(own) for own in words]),
        "stated": story.day_from == STATED,
        "opening": story.day_from == OPENING,
        "redated": days != story.day,
        "no_day": (days == 0) & (story.published > 0),
        "dates": np.array([min(len(s.dates), 3) for s in story.statements]),
        "aside": np.array([any(date.aside for date in s.dates) for s in story.statements]),
        "ahead": np.array([any(date.ahead for date in s.dates) for s in story.statements]),
        "delay": np.log1p(delay.clip(0, 30)),
    }
