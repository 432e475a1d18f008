"""Turns sentences into vectors, with a small frozen sentence encoder."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import torch
from tokenizers import Tokenizer
from torch import Tensor

from crosscoref import hardware
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_json
from crosscoref.reading.encoders import hub
from crosscoref.reading.encoders.bert import Bert
from crosscoref.reading.encoders.quantized import SAMPLE, quantize

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_LONGEST = 64  # subwords; a sentence has told its news by then
_PAD_TO, _BATCH = 8, 2048  # subwords


class SentenceEncoder:
    def __init__(self) -> None:
        files = "config.json", "tokenizer.json", "model.safetensors"
        settings, vocabulary, weights = (hub.model_file(NAME, REVISION, file) for file in files)
        if not (settings and vocabulary and weights):
            raise CrosscorefError(f"could not load the encoder {NAME}: its download is incomplete")
        try:
            config = read_json(settings)
            self.tokenizer = Tokenizer.from_file(str(vocabulary))
            self.network = Bert(config, weights, config["num_hidden_layers"])
        except Exception as error:  # tokenizers raises a bare one
            raise hub.unloadable(NAME, error) from None
        self.tokenizer.enable_truncation(_LONGEST)
        # Padding depends on a sentence's own length alone, so no batch changes its rounding errors.
        self.tokenizer.enable_padding(pad_to_multiple_of=_PAD_TO)
        self.device = hardware.device()
        self.network.to(self.device, hardware.precision(self.device))
        if hardware.prefers_int8(self.device):
            quantize(self.network, lambda: self.encode([SAMPLE]))

    def encode(self, sentences: Sequence[str]) -> list[bytes]:
        """Each sentence's vector, of length 1, as 16-bit floats."""
        by_width = defaultdict(list)
        for number, sentence in enumerate(sentences):
            subwords = self.tokenizer.encode(sentence)
            by_width[len(subwords)].append((number, subwords.ids, subwords.attention_mask))
        vectors: dict[int, bytes] = {}
        for width, rows in by_width.items():
            size = _BATCH // width
            for start in range(0, len(rows), size):
                numbers, ids, mask = zip(*rows[start : start + size], strict=True)
                batch = self._vectors(torch.tensor(ids), torch.tensor(mask)).numpy().astype("<f2")
                vectors.update(zip(numbers, map(bytes, batch), strict=True))
        return [vectors[number] for number in range(len(sentences))]

    @torch.inference_mode()
    def _vectors(self, ids: Tensor, mask: Tensor) -> Tensor:
        """From [n_sentences, width] to [n_sentences, dim]."""
        states = self.network(ids.to(self.device), mask.to(self.device))[-1].float().cpu()
        return torch.nn.functional.normalize((states * mask[..., None]).sum(1))


@cache
def shared_encoder() -> SentenceEncoder:
    return SentenceEncoder()
