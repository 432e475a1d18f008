"""Turns sentences into vectors, with a small frozen sentence encoder."""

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
_BATCH = 16  # sentences; their states fit the processor's cache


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
        self.tokenizer.no_padding()
        self.device = hardware.device()
        self.network.to(self.device, hardware.precision(self.device))
        if hardware.prefers_int8(self.device):
            quantize(self.network, lambda: self.encode([SAMPLE]))

    def encode(self, sentences: Sequence[str]) -> list[bytes]:
        """Each sentence's vector, of length 1, as 16-bit floats."""
        batches = (sentences[start : start + _BATCH] for start in range(0, len(sentences), _BATCH))
        vectors = (self._vectors(batch).numpy().astype("<f2") for batch in batches)
        return [bytes(vector) for batch in vectors for vector in batch]

    @torch.inference_mode()
    def _vectors(self, sentences: Sequence[str]) -> Tensor:
        """[n_sentences, dim]"""
        subwords = (self.tokenizer.encode(sentence).ids for sentence in sentences)
        states = self.network.unpadded([torch.tensor(ids, device=self.device) for ids in subwords])
        sums = torch.stack([sentence.float().sum(0) for sentence in states])
        return torch.nn.functional.normalize(sums.cpu())


@cache
def shared_encoder() -> SentenceEncoder:
    return SentenceEncoder()
