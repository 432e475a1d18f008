"""Subword vectors of the annotated sentences, from the `context` or the `sentence` encoder."""

import sys
from collections.abc import Iterator
from typing import Any

from tqdm import tqdm

from crosscoref.errors import CrosscorefError
from crosscoref.features.store import write_encodings
from crosscoref.features.windows import Encoder, Encoding, encode_documents
from crosscoref.syntax.parsed import read_parsed

from common import FEATURES, SYNTAX, stage, stand_in_advice

CHUNK = 64  # documents


def load_encoder(name: str, layers: list[float]) -> Encoder:
    if name.partition(":")[0] != "elmo":
        from crosscoref.features.transformer import TransformerEncoder

        return TransformerEncoder(name, layers)
    from crosscoref.features.elmo import ElmoEncoder

    try:
        return ElmoEncoder(name, layers)
    except CrosscorefError as error:
        raise stand_in_advice(error) if name == "elmo" else error from None


def main(plan: Any) -> None:
    path = FEATURES / f"{sys.argv[1]}.parquet"
    if plan.name == "none":
        write_encodings(path, [], (1, 1))
        return
    encoder, parsed = load_encoder(plan.name, plan.layers), read_parsed(SYNTAX)

    def encodings() -> Iterator[tuple[str, Encoding]]:
        for start in range(0, len(parsed), CHUNK):
            ids = list(parsed)[start : start + CHUNK]
            found = encode_documents(encoder, [parsed[i] for i in ids], plan.window, plan.scope)
            yield from zip(ids, found, strict=True)

    progress = tqdm(encodings(), plan.name, len(parsed), unit="doc", mininterval=2, smoothing=0)
    about = {"encoder": encoder.about, "window": plan.window}
    write_encodings(path, progress, (encoder.n_layers, encoder.dim), **about)


stage(main, f"embed_{sys.argv[1]}")
