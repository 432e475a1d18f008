"""Makes look-alikes of labelled articles, so that the reader learns to tell like events apart.

A twin has its article's wording, but other names, numbers and weekdays. It takes that article's
place in its story, where it reports something else that reads much like the other articles.
"""

import calendar
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from crosscoref.reading.clues import clues_of
from crosscoref.reading.table import digest
from crosscoref.research.training.lessons import (
    CONVENTIONS,
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    UNKNOWN,
    Lesson,
)

_RENAMED = 0.6  # the share of names that change; the most mentioned one always does
_RELATIVE = 0.3  # the share of renamed people who keep their surname
_NAMESAKE = 0.15  # the share of other things that take the name of a person in their article
_SAME_DAY = 0.5  # the share of twins that come out on their article's day
_FEWEST_ARTICLES = 3  # in a story, so that two true ones remain
_WEEKDAYS = list(calendar.day_name)
Names = dict[int, list[list[str]]]  # by type, each as its words
Things = dict[int, tuple[int, list[str]]]  # by cluster, its type and its name's words


def with_twins(lessons: Sequence[Lesson], rng: np.random.Generator) -> list[Lesson]:
    """The shortest article of each story gets a twin, in corpora whose steps are whole stories."""
    names: Names = defaultdict(list)
    stories = defaultdict(list)
    for lesson in lessons:
        if not CONVENTIONS[lesson.corpus].together:
            stories[lesson.corpus, lesson.topic].append(lesson)
            for type_, words in _named_things(lesson).values():
                names[type_].append(words)
    large = (story for story in stories.values() if len(story) >= _FEWEST_ARTICLES)
    chosen = {min(story, key=lambda lesson: len(lesson.cluster)) for story in large}
    return [
        replace(lesson, twin=twin_of(lesson, names, rng)) if lesson in chosen else lesson
        for lesson in lessons
    ]


def twin_of(lesson: Lesson, names: Names, rng: np.random.Generator) -> Lesson | None:
    if not (things := _named_things(lesson)):
        return None
    clues, parsed = lesson.clues, lesson.clues.parsed
    new_words, renamed = _new_names(things, names, rng)
    days_later = 0 if rng.random() < _SAME_DAY else int(rng.integers(1, 400))
    for number, weekday in enumerate(_WEEKDAYS):
        new_words[weekday] = _WEEKDAYS[(number + days_later) % 7]
    for word in dict.fromkeys(parsed.word):
        if word.isascii() and word.isdigit():
            new_words[word] = str(int(word) + rng.integers(1, 4))
    words = [new_words.get(word, word) for word in parsed.word]
    lemmas = [
        new.lower() if new != old else lemma
        for new, old, lemma in zip(words, parsed.word, parsed.lemma, strict=True)
    ]
    published = clues.published and clues.published + timedelta(days_later)
    return replace(
        lesson,
        clues=clues_of(replace(parsed, word=words, lemma=lemmas), clues.candidates, published),
        cluster=_twin_clusters(lesson, renamed, [c for c in things if c not in renamed], new_words),
        dates=[None] * len(lesson.dates),
        teacher_states=None,
    )


def _new_names(
    things: Things, names: Names, rng: np.random.Generator
) -> tuple[dict[str, str], list[int]]:
    """What each word of a name becomes, and the clusters that are thus renamed."""
    new_words, renamed = dict[str, str](), []
    person: list[str] = []  # the most mentioned one so far, as the twin names them
    for rank, (cluster, (type_, words)) in enumerate(things.items()):
        donor, changes = names[type_][rng.integers(len(names[type_]))], []
        can_be_namesake = person and type_ != PERSON and len(words) in (1, len(person))
        if can_be_namesake and rng.random() < _NAMESAKE:
            changes = list(zip(words[::-1], person[::-1], strict=False))
        elif rank == 0 or rng.random() < _RENAMED:
            # "Acme Corp" changes only its first word, as does a person who becomes a relative.
            changes = [(words[0], donor[0])]
            if type_ == PERSON and (len(words) == 1 or rng.random() >= _RELATIVE):
                changes = list(zip(words[::-1], donor[::-1], strict=False))
        if any(old != new and old not in new_words for old, new in changes):
            new_words = dict(changes) | new_words
            renamed.append(cluster)
        if type_ == PERSON and not person:
            person = [new_words.get(word, word) for word in words]
    return new_words, renamed


def _named_things(lesson: Lesson) -> Things:
    """The type and fullest name of each named cluster, the most mentioned first."""
    found: Things = {}
    for cluster, type_, name in zip(lesson.cluster, lesson.type, lesson.clues.names, strict=True):
        words = [word for word in name.split() if word[0].isupper()]
        if words and cluster != UNKNOWN and type_ in (PERSON, ORGANIZATION, PLACE, OTHER):
            fullest = max(found.get(cluster, (type_, []))[1], words, key=len)
            found[cluster] = type_, fullest
    mentions = Counter(lesson.cluster)
    return dict(sorted(found.items(), key=lambda item: -mentions[item[0]]))


def _twin_clusters(
    lesson: Lesson, renamed: list[int], kept: list[int], new_words: dict[str, str]
) -> np.ndarray:
    """The twin's cluster labels: new for what shares a sentence with a renamed thing, and
    unchanged for a name that stayed.

    The rest are UNKNOWN, as are a renamed thing's other names, such as its acronym.
    """
    clues, cluster = lesson.clues, lesson.cluster
    is_named = np.array([bool(name) for name in clues.names])
    changed = np.array([any(word in new_words for word in name.split()) for name in clues.names])
    sentence = clues.parsed.sentence[clues.head]
    touched = np.isin(sentence, sentence[np.isin(cluster, renamed)])
    is_new = np.isin(cluster, cluster[touched]) & (cluster != UNKNOWN)
    twins = np.where(is_new, [digest(f"twin {number}") for number in cluster], UNKNOWN)
    twins = np.where(np.isin(cluster, kept), cluster, twins)
    in_doubt = is_named & (changed != np.isin(cluster, renamed))
    is_time = np.array([candidate.form == "time" for candidate in clues.candidates])
    return np.where(in_doubt | is_time, UNKNOWN, twins)
