"""Runs the frozen layers of the article reader's encoder once, and stores what they give.

Nothing here imports the reader's network, so editing that does not encode a corpus again.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from crosscoref import hardware
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.syntax.parsed import NUMBER_COLUMNS, STRING_COLUMNS, Parsed
from crosscoref.research.features.store import read_encodings, write_encodings
from crosscoref.research.features.windows import Encoding
from crosscoref.research.tables import read_about


class Layout(NamedTuple):
    """The arguments of `Encoder`."""

    encoder: str
    revision: str | None
    depth: int
    tuned: int


def labelled_sentences(parsed: Parsed) -> Parsed:
    """Leaves out the sentences that the corpus does not label. Offsets stay as they are."""
    kept = np.flatnonzero(np.isin(parsed.sentence, parsed.sentence[parsed.annotated]))
    columns = {name: getattr(parsed, name)[kept] for name in (*NUMBER_COLUMNS, "annotated")}
    columns |= {name: [getattr(parsed, name)[token] for token in kept] for name in STRING_COLUMNS}
    # A token whose governor is left out becomes a root.
    governor = np.where(np.isin(columns["head"], kept), columns["head"], kept)
    columns["head"] = np.searchsorted(kept, governor)
    columns["sentence"] = np.unique(columns["sentence"], return_inverse=True)[1]
    return replace(parsed, **columns)


def write_states(path: Path, layout: Layout, documents: Mapping[str, Parsed]) -> None:
    """The states of each document's labelled sentences, with a row for each subword."""
    device = hardware.device()
    encoder = Encoder(*layout).to(device, hardware.precision(device))
    if hardware.prefers_int8(device):
        encoder.use_8_bits()

    def encodings() -> Iterator[tuple[str, Encoding]]:
        for id_, parsed in tqdm(documents.items(), layout.encoder, unit="doc", mininterval=2):
            if parsed.annotated.any():
                subwords = encoder.subwords(labelled_sentences(parsed))
                states = encoder.frozen_states(subwords).to("cpu", torch.float16).numpy()
                yield id_, Encoding(subwords.token, states[:, None])

    write_encodings(path, encodings(), (1, encoder.dim), layout=layout._asdict())


def read_layout(path: Path) -> Layout:
    return Layout(**read_about(path)["layout"])


def read_states(path: Path, ids: set[str]) -> dict[str, np.ndarray]:
    """By document: [n_subwords, dim], in float16."""
    return {id_: stored.vectors[:, 0] for id_, stored in read_encodings(path, ids).items()}
