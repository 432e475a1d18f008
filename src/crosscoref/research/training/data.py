"""Labelled articles, arranged as trainers need them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from crosscoref.documents.types import Mention
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span, find_head
from crosscoref.research.corpora.corpora import CORPORA
from crosscoref.research.corpora.types import CorpusDocument, MentionKey, gold_clusters
from crosscoref.research.features.article import Article, Story, in_reading_order
from crosscoref.research.systems.rules.linker.inputs import is_nominal

UNLABELLED = -1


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


def by_head(parsed: Parsed, spans: list[Span], document: CorpusDocument) -> list[Mention | None]:
    """For each span, the shortest gold mention whose head it covers."""
    shortest: dict[int, Mention] = {}
    for mention in sorted(document.mentions, key=lambda m: m.start - m.end):
        shortest[find_head(parsed, *parsed.tokens_over(mention.start, mention.end))] = mention
    tokens = ((span.head, *range(span.first, span.stop)[::-1]) for span in spans)
    return [
        next((shortest[t] for t in tokens_of_span if t in shortest), None)
        for tokens_of_span in tokens
    ]


def head_labels(
    article: Article, spans: list[Span], document: CorpusDocument, numbers: dict[object, int]
) -> list[int]:
    """Cluster numbers, continuing `numbers`. A span that the corpus leaves out is UNLABELLED,
    unless it is a noun or pronoun and the corpus labels every phrase: then it is alone."""
    corpus = CORPORA.get(document.corpus, CORPORA["ecbplus"])

    def label(span: Span, gold: Mention | None) -> int:
        complete = corpus.every_phrase and is_nominal(article.parsed, span)
        cluster = gold.cluster if gold else article.key(span)
        return numbers.setdefault(cluster, len(numbers)) if gold or complete else UNLABELLED

    return list(map(label, spans, by_head(article.parsed, spans, document)))
