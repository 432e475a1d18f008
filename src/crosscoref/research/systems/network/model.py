"""A scorer made of the user's network: one copy for events, and one for entities."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.errors import CrosscorefError
from crosscoref.research.features.article import Article, Story, keys_of
from crosscoref.research.features.blocks import Standardizer
from crosscoref.research.systems.joint import Task, by_average_linkage
from crosscoref.research.systems.network import modules
from crosscoref.weights import load_weights, save_weights

_PAIRS_AT_ONCE = 4096


def network_class(name: str) -> Any:
    """The class `Network` of a file in `modules/`. A model folder can name no other code."""
    names = [module.name for module in iter_modules(modules.__path__)]
    if name not in names:
        raise CrosscorefError(f"network.module: no {name!r}; choose from {', '.join(names)}")
    module = import_module(f"{modules.__name__}.{name}")
    if not hasattr(module, "Network"):
        raise CrosscorefError(f"network.module: {name}.py has no class named Network")
    return module.Network


def mention_vectors(story: Story, kind: str) -> np.ndarray:
    """Word and mean encoder vectors of each mention's head and whole span: [n_mentions, dim]."""
    return np.concatenate([rows for article in story if len(rows := _vectors(article, kind))])


def _vectors(article: Article, kind: str) -> np.ndarray:
    spans = [span for span in article.spans if span.kind == kind]
    heads = [(span.head, span.head + 1) for span in spans]
    parts = []
    for ranges in (heads, [(span.first, span.stop) for span in spans]):
        if article.words:
            parts.append(np.array([article.word_vector(range(*tokens)) for tokens in ranges]))
        parts += [encoding.mean(ranges).mean(1) for encoding in article.encodings]
    return np.hstack(parts) if spans else np.zeros(0)


def network_inputs(network: Any, story: Story, kind: str) -> Tensor:
    """[n_mentions, dim], as this network, or this class of network, wants them."""
    vectors = getattr(network, "mention_vectors", mention_vectors)(story, kind)
    return torch.as_tensor(vectors, dtype=torch.float32)


class PairModel(nn.Module):
    """The user's network for one kind of mention, with standardized inputs and a bias."""

    bias: Tensor

    def __init__(self, network: nn.Module, dim: int) -> None:
        super().__init__()
        self.standardize, self.network = Standardizer(dim), network
        self.register_buffer("bias", torch.zeros(()))  # tuned on dev

    def forward(self, vectors: Tensor, pairs: np.ndarray) -> Tensor:
        """Logits without the bias, [n_pairs]. `pairs`, [n_pairs, 2], are rows of `vectors`."""
        left, right = (self.standardize(vectors[rows]) for rows in pairs.T)
        with hardware.mixed_precision(left.device):
            logits = self.network(left, right).float()
        if logits.shape != (len(pairs),):
            raise CrosscorefError(
                f"{type(self.network).__module__}: forward must give one logit a pair, of shape "
                f"[{len(pairs)}], not {list(logits.shape)}"
            )
        return logits

    @torch.no_grad()
    def logits(self, vectors: Tensor) -> np.ndarray:
        """[n_mentions, n_mentions], filled above the diagonal, without the bias."""
        logits = np.zeros((len(vectors), len(vectors)), dtype=np.float32)
        pairs = np.stack(np.triu_indices(len(vectors), 1), 1)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            chunk = pairs[start : start + _PAIRS_AT_ONCE]
            logits[chunk[:, 0], chunk[:, 1]] = hardware.to_numpy(self(vectors, chunk))
        return logits


class NetworkScorer(nn.Module):
    def __init__(self, network: Any, dims: dict[str, int], hidden: int) -> None:
        """`network` is the user's class, and `dims` has the size of its vectors for each kind."""
        super().__init__()
        module = network.__module__.rpartition(".")[2]
        self.config = {"kind": "network", "module": module, "dims": dims, "hidden": hidden}
        self.kinds: Any = nn.ModuleDict(
            {kind: PairModel(network(dim, hidden), dim) for kind, dim in dims.items()}
        )

    def prepare(self, story: Story) -> Task:
        mentions = {kind: keys_of(story, kind) for kind in self.kinds}
        scores = {
            kind: expit(
                model.logits(network_inputs(model.network, story, kind)) + model.bias.item()
            )
            for kind, model in self.kinds.items()
            if mentions[kind]
        }
        return Task(mentions, by_average_linkage(lambda kind, clusters: scores[kind]))

    def save(self, folder: Path) -> None:
        save_weights(folder / "scorer", self.config, self.state_dict())

    @classmethod
    def load(cls, folder: Path) -> "NetworkScorer":
        config, state = load_weights(folder / "scorer")
        scorer = cls(network_class(config["module"]), config["dims"], config["hidden"])
        scorer.load_state_dict(state)
        return scorer.to(hardware.device()).eval()
