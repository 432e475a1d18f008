"""Context vectors from a BERT-like Hugging Face encoder."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.files import read_json
from crosscoref.reading.encoders import hub
from crosscoref.reading.encoders.bert import Bert, is_plain
from crosscoref.reading.encoders.quantized import SAMPLE, quantize
from crosscoref.research.features.pretrained import cached_revision, load_tokenizer, pretrained
from crosscoref.research.features.windows import Encoding, Window, layer_numbers

_BATCH_SUBWORDS = 2048
_PAD_TO = 8
_FILES = "tokenizer.json", "tokenizer_config.json", "model.safetensors"


class _Loaded(NamedTuple):
    config: dict[str, Any]
    tokenizer: Tokenizer
    longest: int  # subwords, by the tokenizer's settings
    network: "Bert | _AnyNetwork"


def _load_bert(name: str, revision: str | None, share: float, dtype: torch.dtype) -> _Loaded | None:
    """The lowest `share` of a BERT's or RoBERTa's layers, or None for any other encoder."""
    config = read_json(path) if (path := hub.model_file(name, revision, hub.CONFIG)) else {}
    if not is_plain(config):
        return None
    vocabulary, settings, weights = (hub.model_file(name, revision, file) for file in _FILES)
    if not (vocabulary and settings and weights):
        return None
    try:
        tokenizer = Tokenizer.from_file(str(vocabulary))
        network = Bert(config, weights, *layer_numbers([share], config["num_hidden_layers"]))
    except Exception as error:  # tokenizers raises a bare one
        raise hub.unloadable(name, error) from None
    options = read_json(settings)
    lower = bool(tokenizer.normalizer) and tokenizer.normalizer.normalize_str("A") == "a"
    if options.get("do_lower_case", lower) != lower or options.get("add_prefix_space"):
        return None  # transformers lets these settings overrule the vocabulary's
    return _Loaded(config, tokenizer, options.get("model_max_length") or 512, network.to(dtype))


class _AnyNetwork(nn.Module):
    def __init__(self, model: Any, share: float) -> None:
        super().__init__()
        [depth] = layer_numbers([share], model.config.num_hidden_layers)
        stack = getattr(getattr(model, "encoder", None), "layer", None)
        self.model = model
        self.layers = stack if isinstance(stack, nn.ModuleList) else nn.ModuleList()
        del self.layers[max(depth, 1) :]  # nothing reads the layers above

    def forward(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        return self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states


def _load_with_transformers(
    name: str, revision: str | None, share: float, dtype: torch.dtype
) -> _Loaded:
    from transformers import AutoModel

    tokenizer = load_tokenizer(name, revision)
    model = pretrained(AutoModel.from_pretrained, name, revision=revision, dtype=dtype)
    sizes = ("num_hidden_layers", "hidden_size", "max_position_embeddings", "pad_token_id")
    config = {key: getattr(model.config, key) for key in sizes if hasattr(model.config, key)}
    network = _AnyNetwork(model, share)
    return _Loaded(config, tokenizer.backend_tokenizer, tokenizer.model_max_length, network)


class TransformerEncoder:
    def __init__(self, name: str, layers: list[float], revision: str | None = None) -> None:
        self._device = hardware.device()
        wanted = name, revision, max(layers), (dtype := hardware.precision(self._device))
        config, self.tokenizer, longest, network = _load_bert(*wanted) or _load_with_transformers(
            *wanted
        )
        self._layers = layer_numbers(layers, config["num_hidden_layers"])
        self._network, self._pad = network.to(self._device).eval(), config.get("pad_token_id") or 0
        positions = config.get("max_position_embeddings", 514) - 2  # RoBERTa reserves two
        self.tokenizer.enable_truncation(min(longest, positions, 512) // _PAD_TO * _PAD_TO)
        self.tokenizer.no_padding()
        self.precision = str(dtype).removeprefix("torch.")
        if network.layers and hardware.prefers_int8(self._device):
            self.precision = "int8"
            quantize(network.layers, lambda: self.states([self.tokenizer.encode(SAMPLE).ids]))
        self.dim, self.n_layers = int(config["hidden_size"]), len(layers)
        self.about: dict[str, Any] = {
            "name": name,
            "layers": layers,
            "revision": cached_revision(name, revision),
        }

    def encode(self, windows: list[Window]) -> list[Encoding]:
        joined = [parsed.join(tokens) for parsed, tokens in windows]
        # A window longer than the encoder's overflows into further pieces.
        firsts = (self.tokenizer.encode(text) for text, _ in joined)
        pieces = [[first, *first.overflowing] for first in firsts]
        states = iter(self.states([piece.ids for window in pieces for piece in window]))
        return [
            _align(
                np.array(tokens),
                np.array(ranges),
                np.concatenate([piece.offsets for piece in window]),
                np.concatenate([next(states) for _ in window]),
            )
            for (_, tokens), (_, ranges), window in zip(windows, joined, pieces, strict=True)
        ]

    @torch.inference_mode()
    def states(self, pieces: list[list[int]]) -> list[np.ndarray]:
        """Each piece's states, [n_subwords, n_layers, dim].

        A piece's padding depends on its own length alone, so its rounding errors do not depend
        on the rest of its batch.
        """
        by_width = defaultdict(list)
        for index, piece in enumerate(pieces):
            by_width[-(-len(piece) // _PAD_TO) * _PAD_TO].append(index)
        states: dict[int, np.ndarray] = {}
        for width, indices in by_width.items():
            size = max(_BATCH_SUBWORDS // width, 1)
            for batch in (indices[i : i + size] for i in range(0, len(indices), size)):
                ids = torch.full((len(batch), width), self._pad)
                mask = torch.zeros_like(ids)
                for row, index in enumerate(batch):
                    ids[row, : len(pieces[index])] = torch.tensor(pieces[index])
                    mask[row, : len(pieces[index])] = 1
                hidden = self._network(ids.to(self._device), mask.to(self._device))
                stacked = torch.stack([hidden[n] for n in self._layers], 2).half().cpu().numpy()
                states |= {i: stacked[row, : len(pieces[i])] for row, i in enumerate(batch)}
        return [states[index] for index in range(len(pieces))]


def _align(
    tokens: np.ndarray, ranges: np.ndarray, offsets: np.ndarray, states: np.ndarray
) -> Encoding:
    """Give each token the subwords that overlap it, or the next one if the tokenizer dropped it."""
    real = np.flatnonzero(offsets[:, 1] > offsets[:, 0])
    real = real if len(real) else np.zeros(1, int)
    first = np.searchsorted(offsets[real, 1], ranges[:, 0], side="right").clip(max=len(real) - 1)
    stop = np.maximum(np.searchsorted(offsets[real, 0], ranges[:, 1]), first + 1)
    rows = np.concatenate([real[a:b] for a, b in zip(first, stop, strict=True)])
    return Encoding(np.repeat(tokens, stop - first), states[rows])
