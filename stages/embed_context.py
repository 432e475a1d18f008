"""Subword vectors of the annotated sentences, from the `context` encoder."""

from collections.abc import Iterator

from tqdm import tqdm

from crosscoref.errors import CrosscorefError
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.parses import read_parsed
from crosscoref.research.features.store import write_encodings
from crosscoref.research.features.windows import Encoder, Encoding, encode_documents
from crosscoref.research.sections import split_revision

from common import FEATURES, SYNTAX, stand_in_advice

CHUNK = 64  # documents


def load_encoder(name: str, plan: Plan) -> Encoder:
    encoder = _load(name, plan.features.layers)
    if encoder.precision != plan.precision:
        raise CrosscorefError(
            f"precision={plan.precision}: {name} would run in {encoder.precision} on this device"
        )
    return encoder


def _load(name: str, layers: list[float]) -> Encoder:
    if name.partition(":")[0] != "elmo":
        from crosscoref.research.features.transformer import TransformerEncoder

        name, revision = split_revision(name)
        return TransformerEncoder(name, layers, revision)
    from crosscoref.research.features.elmo import ElmoEncoder

    try:
        return ElmoEncoder(name, layers)
    except CrosscorefError as error:
        raise stand_in_advice(error) if name == "elmo" else error from None


def embed(role: str, name: str, plan: Plan) -> None:
    path, features = FEATURES / f"{role}.parquet", plan.features
    if name == "none":
        write_encodings(path, [], (1, 1))
        return
    encoder, parsed = load_encoder(name, plan), read_parsed(SYNTAX)
    window = features.window if role == "context" else 0

    def encodings() -> Iterator[tuple[str, Encoding]]:
        for start in range(0, len(parsed), CHUNK):
            ids = list(parsed)[start : start + CHUNK]
            found = encode_documents(encoder, [parsed[i] for i in ids], window, features.scope)
            yield from zip(ids, found, strict=True)

    progress = tqdm(
        encodings(), encoder.about["name"], len(parsed), unit="doc", mininterval=2, smoothing=0
    )
    about = {"encoder": encoder.about, "window": window, "precision": encoder.precision}
    write_encodings(path, progress, (encoder.n_layers, encoder.dim), **about)


def main(plan: Plan) -> None:
    embed("context", plan.features.context, plan)
