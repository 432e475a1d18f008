"""Span vectors and mention scores of Cattan et al. (2021)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from crosscoref.hardware import mixed_precision
from crosscoref.research.corpora.types import MentionKey
from crosscoref.research.features.article import Story
from crosscoref.research.features.blocks import Standardizer

WIDTH_SIZE, WIDTHS = 20, 5
# The widest span in tokens, and the spans kept for each token.
LIMITS = {"event": (10, 0.25), "entity": (15, 0.35), "all": (15, 0.45)}


@dataclass(frozen=True, eq=False)
class Spans:
    """Some spans of a story, over its subwords laid end to end."""

    subwords: Tensor  # [n_subwords, dim], float16
    bounds: np.ndarray  # [n_spans, (first subword, last subword, width in tokens)]
    keys: list[MentionKey]
    n_tokens: int

    def take(self, rows: np.ndarray) -> "Spans":
        return Spans(
            self.subwords, self.bounds[rows], [self.keys[row] for row in rows], self.n_tokens
        )


def story_spans(story: Story, kind: str, *, given: bool) -> Spans:
    """The story's own mentions, or else every span of its annotated sentences."""
    bounds, keys, offset = [], [], 0
    for article in story:
        parsed, encoding = article.parsed, article.encodings[0]
        if given:
            found = [
                (s.first, s.stop, article.key(s)) for s in article.spans if kind in (s.kind, "all")
            ]
        else:
            starts, ends = parsed.start.tolist(), parsed.end.tolist()
            found = [
                (first, stop, (article.id, starts[first], ends[stop - 1], kind))
                for begin, end in parsed.annotated_sentences
                for first in range(begin, end)
                for stop in range(first + 1, min(first + LIMITS[kind][0], end) + 1)
                if parsed.annotated[first] and parsed.annotated[stop - 1]
            ]
        for first, stop, key in found:
            rows = encoding.rows(first, stop)
            if rows.stop > rows.start:
                bounds.append((offset + rows.start, offset + rows.stop - 1, stop - first))
                keys.append(key)
        offset += len(encoding.token)
    subwords = torch.tensor(np.concatenate([a.encodings[0].vectors[:, -1] for a in story]))
    n_tokens = sum(int(article.parsed.annotated.sum()) for article in story)
    return Spans(subwords, np.array(bounds, dtype=np.int64).reshape(-1, 3), keys, n_tokens)


class SpanScorer(nn.Module):
    def __init__(self, dim: int, hidden: int) -> None:
        super().__init__()
        self.size = 3 * dim + WIDTH_SIZE
        self.standardize = Standardizer(dim)
        self.attention = nn.Sequential(nn.Linear(dim, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        self.width = nn.Embedding(WIDTHS, WIDTH_SIZE)
        self.first_layer = nn.Linear(self.size, hidden)
        output = nn.Linear(hidden, 1)
        self.last_layer = nn.Sequential(nn.ReLU(), output)
        self.dropout = nn.Dropout(0.3)
        nn.init.constant_(output.bias, -2)  # most spans are no mention

    def vectors(self, spans: Spans) -> Tensor:
        """First subword, last subword, attended subwords and width: [n_spans, size]."""
        x, first, last, width = self._inputs(spans)
        return torch.cat([x[first], x[last], self._attend(x, x, first, last), self.width(width)], 1)

    def score_vectors(self, vectors: Tensor) -> Tensor:
        """[n_spans, size] to logits, [n_spans]"""
        return self.last_layer(self.first_layer(vectors))[:, 0]

    def forward(self, spans: Spans) -> Tensor:
        """`score_vectors(vectors(spans))`, multiplying each subword once and not once a span."""
        x, first, last, width = self._inputs(spans)
        *weights, of_width = self.first_layer.weight.split([x.shape[1]] * 3 + [WIDTH_SIZE], 1)
        with mixed_precision(x.device):
            projected = self.dropout(x) @ torch.cat(weights).T
        starts, ends, inner = projected.float().chunk(3, 1)
        widths = self.width.weight @ of_width.T + self.first_layer.bias
        hidden = starts.index_select(0, first) + ends.index_select(0, last)
        hidden = hidden + widths.index_select(0, width)
        return self.last_layer(hidden + self._attend(x, inner, first, last))[:, 0]

    def _inputs(self, spans: Spans) -> tuple[Tensor, ...]:
        """Only the subwords that the spans cover, and the spans' bounds among them."""
        first, last, width = spans.bounds.T
        n = len(spans.subwords) + 1
        opened, closed = np.bincount(first, minlength=n), np.bincount(last + 1, minlength=n)
        covered = np.cumsum(opened - closed) > 0
        row = np.cumsum(covered) - 1
        x = self.standardize(spans.subwords[torch.tensor(covered[:-1])].float())
        indices = row[first], row[last], width.clip(max=WIDTHS) - 1
        return x, *(torch.tensor(index, device=x.device) for index in indices)

    def _attend(self, x: Tensor, values: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Each span's `values` weighted by a softmax over its subwords: [n_spans, n_values]."""
        with mixed_precision(x.device):
            scores = self.attention(x)[:, 0]
        longest = min(len(x), 48)
        rows = first[:, None] + torch.arange(longest, device=x.device)  # [n_spans, longest]
        inside = rows <= last[:, None]
        rows = rows.clamp(max=len(x) - 1)
        weights = scores.float()[rows].masked_fill(~inside, -torch.inf).softmax(1)
        sizes = inside.sum(1)
        offsets, weights = sizes.cumsum(0) - sizes, weights[inside]
        return embedding_bag(rows[inside], values, offsets, mode="sum", per_sample_weights=weights)

    @torch.no_grad()
    def prune(self, spans: Spans, kind: str) -> Spans:
        """The best-scoring spans, in text order."""
        if not spans.keys:
            return spans
        scores = self(spans).cpu().numpy()
        kept = max(int(LIMITS[kind][1] * spans.n_tokens), 1)
        return spans.take(np.sort(np.argsort(-scores, kind="stable")[:kept]))
