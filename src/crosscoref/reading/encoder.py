"""Runs the fine-tuned encoder over a parsed text, and gives each token its vectors."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.reading.encoders import hub
from crosscoref.reading.encoders.bert import Bert, is_plain
from crosscoref.reading.encoders.quantized import SAMPLE, quantize
from crosscoref.reading.syntax.parsed import Parsed

N_LAYERS = 3  # of a token's vectors: its word's own, the last frozen layer's, and the top layer's
_WINDOW, _LONGEST_WINDOW = 384, 500  # subwords: the aim, and the limit
_LONGEST_WORD = 10  # subwords


class Subwords(NamedTuple):
    ids: np.ndarray  # [n_subwords], window after window
    token: np.ndarray  # [n_subwords]; a marker has the number after the last token's
    windows: list[int]  # their sizes


class Encoder(nn.Module):
    """The lowest `depth` layers of a BERT or RoBERTa. The top `tuned` of them are fine-tuned."""

    def __init__(self, name: str, revision: str | None, depth: int, tuned: int) -> None:
        super().__init__()
        files = ("config.json", "tokenizer.json", "model.safetensors")
        settings, vocabulary, weights = (hub.model_file(name, revision, file) for file in files)
        if not (settings and vocabulary and weights and is_plain(config := read_json(settings))):
            raise CrosscorefError(f"{name}: the reader needs a BERT or RoBERTa in safetensors")
        self.dim: int = config["hidden_size"]
        self._longest = min(_LONGEST_WINDOW, config["max_position_embeddings"] - 4)
        self.tokenizer = Tokenizer.from_file(str(vocabulary))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self._opening, self._closing = self.tokenizer.encode("").ids
        self._ids = lru_cache(maxsize=2**16)(self._spell)
        self.frozen = Bert(config, weights, depth).requires_grad_(False)
        self.tuned = self.frozen.layers[depth - tuned :]
        del self.frozen.layers[depth - tuned :]

    def forward(self, parsed: Parsed) -> Tensor:
        """[n_tokens, N_LAYERS, dim]"""
        subwords = self.subwords(parsed)
        return self.token_vectors(subwords, self.frozen_states(subwords))

    def use_8_bits(self) -> None:
        sample = np.array(self.tokenizer.encode(SAMPLE).ids[: self._longest])
        subwords = Subwords(sample, np.zeros_like(sample), [len(sample)])
        quantize(self, lambda: self.token_vectors(subwords, self.frozen_states(subwords)))

    def subwords(self, parsed: Parsed) -> Subwords:
        """Tokenises the text into windows of about equal size, which end where a sentence does."""
        gaps = parsed.start - np.concatenate([[-1], parsed.end[:-1]])
        opens = np.diff(parsed.sentence, prepend=-1) > 0
        spaces = np.select([opens & (gaps > 1), gaps > 0], ["\n", " "], "").tolist()
        spelled = [self._ids(space, word) for space, word in zip(spaces, parsed.word, strict=True)]
        total = sum(map(len, spelled))
        aim = total / -(-total // min(_WINDOW, self._longest))
        marker, windows = len(parsed), [[(self._opening, len(parsed))]]
        for token, ids in enumerate(spelled):
            size = len(windows[-1])
            if (opens[token] and size > aim) or size + len(ids) > self._longest:
                windows.append([(self._opening, marker)])
            windows[-1] += [(id_, token) for id_ in ids]
        closed = [[*window, (self._closing, marker)] for window in windows]
        ids, tokens = np.concatenate(closed).T
        return Subwords(ids, tokens, [*map(len, closed)])

    def _spell(self, space: str, word: str) -> list[int]:
        ids = self.tokenizer.encode(space + word, add_special_tokens=False).ids
        return ids[:_LONGEST_WORD] or [self._closing]  # a tokenizer drops some symbols

    @torch.no_grad()
    def frozen_states(self, subwords: Subwords) -> Tensor:
        """The output of the frozen layers, which training caches: [n_subwords, dim]."""
        windows = self._tensor(subwords.ids).split(subwords.windows)
        states = [self.frozen(ids[None], torch.ones_like(ids)[None])[-1][0] for ids in windows]
        return torch.cat(states)

    def token_vectors(self, subwords: Subwords, frozen_states: Tensor) -> Tensor:
        """The mean of each token's subwords: [n_tokens, N_LAYERS, dim].

        Each window is read alone, so no result depends on what else is being read.
        """
        tops = []
        for states in frozen_states.split(subwords.windows):
            states = states[None]
            for layer in self.tuned:
                states = layer(states, None)
            tops.append(states[0])
        layers = self.frozen.words(self._tensor(subwords.ids)), frozen_states, torch.cat(tops)
        token = self._tensor(subwords.token)
        counts = torch.bincount(token)[:, None].clamp(min=1)
        empty = torch.zeros(len(counts), self.dim, device=token.device)
        means = [empty.index_add(0, token, layer.float()) / counts for layer in layers]
        return torch.stack(means, 1)[:-1]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.frozen.words.weight.device)
