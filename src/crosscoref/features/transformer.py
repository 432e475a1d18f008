"""Context vectors from a BERT-like Hugging Face encoder."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache

from crosscoref import hardware
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.features.quantized import quantize
from crosscoref.features.windows import Encoding, Window, layer_numbers

T = TypeVar("T")
_BATCH_SUBWORDS = 2048
_PAD_TO = 8
_CONFIG = "config.json"
_SAMPLE = (  # shows which dimensions of an encoder are large
    "Two people were killed on Monday, when a storm hit the coast near Lisbon, officials said. "
    "'We don't know why it happened,' the mayor, 54, told reporters. The company, which bought "
    "its rival for $1.2 billion in 2009, denies the charges and will appeal."
)


def pretrained(
    load: Callable[..., T],
    name: str,
    revision: str | None = None,
    needs: str = _CONFIG,
    **options: Any,
) -> T:
    """Load from the local cache if it has the file `needs`, so that no network is needed twice."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # By folder: given a name, the hub's client may go online even for local files only.
    if folder := _cached(name, revision, needs):
        with suppress(OSError, ValueError):
            return load(str(folder), **options)
    transformers.logging.enable_progress_bar()
    try:
        return load(name, revision=revision, **options)
    except (OSError, ValueError) as error:
        raise CrosscorefError(f"could not load the encoder {name}: {first_line(error)}") from None


def load_tokenizer(name: str, revision: str | None = None) -> Any:
    def load(name: str, **options: Any) -> Any:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise OSError("its vocabulary is missing")  # as when only the config is cached
        return tokenizer

    return pretrained(load, name, revision=revision)


def cached_revision(name: str, revision: str | None = None) -> str | None:
    """The commit of a model that has been loaded by name."""
    folder = _cached(name, revision)
    return folder.name if folder else revision


def _cached(name: str, revision: str | None, file: str = _CONFIG) -> Path | None:
    path = None
    with suppress(ValueError):  # not a name that the hub could have
        path = (
            None if Path(name).is_dir() else try_to_load_from_cache(name, file, revision=revision)
        )
    return Path(path).parent if isinstance(path, str) else None


class TransformerEncoder:
    def __init__(self, name: str, layers: list[float], revision: str | None = None) -> None:
        config = pretrained(transformers.AutoConfig.from_pretrained, name, revision=revision)
        self._tokenizer = load_tokenizer(name, revision)
        self._layers = layer_numbers(layers, config.num_hidden_layers)
        self._device = hardware.device()
        model = pretrained(
            transformers.AutoModel.from_pretrained,
            name,
            revision=revision,
            dtype=hardware.precision(self._device),
        )
        stack = getattr(getattr(model, "encoder", None), "layer", None)
        if isinstance(stack, torch.nn.ModuleList):
            del stack[max(*self._layers, 1) :]  # nothing reads the layers above
        self._model = model.to(self._device).eval()
        # RoBERTa reserves two positions.
        positions = getattr(config, "max_position_embeddings", 514) - 2
        self._limit = min(self._tokenizer.model_max_length, positions, 512) // _PAD_TO * _PAD_TO
        self.precision = str(model.dtype).removeprefix("torch.")
        if isinstance(stack, torch.nn.ModuleList) and hardware.prefers_int8(self._device):
            self.precision = "int8"
            sample = self._tokenizer([_SAMPLE], truncation=True, max_length=self._limit)
            quantize(stack, lambda: self._run(sample["input_ids"]))
        self.dim, self.n_layers = int(config.hidden_size), len(layers)
        self.about: dict[str, Any] = {
            "name": name,
            "layers": layers,
            "revision": cached_revision(name, revision),
        }

    def encode(self, windows: list[Window]) -> list[Encoding]:
        if not windows:
            return []
        joined = [parsed.join(tokens) for parsed, tokens in windows]
        # A window longer than the encoder's overflows into further pieces.
        pieces = self._tokenizer(
            [text for text, _ in joined],
            truncation=True,
            max_length=self._limit,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        states = self._run(pieces["input_ids"])
        pieces_of = defaultdict(list)
        for piece, window in enumerate(pieces["overflow_to_sample_mapping"]):
            pieces_of[window].append(piece)
        return [
            _align(
                np.array(tokens),
                np.array(joined[index][1]),
                np.concatenate([pieces["offset_mapping"][p] for p in pieces_of[index]]),
                np.concatenate([states[p] for p in pieces_of[index]]),
            )
            for index, (_, tokens) in enumerate(windows)
        ]

    @torch.inference_mode()
    def _run(self, pieces: list[list[int]]) -> dict[int, np.ndarray]:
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
                ids = torch.full((len(batch), width), self._tokenizer.pad_token_id or 0)
                mask = torch.zeros_like(ids)
                for row, index in enumerate(batch):
                    ids[row, : len(pieces[index])] = torch.tensor(pieces[index])
                    mask[row, : len(pieces[index])] = 1
                hidden = self._model(
                    input_ids=ids.to(self._device),
                    attention_mask=mask.to(self._device),
                    output_hidden_states=True,
                ).hidden_states
                stacked = torch.stack([hidden[n] for n in self._layers], 2).half().cpu().numpy()
                states |= {i: stacked[row, : len(pieces[i])] for row, i in enumerate(batch)}
        return states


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
