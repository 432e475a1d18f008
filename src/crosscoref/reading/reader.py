"""Loads the trained reader: an encoder with its adapters merged in, and the network above it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

from crosscoref import hardware
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.network import Network
from crosscoref.weights import State, load_weights, save_weights


@dataclass(frozen=True)
class ReaderConfig:
    encoder: str
    revision: str | None
    depth: int  # layers that are used
    tuned: int  # of those, the top ones that have adapters
    convention: list[float]  # how far each training corpus's idea of coreference holds in use
    # Added to logits, by a pair's place in KINSHIPS, so that 0.5 is the threshold that suits dev.
    antecedent_biases: list[float]  # within a document
    chain_biases: list[float]  # across documents
    growth: float  # how much more readily a large cluster takes a chain
    # By kind, the slope and intercept that turn a link's logit into its chance of being right.
    calibration: dict[str, list[float]] = field(default_factory=dict)


class Reader:
    def __init__(self, config: ReaderConfig, state: State) -> None:
        self.config, device = config, hardware.device()
        self.encoder = Encoder(config.encoder, config.revision, config.depth, config.tuned)
        for name, layer in self.encoder.tuned.named_modules():
            if isinstance(layer, nn.Linear):
                stem = f"adapters.{name.replace('.', '/')}"
                layer.weight += state[f"{stem}.up"].float() @ state[f"{stem}.down"].float()
        self.encoder.to(device, hardware.precision(device))
        if hardware.prefers_int8(device):
            self.encoder.use_8_bits()
        self.network = Network(self.encoder.dim, len(config.convention))
        nn.ModuleDict({"network": self.network}).load_state_dict(
            {name: weight for name, weight in state.items() if name.startswith("network.")}
        )
        self.network.to(device).eval()
        self.convention: Tensor = torch.tensor(config.convention, device=device)

    def calibrated(self, kind: str, links: np.ndarray) -> np.ndarray:
        slope, intercept = self.config.calibration.get(kind, (1, 0))
        return expit(slope * logit(links.clip(0.005, 0.995)) + intercept)

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        config, state = load_weights(folder / "reader")
        return cls(ReaderConfig(**config), state)


def save_reader(folder: Path, config: ReaderConfig, state: State) -> None:
    save_weights(folder / "reader", asdict(config), state, half=True)
