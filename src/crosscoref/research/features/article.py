"""Everything that a model may know about a document. Labels and topics are not part of it."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.windows import Encoding


@dataclass(frozen=True, eq=False)
class Article:
    id: str
    parsed: Parsed
    spans: list[Span] = field(default_factory=list)
    encodings: tuple[Encoding, ...] = ()  # one for each encoder
    words: Mapping[str, np.ndarray] = field(default_factory=dict)  # shared by all articles
    vector: np.ndarray | None = None  # of the whole document
    reduced: np.ndarray | None = None  # [n_spans, size]
    date: datetime.date | None = None  # of publication

    def key(self, span: Span) -> MentionKey:
        return self.id, span.start, span.end, span.kind

    def token_vectors(self) -> np.ndarray:
        """Each token's mean subword in the first encoder: [n_tokens, n_layers, dim]."""
        return self.encodings[0].mean([(token, token + 1) for token in range(len(self.parsed))])

    def word_vector(self, tokens: list[int] | range) -> np.ndarray:
        if len(tokens) == 1:
            return self.words[self.parsed.word[tokens[0]]].copy()
        return np.mean([self.words[self.parsed.word[token]] for token in tokens], axis=0)


Story = list[Article]
Found = tuple[Article, Span]


def mentions_of(story: Story, kind: str | None = None) -> list[Found]:
    return [(a, span) for a in story for span in a.spans if kind in (None, span.kind)]


def keys_of(story: Story, kind: str | None = None) -> list[MentionKey]:
    return [article.key(span) for article, span in mentions_of(story, kind)]


def in_reading_order(story: Story) -> Story:
    """An order that depends on content alone, so that names and input order change nothing."""
    return sorted(story, key=lambda a: (a.parsed.word, [(s.start, s.end) for s in a.spans]))


def role_links(story: Story) -> np.ndarray:
    """(role, event, entity) for every filled role, numbered within each kind: [n_links, 3]."""
    links: list[tuple[int, int, int]] = []
    counts = {"event": 0, "entity": 0}
    for article in story:
        numbers = []
        for span in article.spans:
            numbers.append(counts[span.kind])
            counts[span.kind] += 1
        for number, span in zip(numbers, article.spans, strict=True):
            links += [(role, number, numbers[n]) for role, n in enumerate(span.roles) if n >= 0]
    return np.array(links, dtype=np.int64).reshape(-1, 3)


def terms(parsed: Parsed, tokens: Iterable[int]) -> list[str]:
    """The lemmas of these tokens, without punctuation."""
    return [parsed.lemma[token] for token in tokens if parsed.pos[token] != "PUNCT"]
