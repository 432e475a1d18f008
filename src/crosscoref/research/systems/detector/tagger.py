"""Our mention detector: a BiLSTM over frozen encoder layers that classifies every short span."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad

from crosscoref import hardware
from crosscoref.documents.types import KINDS, Mention
from crosscoref.research.features.article import Article
from crosscoref.weights import load_weights, save_weights

MAX_WIDTH = 10  # tokens
_SYMBOLS = 1024
_BATCH = 48  # sentences


@dataclass(frozen=True, eq=False)
class Sentence:
    article: Article
    first: int
    vectors: list[Tensor]  # for each encoder: [n_tokens, n_layers, dim], normalised, float16
    symbols: Tensor  # [n_tokens, n_symbols]: spaCy's analysis, hashed
    allowed: Tensor  # [n_tokens, MAX_WIDTH]: whether each span from here may be a mention
    shape: Tensor  # [n_tokens, MAX_WIDTH]: how the span sits in the parse

    def __len__(self) -> int:
        return len(self.symbols)


def sentences_of(article: Article) -> list[Sentence]:
    parsed = article.parsed
    tokens = [token for first, stop in parsed.annotated_sentences for token in range(first, stop)]
    if not tokens:
        return []
    means = [torch.from_numpy(e.mean([(t, t + 1) for t in tokens])) for e in article.encodings]
    sizes = [stop - first for first, stop in parsed.annotated_sentences]
    vectors = zip(*(layer_norm(m, m.shape[-1:]).half().split(sizes) for m in means), strict=True)
    return [
        Sentence(
            article,
            first,
            list(by_encoder),
            _symbols(article, first, stop),
            *_spans(article, first, stop),
        )
        for (first, stop), by_encoder in zip(parsed.annotated_sentences, vectors, strict=True)
    ]


def _symbols(article: Article, first: int, stop: int) -> Tensor:
    p = article.parsed
    rows = (
        (
            f"tag {p.tag[t]}",
            f"dep {p.dep[t]}",
            f"entity {p.entity[t]}",
            f"head {min(max(int(p.head[t]) - t, -3), 3)}",
            f"case {p.word[t][0].isupper()} {t > 0 and p.end[t - 1] == p.start[t]}",
        )
        for t in range(first, stop)
    )
    return torch.tensor([[zlib.crc32(s.encode()) % _SYMBOLS for s in row] for row in rows])


def _spans(article: Article, first: int, stop: int) -> tuple[Tensor, Tensor]:
    """The fields `allowed` and `shape` of a `Sentence`."""
    parsed, n_tokens = article.parsed, stop - first
    start = np.arange(n_tokens)[:, None]
    last = start + np.arange(MAX_WIDTH)  # [n_tokens, MAX_WIDTH]
    annotated = np.pad(parsed.annotated[first:stop], (0, MAX_WIDTH))
    allowed = np.logical_and.accumulate(annotated[last], axis=1)
    # Whether it is one phrase, with a single token governed from outside, and one whole name.
    heads = np.where(
        parsed.head[first:stop] == np.arange(first, stop), -1, parsed.head[first:stop] - first
    )
    heads = np.pad(heads, (0, MAX_WIDTH))[last][:, None]  # [n_tokens, 1, MAX_WIDTH]
    outside = (heads < start[..., None]) | (heads > last[..., None])
    phrase = (outside & np.tri(MAX_WIDTH, dtype=bool)).sum(2) == 1
    types = np.array(["", *parsed.entity[first:stop], *[""] * (MAX_WIDTH + 1)])
    inside = np.logical_and.accumulate(types[last + 1] == types[start + 1], axis=1)
    name = inside & (types[start + 1] != "") & (types[start] != types[start + 1])
    name &= types[last + 2] != types[last + 1]
    return torch.from_numpy(allowed), torch.from_numpy(np.arange(MAX_WIDTH) * 4 + phrase * 2 + name)


class SpanNetwork(nn.Module):
    def __init__(self, shapes: list[list[int]], hidden: int) -> None:
        """`shapes` gives each encoder's [n_layers, dim]."""
        super().__init__()
        # Two mixtures of layers: one for each encoder, or a low and a high one of a single encoder.
        self.sources = [0, len(shapes) - 1]
        self.mixes = nn.ParameterList(
            torch.linspace(-slope, slope, shapes[source][0])
            for source, slope in zip(self.sources, (1.0, -1.0), strict=True)
        )
        self.project = nn.Linear(sum(shapes[source][1] for source in self.sources), hidden * 3 // 2)
        self.symbols = nn.Embedding(_SYMBOLS, 24)
        self.lstms = nn.ModuleList(nn.LSTM(hidden * 3 // 2 + 24, hidden) for _ in range(2))
        self.ends = nn.Linear(2 * hidden + hidden * 3 // 2, 3 * hidden)
        self.shapes = nn.Embedding(4 * MAX_WIDTH, hidden)
        self.classify = nn.Linear(hidden, 1 + len(KINDS))
        self.dropout = nn.Dropout(0.3)
        nn.init.normal_(self.shapes.weight, std=0.1)

    def forward(self, batch: "Batch") -> Tensor:
        """Logits of no mention and of each kind: [n_allowed_spans, 1 + n_kinds]."""
        mixed = [
            torch.einsum("nld,l->nd", batch.vectors[source], mix.softmax(0))
            for source, mix in zip(self.sources, self.mixes, strict=True)
        ]
        words = self.project(self.dropout(torch.cat(mixed, 1)))  # [n_tokens, 1.5 * hidden]
        x = torch.cat([self.dropout(words), self.symbols(batch.symbols).sum(1)], 1)
        states = [words.relu()]
        # Each direction is padded after its own end, so padding never reaches a real token.
        for lstm, step in zip(self.lstms, batch.steps, strict=True):
            padded = x.new_zeros(*batch.size, x.shape[1]).index_put((step, batch.sentence), x)
            states.append(lstm(padded)[0][step, batch.sentence])
        starts, ends, inner = self.ends(self.dropout(torch.cat(states, 1))).chunk(3, 1)
        ends, inner = (pad(t, (0, 0, 0, MAX_WIDTH)) for t in (ends, inner))
        logits, total, n = [], starts.new_zeros(()), len(starts)
        for width in range(MAX_WIDTH):
            total = total + inner[width : width + n]
            span = starts + ends[width : width + n] + total / (width + 1)
            logits.append(self.classify((span + self.shapes(batch.shape[:, width])).relu()))
        return torch.stack(logits, 1)[batch.allowed]


class Batch:
    """Sentences laid end to end."""

    def __init__(self, sentences: list[Sentence], device: torch.device) -> None:
        def joined(parts: Any) -> Tensor:
            return torch.cat(list(parts)).to(device)

        encoders = zip(*(sentence.vectors for sentence in sentences), strict=True)
        self.vectors = [joined(parts).float() for parts in encoders]
        self.symbols = joined(s.symbols for s in sentences)
        self.allowed = joined(s.allowed for s in sentences)
        self.shape = joined(s.shape for s in sentences)
        self.sentence = joined(torch.full((len(s),), i) for i, s in enumerate(sentences))
        forward = [torch.arange(len(sentence)) for sentence in sentences]
        self.steps = [joined(forward), joined(steps.flip(0) for steps in forward)]
        self.size = max(map(len, sentences)), len(sentences)


class Tagger(nn.Module):
    """One network for each fold of the training topics, averaged."""

    def __init__(self, shapes: list[list[int]], hidden: int, n_members: int) -> None:
        super().__init__()
        self.config: dict[str, Any] = {"shapes": shapes, "hidden": hidden, "n_members": n_members}
        self.members = nn.ModuleList(SpanNetwork(shapes, hidden) for _ in range(n_members))
        self.thresholds = dict.fromkeys(KINDS, 0.5)

    @torch.inference_mode()
    def probabilities(
        self, sentences: list[Sentence], member: int | None = None
    ) -> list[np.ndarray]:
        """For each sentence: [n_allowed_spans, n_kinds]."""
        members = list(self.members) if member is None else [self.members[member]]
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        found: dict[int, Tensor] = {}
        for chosen in (order[i : i + _BATCH] for i in range(0, len(order), _BATCH)):
            batch = Batch([sentences[index] for index in chosen], hardware.device_of(self))
            mean = torch.stack([network(batch).softmax(1) for network in members]).mean(0)
            sizes = [int(sentences[index].allowed.sum()) for index in chosen]
            found |= dict(zip(chosen, mean[:, 1:].cpu().split(sizes), strict=True))
        return [found[index].numpy() for index in range(len(sentences))]

    def decode(self, sentence: Sentence, probabilities: np.ndarray) -> list[Mention]:
        """The most confident spans that do not overlap."""
        parsed, spans = sentence.article.parsed, np.argwhere(sentence.allowed.numpy())
        above = np.argwhere(probabilities > [self.thresholds[kind] for kind in KINDS])
        free, mentions = np.ones(len(sentence), dtype=bool), []
        for row, kind in sorted(above.tolist(), key=lambda at: -probabilities[at[0], at[1]]):
            first, last = spans[row, 0], spans[row].sum()
            if free[first : last + 1].all():
                free[first : last + 1] = False
                start, end = parsed.start[sentence.first + first], parsed.end[sentence.first + last]
                score = round(float(probabilities[row, kind]), 3)
                mentions.append(Mention(int(start), int(end), KINDS[kind], score=score))
        return sorted(mentions, key=lambda mention: mention.start)

    def detect(self, articles: list[Article], member: int | None = None) -> list[list[Mention]]:
        sentences = [sentence for article in articles for sentence in sentences_of(article)]
        mentions: dict[Article, list[Mention]] = {article: [] for article in articles}
        for sentence, found in zip(sentences, self.probabilities(sentences, member), strict=True):
            mentions[sentence.article] += self.decode(sentence, found)
        return list(mentions.values())

    def save(self, folder: Path) -> None:
        config = self.config | {"thresholds": self.thresholds}
        save_weights(folder / "tagger", config, self.state_dict(), half=True)

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        config, state = load_weights(folder / "tagger")
        tagger = cls(config["shapes"], config["hidden"], config["n_members"])
        tagger.thresholds = {kind: float(config["thresholds"][kind]) for kind in KINDS}
        tagger.load_state_dict(state)
        return tagger.to(hardware.device()).eval()
