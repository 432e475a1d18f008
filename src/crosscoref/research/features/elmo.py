"""ELMo (Peters et al. 2018), read from its published `options.json` and `weights.hdf5`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d
from torch.nn.utils.rnn import pad_sequence

from crosscoref import hardware
from crosscoref.download import download
from crosscoref.environment import ELMO, cache, mirrored
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import read_json
from crosscoref.research.features.windows import Encoding, Window, layer_numbers

_NAME = "2x4096_512_2048cnn_2xhighway_5.5B"
URL = f"https://s3-us-west-2.amazonaws.com/allennlp/models/elmo/{_NAME}/elmo_{_NAME}_"
_BEGIN_SENTENCE, _END_SENTENCE, _BEGIN_WORD, _END_WORD, _PADDING = range(256, 261)
_BATCH = 64

# By (direction, layer): the cell [batch, dim] and the output [batch, projection_dim].
LstmState = dict[tuple[int, int], tuple[Tensor, Tensor]]


class Elmo(nn.Module):
    def __init__(self, options: dict[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        self.cnn, self.lstm = options["char_cnn"], options["lstm"]
        self.weights = nn.ParameterDict(
            {name: nn.Parameter(torch.tensor(w).float(), False) for name, w in weights.items()}
        )

    @classmethod
    def from_files(cls, options: Path, weights: Path) -> "Elmo":
        try:
            with h5py.File(weights) as file:
                names: list[str] = []
                file.visit(names.append)
                arrays = {n: file[n][()] for n in names if isinstance(file[n], h5py.Dataset)}
        except OSError as error:
            raise CrosscorefError(f"{weights}: not ELMo's weights: {first_line(error)}") from None
        return cls(read_json(options), arrays)

    def forward(self, sentences: list[list[str]], state: LstmState | None = None) -> list[Tensor]:
        """Each sentence's layers, [n_tokens, n_layers + 1, 2 * projection_dim].

        Sentences start from zeros unless `state` is given, which is then read and updated.
        """
        state = {} if state is None else state
        spelled = [
            [(_BEGIN_SENTENCE,), *(tuple(w.encode("utf-8", "ignore")) for w in s), (_END_SENTENCE,)]
            for s in sentences
        ]
        vocabulary = {w: i for i, w in enumerate(dict.fromkeys(w for s in spelled for w in s))}
        table = self._token_layer(list(vocabulary))
        tokens = [table[[vocabulary[word] for word in sentence]] for sentence in spelled]
        forward = self._stack(0, tokens, state)
        backward = self._stack(1, [sentence.flip(0) for sentence in tokens], state)
        return [torch.cat([f, b.flip(0)], -1)[1:-1] for f, b in zip(forward, backward, strict=True)]

    def _token_layer(self, words: list[tuple[int, ...]]) -> Tensor:
        """[n_words, projection_dim]"""
        w, width = self.weights, self.cnn["max_characters_per_token"]
        ids = [
            [_BEGIN_WORD, *s[: width - 2], _END_WORD, *[_PADDING] * width][:width] for s in words
        ]
        characters = w["char_embed"][torch.tensor(ids, device=hardware.device_of(self))]
        activation = torch.relu if self.cnn["activation"] == "relu" else torch.tanh
        pooled = [
            conv1d(
                characters.mT, w[f"CNN/W_cnn_{i}"][0].permute(2, 1, 0), w[f"CNN/b_cnn_{i}"]
            ).amax(2)
            for i in range(len(self.cnn["filters"]))
        ]
        x = activation(torch.cat(pooled, 1))  # [n_words, n_filters]
        for name in (f"CNN_high_{i}" for i in range(self.cnn["n_highway"])):
            gate = torch.sigmoid(x @ w[f"{name}/W_carry"] + w[f"{name}/b_carry"])
            changed = torch.relu(x @ w[f"{name}/W_transform"] + w[f"{name}/b_transform"])
            x = gate * changed + (1 - gate) * x
        return x @ w["CNN_proj/W_proj"] + w["CNN_proj/b_proj"]

    def _stack(self, direction: int, sentences: list[Tensor], state: LstmState) -> list[Tensor]:
        """One direction's layers for each sentence, [n_tokens, n_layers + 1, projection_dim]."""
        layers = [pad_sequence(sentences)]  # [n_steps, batch, projection_dim]
        lengths = torch.tensor([len(s) for s in sentences], device=layers[0].device)
        for layer in range(self.lstm["n_layers"]):
            output = self._recur((direction, layer), layers[-1], lengths, state)
            skip = layer > 0 and self.lstm["use_skip_connections"]
            layers.append(output + layers[-1] if skip else output)
        stacked = torch.stack(layers, 2)
        return [stacked[: len(sentence), index] for index, sentence in enumerate(sentences)]

    def _recur(self, key: tuple[int, int], x: Tensor, lengths: Tensor, state: LstmState) -> Tensor:
        name = f"RNN_{key[0]}/RNN/MultiRNNCell/Cell{key[1]}/LSTMCell"
        weight, bias, projection = (self.weights[f"{name}/{n}"] for n in ("W_0", "B", "W_P_0"))
        _, batch, size = x.shape
        zeros = x.new_zeros(batch, len(projection)), x.new_zeros(batch, size)
        cell, output = state.get(key, zeros)
        cell_clip, output_clip = self.lstm["cell_clip"], self.lstm["proj_clip"]
        outputs = []
        for step, driven in enumerate(x @ weight[:size] + bias):
            enter, candidate, forget, leave = (driven + output @ weight[size:]).chunk(4, 1)
            new_cell = (forget + 1).sigmoid() * cell + enter.sigmoid() * candidate.tanh()
            new_cell = new_cell.clamp(-cell_clip, cell_clip)
            new_output = (leave.sigmoid() * new_cell.tanh()) @ projection
            running = (step < lengths)[:, None]
            cell = torch.where(running, new_cell, cell)
            output = torch.where(running, new_output.clamp(-output_clip, output_clip), output)
            outputs.append(output)
        state[key] = cell, output
        return torch.stack(outputs)


def find_elmo(name: str, url: str = URL) -> tuple[Path, Path]:
    """The options and weights of "elmo", the published 5.5B model, or of "elmo:FOLDER"."""
    given = name.partition(":")[2]
    folder = Path(given) if given else mirrored(ELMO) or cache() / ELMO
    paths = []
    for ending in ("options.json", "weights.hdf5"):
        # A hidden file is a download that has not finished.
        found = sorted(path for path in folder.glob(f"*{ending}") if path.name[0] != ".")
        if not found and given:
            raise CrosscorefError(f"{folder}: no file there ends in {ending}")
        paths.append(found[0] if found else download(url + ending, folder / ending))
    return paths[0], paths[1]


class ElmoEncoder:
    precision = "float32"

    def __init__(self, name: str, layers: list[float]) -> None:
        self._model = Elmo.from_files(*find_elmo(name)).to(hardware.device())
        self._layers = layer_numbers(layers, self._model.lstm["n_layers"])
        self.dim, self.n_layers = 2 * int(self._model.lstm["projection_dim"]), len(layers)
        self.about: dict[str, Any] = {"name": name, "layers": layers}

    @torch.inference_mode()
    def encode(self, windows: list[Window]) -> list[Encoding]:
        order = sorted(range(len(windows)), key=lambda index: len(windows[index][1]))
        encodings = {}
        for batch in (order[i : i + _BATCH] for i in range(0, len(order), _BATCH)):
            sentences = [[windows[i][0].word[token] for token in windows[i][1]] for i in batch]
            for index, layers in zip(batch, self._model(sentences), strict=True):
                vectors = layers[:, self._layers].half().cpu().numpy()
                encodings[index] = Encoding(np.array(windows[index][1]), vectors)
        return [encodings[index] for index in range(len(windows))]
