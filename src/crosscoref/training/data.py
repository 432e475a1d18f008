"""Labelled articles, arranged as trainers need them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from crosscoref.documents.types import CorpusDocument, MentionKey, gold_clusters
from crosscoref.features.article import Article, Story, in_reading_order


@dataclass(frozen=True)
class Labelled:
    """One split."""

    articles: list[Article]
    documents: Mapping[str, CorpusDocument]  # by id, with their labels
    # If `articles` hold predicted mentions, the same articles with gold ones.
    gold_articles: list[Article] = field(default_factory=list)

    @property
    def gold(self) -> dict[MentionKey, str]:
        return gold_clusters(self.documents.values())

    def stories(self, articles: list[Article] | None = None, by: str = "group") -> list[Story]:
        """Articles by their gold "group" or "topic"."""
        stories = defaultdict(list)
        for article in self.articles if articles is None else articles:
            stories[getattr(self.documents[article.id], by)].append(article)
        return [in_reading_order(stories[name]) for name in sorted(stories)]

    def folds(self, n_folds: int) -> dict[str, int]:
        """Each document's fold. A topic stays whole, unless there is only one."""
        for by in ("topic", "group", "id"):
            names = sorted({getattr(document, by) for document in self.documents.values()})
            if len(names) > 1:
                break
        fold = {name: number % n_folds for number, name in enumerate(names)}
        return {id_: fold[getattr(document, by)] for id_, document in self.documents.items()}


def gold_labels(keys: Iterable[MentionKey], gold: Mapping[MentionKey, str]) -> np.ndarray:
    """Cluster numbers, [n_mentions]. A false mention is alone in its cluster."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(gold.get(key, key), len(numbers)) for key in keys], int)
