"""Runs BERT and RoBERTa without transformers, whose import takes longer than a small job."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

State = dict[str, Tensor]


def is_plain(config: Mapping[str, Any]) -> bool:
    """Whether `Bert` computes what this model's own class would."""
    return (
        config.get("model_type") in ("bert", "roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class Bert(nn.Module):
    def __init__(self, config: Mapping[str, Any], weights: Path, depth: int) -> None:
        """Only the lowest `depth` layers are read."""
        super().__init__()
        state = {_usual(name, config["model_type"]): t for name, t in load_file(weights).items()}
        self.words, self.positions, self.types = (
            nn.Embedding.from_pretrained(state[f"embeddings.{part}_embeddings.weight"])
            for part in ("word", "position", "token_type")
        )
        self.first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        self.norm = _norm(state, "embeddings", config)
        self.layers = nn.ModuleList(
            _Layer(state, f"encoder.layer.{number}", config) for number in range(depth)
        )

    def forward(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """Both [n, width], padded at the end. Returns each layer's states, [n, width, dim]."""
        positions = self.positions.weight[self.first : self.first + ids.shape[1]]
        states = [self._embed(ids, positions)]
        for layer in self.layers:
            states.append(layer(states[-1], mask[:, None, None].bool()))
        return states

    def unpadded(self, texts: list[Tensor]) -> tuple[Tensor, ...]:
        """From each text's ids, [n_subwords], to its top layer's states, [n_subwords, dim].

        The texts pass through the layers together, so that short ones share each large product.
        """
        sizes = [*map(len, texts)]
        positions = [self.positions.weight[self.first : self.first + size] for size in sizes]
        states = self._embed(torch.cat(texts)[None], torch.cat(positions))
        for layer in self.layers:
            states = layer(states, None, sizes)
        return states[0].split(sizes)

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        return self.norm(self.words(ids) + self.types.weight[0] + positions)


class _Layer(nn.Module):
    def __init__(self, state: State, at: str, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.n_heads = config["num_attention_heads"]
        views = (f"{at}.attention.self.{view}" for view in ("query", "key", "value"))
        self.views, self.mix = (
            _linear(state, *views),
            _linear(state, f"{at}.attention.output.dense"),
        )
        self.widen = _linear(state, f"{at}.intermediate.dense")
        self.narrow = _linear(state, f"{at}.output.dense")
        self.attended = _norm(state, f"{at}.attention.output", config)
        self.done = _norm(state, f"{at}.output", config)

    def forward(self, x: Tensor, mask: Tensor | None, sizes: list[int] | None = None) -> Tensor:
        """x: [n, width, dim]. With `sizes`, a row holds several texts, which attend apart."""
        views = self.views(x)
        if sizes:
            seen = torch.cat([self._attend(text, None) for text in views.split(sizes, 1)], 1)
        else:
            seen = self._attend(views, mask)
        x = self.attended(self.mix(seen).add_(x))
        return self.done(self.narrow(functional.gelu(self.widen(x))).add_(x))

    def _attend(self, views: Tensor, mask: Tensor | None) -> Tensor:
        """From [n, width, 3 * dim] to [n, width, dim]."""
        # Each [n, n_heads, width, dim / n_heads].
        query, key, value = views.unflatten(2, (3, self.n_heads, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(query, key, value, mask)
        return seen.transpose(1, 2).flatten(2)


def _usual(name: str, model_type: str) -> str:
    """A weight's name without the model's prefix, and with today's names for a norm's parts."""
    bare = name.removeprefix(f"{model_type}.")
    return bare.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def _linear(state: State, *names: str) -> nn.Linear:
    """Stacks these stored linear layers, which share one input, into a single layer."""
    weight = torch.cat([state[f"{name}.weight"] for name in names])
    bias = torch.cat([state[f"{name}.bias"] for name in names])
    n_out, n_in = weight.shape
    layer = nn.Linear(n_in, n_out, device="meta")
    layer.load_state_dict({"weight": weight, "bias": bias}, assign=True)
    return layer


def _norm(state: State, at: str, config: Mapping[str, Any]) -> nn.LayerNorm:
    layer = nn.LayerNorm(config["hidden_size"], config.get("layer_norm_eps", 1e-12))
    layer.load_state_dict({part: state[f"{at}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return layer
