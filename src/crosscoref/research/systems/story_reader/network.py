"""After CDLM: an encoder reads several of a story's documents at once, so that one pass serves
every pair of their mentions. Its lower layers are frozen, and shared by its members."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, gelu, normalize

from crosscoref import hardware
from crosscoref.documents.types import KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.reading.encoders import hub
from crosscoref.reading.encoders.bert import Bert, is_plain
from crosscoref.research.features.article import Article, Story, mentions_of
from crosscoref.research.features.transformer import TransformerEncoder
from crosscoref.research.features.windows import layer_numbers

_POINT, _HIDDEN = 256, 32
_ROWS = 256  # mentions whose pairs are scored at once


class Text(NamedTuple):
    """A document's annotated sentences."""

    ids: list[int]  # subwords, with a separator last
    ranges: dict[str, np.ndarray]  # by kind, of each mention's head and whole: [n_mentions, 2, 2]


class Lower(NamedTuple):
    """Documents after the frozen layers."""

    windows: list[Tensor]  # each [1, n_subwords, dim]
    ranges: dict[str, np.ndarray]  # as in `Text`, over the windows without their first subwords
    together: dict[str, Tensor]  # in one document, and sentence: [n_mentions, n_mentions, 2]


def pack(sizes: np.ndarray, room: int) -> list[list[int]]:
    """Cuts the items into runs of about equal total size. Only a lone item can exceed `room`."""
    goal, runs, total = 1.1 * sizes.sum() / -(-sizes.sum() // room), list[list[int]](), 0
    for number, size in enumerate(sizes.tolist()):
        if not runs or total + size > room or total + size / 2 > goal:
            runs.append([])
            total = 0
        runs[-1].append(number)
        total += size
    return runs


class _Head(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.sizes = [1, _POINT, _HIDDEN, _HIDDEN, _HIDDEN]
        self.views = nn.Linear(dim, sum(self.sizes))
        self.pair, self.out = nn.Linear(_HIDDEN + 3, _HIDDEN), nn.Linear(_HIDDEN, 1)
        self.sharpness = nn.Parameter(torch.ones(()))

    def forward(self, mentions: Tensor, together: Tensor) -> Tensor:
        """[n, dim] and [n, n, 2] to symmetric logits, [n, n]."""
        prior, point, a, b, alone = (self.views(mentions) / 2).split(self.sizes, 1)
        point, parts = normalize(point, dim=1), []
        for rows in (slice(n, n + _ROWS) for n in range(0, len(mentions), _ROWS)):
            cosine = point[rows] @ point.T
            pair = [a[rows, None] * b + b[rows, None] * a, 4 * cosine[..., None], together[rows]]
            hidden = gelu(self.pair(torch.cat(pair, 2)) + alone[rows, None] + alone)
            parts.append(8 * self.sharpness * (cosine - 0.5) + self.out(hidden)[..., 0])
        return torch.cat(parts) + (prior + prior.T) / 2


class Member(nn.Module):
    """The layers that are fine-tuned, and a head for each kind."""

    mean: Tensor
    scale: Tensor

    def __init__(self, layers: nn.ModuleList, dim: int) -> None:
        super().__init__()
        self.layers, self.heads = layers, nn.ModuleDict({kind: _Head(2 * dim) for kind in KINDS})
        self.register_buffer("mean", torch.zeros(2 * dim))
        self.register_buffer("scale", torch.ones(2 * dim))

    def mentions(self, lower: Lower) -> dict[str, Tensor]:
        """The mean states of each mention's head and whole span, by kind: [n_mentions, 2 * dim]."""
        states = []
        with hardware.mixed_precision(self.mean.device):
            for window in lower.windows:
                x = dropout(window, 0.1, self.training)
                for layer in self.layers:
                    x = layer(x, x.new_ones(x.shape[:2]))
                states.append(x[0, 1:].float())
        table, found = torch.cat(states), {}
        for kind, ranges in lower.ranges.items():
            bags = [torch.arange(*bounds) for bounds in ranges.reshape(-1, 2).tolist()]
            offsets = torch.tensor(np.cumsum([0, *map(len, bags[:-1])]), device=table.device)
            means = embedding_bag(torch.cat(bags).to(table.device), table, offsets, mode="mean")
            found[kind] = means.view(len(ranges), -1)
        return found

    def forward(self, lower: Lower) -> dict[str, Tensor]:
        """By kind: logits, [n_mentions, n_mentions]."""
        return {
            kind: self.heads[kind](
                dropout((x - self.mean) / self.scale, 0.2, self.training), lower.together[kind]
            )
            for kind, x in self.mentions(lower).items()
        }


class StoryReader:
    def __init__(
        self, name: str, layers: list[float], n_members: int, revision: str | None = None
    ) -> None:
        """`layers` has the shares of the depth at which fine-tuning starts, and reading stops."""
        self.frozen = TransformerEncoder(name, layers[:1], revision)
        self.about = self.frozen.about | {"layers": layers, "n_members": n_members}
        files = hub.CONFIG, "model.safetensors"
        config, weights = (hub.model_file(name, revision, file) for file in files)
        if not (config and weights and is_plain(sizes := read_json(config))):
            raise CrosscorefError(f"reader.name: {name} is not a BERT or RoBERTa in safetensors")
        first, stop = layer_numbers(layers, sizes["num_hidden_layers"])
        upper = nn.ModuleList(Bert(sizes, weights, stop).layers[first:]).float()
        members = (Member(deepcopy(upper), self.frozen.dim) for _ in range(n_members))
        self.members: Any = nn.ModuleList(members).to(hardware.device()).eval()
        self._opening, self._separator = self.frozen.tokenizer.encode("").ids
        limits: Any = self.frozen.tokenizer.truncation
        self.room = limits["max_length"] - 1  # subwords in a window, after its opening
        self.frozen.tokenizer.no_truncation()

    def text(self, article: Article) -> Text:
        tokens = [t for bounds in article.parsed.annotated_sentences for t in range(*bounds)]
        joined, characters = article.parsed.join(tokens)
        encoded = self.frozen.tokenizer.encode(joined, add_special_tokens=False)
        starts, ends = np.array(encoded.offsets).reshape(-1, 2).T
        ranges = {}
        for kind in KINDS:
            spans = [span for span in article.spans if span.kind == kind]
            edges = [[(s.head, s.head), (s.first, s.stop - 1)] for s in spans]
            at = np.searchsorted(tokens, edges).reshape(-1, 2, 2).clip(max=len(tokens) - 1)
            # A word that the tokenizer dropped gets the next subword.
            first = np.searchsorted(ends, np.array(characters)[at[..., 0], 0], side="right")
            stop = np.searchsorted(starts, np.array(characters)[at[..., 1], 1])
            ranges[kind] = np.stack([first, np.maximum(stop, first + 1)], 2)
        return Text([*encoded.ids, self._separator], ranges)

    def lower(self, story: Story, order: Sequence[int]) -> Lower:
        """Runs the frozen layers on the documents in `order`. Mentions keep the story's order."""
        texts = [self.text(story[number]) for number in order]
        sizes = np.array([len(text.ids) for text in texts])
        runs = ([id_ for n in run for id_ in texts[n].ids] for run in pack(sizes, self.room))
        pieces = [
            [self._opening, *ids[start : start + self.room]]
            for ids in runs
            for start in range(0, len(ids), self.room)
        ]
        device, starts = hardware.device_of(self.members), np.cumsum(sizes) - sizes
        windows = [torch.from_numpy(s).float().to(device) for s in self.frozen.states(pieces)]
        lower = Lower([window.transpose(0, 1) for window in windows], {}, {})
        for kind in (kind for kind in KINDS if mentions_of(story, kind)):
            ranges = [texts[n].ranges[kind] + starts[n] for n in np.argsort(order)]
            document = np.repeat(np.arange(len(story)), [*map(len, ranges)])
            sentence = [a.parsed.sentence[span.head] for a, span in mentions_of(story, kind)]
            places = torch.from_numpy(np.stack([document, sentence], 1)).to(device)
            lower.ranges[kind] = np.concatenate(ranges)
            lower.together[kind] = (places[:, None] == places).float().cumprod(2)
        return lower

    @torch.no_grad()
    def read(self, story: Story, members: slice, readings: int) -> dict[str, np.ndarray]:
        """Mean logits by kind, [n_mentions, n_mentions], over `readings` orders of the documents,
        which the members take in turn."""
        rng, chosen = np.random.default_rng(0), self.members[members]
        orders = [self.lower(story, [*rng.permutation(len(story))]) for _ in range(readings)]
        turns = zip(range(max(readings, len(chosen))), cycle(chosen), cycle(orders))
        found = [member(lower) for _, member, lower in turns]
        return {k: hardware.to_numpy(torch.stack([f[k] for f in found]).mean(0)) for k in found[0]}
