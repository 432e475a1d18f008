"""Lets a trained reader teach a smaller one, by labelling news and by showing its own states."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from tqdm import tqdm

from crosscoref.linking.chances import join_clusters
from crosscoref.reading.mentions import find_chains
from crosscoref.reading.network import Described
from crosscoref.reading.reader import Reader
from crosscoref.reading.table import Table
from crosscoref.research.corpora.labelled import untokenised
from crosscoref.research.corpora.piles import Article, training_piles
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.training.lessons import AN_EVENT, UNKNOWN, Lesson
from crosscoref.research.training.states import FrozenStates

_ARTICLES, _WORDS = 5, 320  # in one step, and about how many are read of each


def unlabelled_news(taken: set[str]) -> list[CorpusDocument]:
    """Two runs of consecutive articles from each training pile, but for the ids that are taken."""
    documents = []
    for name, pile in training_piles().items():
        free = [article for article in pile if article["id"] not in taken]
        free.sort(key=lambda article: article["date"])
        for first in (len(free) // 4, len(free) * 3 // 4):
            for article in free[first : first + _ARTICLES]:
                story = f"{name} {first}"
                document = untokenised(article["id"], _opening(article), [], topic=story)
                documents.append(replace(document, corpus="distilled", date=article["date"]))
    return documents


def _opening(article: Article) -> str:
    text = article["title"].strip()
    for line in filter(str.strip, article["text"].splitlines()):
        if len(text.split()) < _WORDS:
            text += f"\n\n{line.strip()}"
    return text


@torch.no_grad()
def taught(teacher: Reader, states: FrozenStates, lessons: Sequence[Lesson]) -> list[Lesson]:
    """Every lesson gets the teacher's states, and the unlabelled ones also get its answers."""
    stories = defaultdict(list)
    for lesson in lessons:
        stories[lesson.corpus, lesson.topic].append(lesson)
    found = []
    for (corpus, _), story in tqdm(stories.items(), "Teaching", delay=5, mininterval=30):
        described = [
            teacher.network.describe(lesson.clues, states.token_vectors(lesson)) for lesson in story
        ]
        if corpus == "distilled":
            story = _answered(teacher, story, described)
        found += [
            replace(lesson, teacher_states=description.states.half().cpu().numpy())
            for lesson, description in zip(story, described, strict=True)
        ]
    return found


def _answered(teacher: Reader, story: list[Lesson], described: list[Described]) -> list[Lesson]:
    chains, tables = list[np.ndarray](), list[Table]()
    for number, (lesson, description) in enumerate(zip(story, described, strict=True)):
        chain, _, table = find_chains(teacher, lesson.clues, description, 0.5)
        rows = np.arange(chain.max() + 1)
        chains.append(chain + sum(len(earlier["cluster"]) for earlier in tables))
        tables.append(table | {"cluster": rows, "id/passage": np.full(len(rows), number)})
    clusters = join_clusters(teacher, story[0].clues.parsed.lexicon, tables, 0.5).labels
    answered = []
    for lesson, description, chain in zip(story, described, chains, strict=True):
        types, statuses = (
            logits.argmax(1).cpu().numpy() for logits in (description.types, description.statuses)
        )
        days = teacher.network.dates(lesson.clues, description, 0.5)
        dates = [day if type_ == AN_EVENT else None for day, type_ in zip(days, types, strict=True)]
        status = np.where(types == AN_EVENT, statuses, UNKNOWN)
        answered.append(
            replace(lesson, cluster=clusters[chain], type=types, status=status, dates=dates)
        )
    return answered
