"""Resolves a block of passages, and joins the blocks of a story."""

from collections.abc import Sequence
from math import isnan

from crosscoref.documents.types import ENTITY, KINDS
from crosscoref.reading.found import Found, Resolved
from crosscoref.reading.passages import Passage
from crosscoref.reading.syntax.spans import NO_FILLER
from crosscoref.resolve.model import Model


def resolve_block(
    model: Model, passages: list[Passage], thresholds: Sequence[float], alone: bool
) -> list[Resolved]:
    """Mostly one result. `alone` says that the block is its whole story."""
    return model.system.resolve(passages, thresholds, alone)


def _known(value: float) -> float | None:
    return None if isnan(value) else float(value)


def join_blocks(model: Model, blocks: list[Resolved], threshold: float) -> list[Found]:
    """The mentions of a story's blocks, with cluster numbers that hold across them."""
    if len(blocks) == 1:
        return blocks[0].mentions
    merged: dict[tuple[int, str, int], tuple[int, float | None]] = {}
    for kind in KINDS:
        if present := {n: b.summaries[kind] for n, b in enumerate(blocks) if kind in b.summaries}:
            own = ((n, kind, c) for n, t in present.items() for c in range(t["cluster"].max() + 1))
            labels, strength = model.system.join(kind, list(present.values()), threshold)
            joined = zip(labels.tolist(), map(_known, strength), strict=True)
            merged |= zip(own, joined, strict=True)
    numbers: dict[object, int] = {}

    def number(block: int, kind: str, own: int) -> int:
        key = block, kind, own
        return numbers.setdefault((kind, merged[key][0]) if key in merged else key, len(numbers))

    return [
        m._replace(
            cluster=number(n, m.kind, m.cluster),
            roles=[number(n, ENTITY, filler) if filler >= 0 else NO_FILLER for filler in m.roles],
            more=[(role, number(n, ENTITY, filler)) for role, filler in m.more],
            link=m.link or merged.get((n, m.kind, m.cluster), (0, None))[1],
        )
        for n, block in enumerate(blocks)
        for m in block.mentions
    ]
