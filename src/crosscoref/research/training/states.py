"""Caches what the frozen layers of the reader's encoder make of each training text."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from crosscoref import hardware
from crosscoref.files import atomic
from crosscoref.reading.encoder import Encoder
from crosscoref.research.training.lessons import Lesson


class FrozenStates:
    """Keeps the output of an encoder's frozen layers on disk, so that each text needs them once."""

    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self.encoder, self.folder = encoder, folder

    def token_vectors(self, lesson: Lesson) -> Tensor:
        subwords = self.encoder.subwords(lesson.clues.parsed)
        path = self.folder / f"{hashlib.sha256(subwords.ids.tobytes()).hexdigest()[:24]}.npy"
        if not path.exists():
            with atomic(path) as scratch:
                np.save(scratch, self.encoder.frozen_states(subwords).half().cpu().numpy())
        states = torch.from_numpy(np.load(path)).float().to(hardware.device())
        return self.encoder.token_vectors(subwords, states)
