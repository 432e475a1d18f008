"""The two units of work, a block and a story, as functions that any process can run."""

import threading
from dataclasses import dataclass
from functools import lru_cache, partial

from crosscoref.documents.types import ENTITY, KINDS
from crosscoref.errors import CrosscorefError
from crosscoref.inference.model import Model
from crosscoref.resolve.blocks import Found, Passage, Resolved, resolve_block
from crosscoref.scorers.similarity.representatives import merge_blocks

_LOCK = threading.Lock()  # a worker's threads share one model, which loads on first use


@dataclass(frozen=True)
class Job:
    """What a worker needs to know, small enough to send with every task."""

    model: str
    fingerprint: str
    thresholds: tuple[float, ...]


@lru_cache(maxsize=2)
def _model(name: str, fingerprint: str) -> Model:
    model = Model(name)
    if model.fingerprint != fingerprint:
        raise CrosscorefError(f"{name}: this worker's copy of the model is not the client's")
    return model


def run_block(job: Job, passages: list[Passage], alone: bool) -> Resolved:
    with _LOCK:
        return resolve_block(_model(job.model, job.fingerprint), passages, job.thresholds, alone)


def run_story(job: Job, blocks: list[Resolved]) -> list[Found]:
    with _LOCK:
        return join_blocks(_model(job.model, job.fingerprint), blocks, job.thresholds[-1])


def join_blocks(model: Model, blocks: list[Resolved], threshold: float) -> list[Found]:
    """The mentions of a story's blocks, with cluster numbers that hold across them."""
    if len(blocks) == 1:
        return blocks[0].mentions
    merged: dict[tuple[int, str], list[int]] = {}
    for kind in KINDS:
        present = {
            n: b.representatives[kind] for n, b in enumerate(blocks) if kind in b.representatives
        }
        if present:
            scores = partial(model.scorer.scores_alone, kind)
            found = merge_blocks(list(present.values()), scores, threshold)
            merged |= {(n, kind): labels.tolist() for n, labels in zip(present, found, strict=True)}
    numbers: dict[object, int] = {}

    def number(block: int, kind: str, cluster: int) -> int:
        key = merged[block, kind][cluster] if (block, kind) in merged else (block, cluster)
        return numbers.setdefault((kind, key), len(numbers))

    return [
        m._replace(
            cluster=number(n, m.kind, m.cluster),
            roles=[number(n, ENTITY, filler) if filler >= 0 else -1 for filler in m.roles],
        )
        for n, block in enumerate(blocks)
        for m in block.mentions
    ]
