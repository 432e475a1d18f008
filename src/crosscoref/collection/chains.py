"""Stores the scorer's tables by document, so that no document is encoded twice.

A *chain* is a cluster of one block, as far as one document has it. Its rows in the scorer's table
are all that is needed to compare it with the chains of later documents.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.rows import as_found, as_marked, day_of, document_row, with_spans
from crosscoref.reading.found import Resolved
from crosscoref.reading.passages import Passage, blocks_of
from crosscoref.reading.table import Table, concatenate, digest, pack, take, unpack

_SCALE = "scale/"


def passages(db: Database, numbers: list[int], *, marked: bool = False) -> Iterator[list[Passage]]:
    """Blocks of these documents. If `marked`, their stored mentions count as given."""
    rows = (document_row(db, number) for number in numbers)
    documents = ((with_spans(db, r["number"]) if marked else as_marked(r), day_of(r)) for r in rows)
    for block in blocks_of(documents):
        yield [passage._replace(document=numbers[passage.document]) for passage in block]


def keep(db: Database, numbers: list[int], blocks: list[Resolved]) -> list[int]:
    """Stores these documents' rows. Returns the chain of each of the blocks' mentions."""
    bases = [0, *accumulate(map(_n_chains, blocks))]
    tables = defaultdict(list)
    for block, base in zip(blocks, bases, strict=False):
        for number in {m.document for m in block.mentions}:
            for kind, table in block.summaries.items():
                rows = take(table, np.flatnonzero(table["id/document"] == digest(str(number))))
                tables[number, kind].append(rows | {"cluster": rows["cluster"] + base})
    db.run(f"DELETE FROM chains WHERE document {AMONG}", numbers)
    for (number, kind), pieces in sorted(tables.items()):
        row = number, kind, _layout(pieces[0]), _shrink(concatenate(pieces))
        db.run("INSERT INTO chains VALUES (?, ?, ?, ?)", *row)
    db.run(f"UPDATE documents SET encoded = 1, unread = 0 WHERE number {AMONG}", numbers)
    return [m.cluster + base for b, base in zip(blocks, bases, strict=False) for m in b.mentions]


def recall(db: Database, numbers: list[int]) -> tuple[Resolved, list[int]]:
    """These documents as one block, with one mention for each of their parts; and those parts.

    A chain is in the part where most of its mentions are now, whatever has moved them since.
    """
    votes, example = defaultdict[tuple[int, str, int], Counter[int]](Counter), {}
    for span in db.run(f"SELECT * FROM spans WHERE document {AMONG}", numbers):
        votes[span["document"], span["kind"], span["chain"]][span["part"]] += 1
        example[span["part"]] = span
    part_of = {chain: parts.most_common(1)[0][0] for chain, parts in votes.items()}
    tables = defaultdict(list)
    stored = f"SELECT document, kind, data FROM chains WHERE document {AMONG}"
    for number, kind, data in db.run(stored, numbers):
        table = _expand(data)
        now_in = np.array([part_of.get((number, kind, c), 0) for c in table["cluster"].tolist()])
        if now_in.any():
            tables[kind].append(take(table | {"cluster": now_in}, np.flatnonzero(now_in)))
    block, parts = Resolved([], {}), list[int]()
    for kind, table in ((kind, concatenate(pieces)) for kind, pieces in tables.items()):
        present, table["cluster"] = np.unique(table["cluster"], return_inverse=True)
        block.summaries[kind] = table
        for cluster, part in enumerate(present.tolist()):
            block.mentions.append(as_found(example[part], cluster)._replace(link=None))
            parts.append(part)
    return block, parts


def unusable(db: Database, numbers: list[int], fresh: list[Resolved]) -> set[int]:
    """The documents that must be encoded again: those without tables, such as a copy whose original
    is gone, and those whose tables lack the columns of the `fresh` ones."""
    found = set(
        db.column(f"SELECT number FROM documents WHERE number {AMONG} AND NOT encoded", numbers)
    )
    other = f"SELECT document FROM chains WHERE document {AMONG} AND kind = ? AND layout != ?"
    for kind, layout in {(k, _layout(t)) for block in fresh for k, t in block.summaries.items()}:
        found.update(db.column(other, numbers, kind, layout))
    return found


def renew(db: Database, number: int, blocks: list[Resolved]) -> None:
    """Replaces the tables of a stored document, whose mentions and clusters stay as they are."""
    found = (mention for block in blocks for mention in block.mentions)
    update = "UPDATE spans SET chain = ? WHERE document = ? AND (start, end, kind) = (?, ?, ?)"
    for m, chain in zip(found, keep(db, [number], blocks), strict=True):
        db.run(update, chain, number, m.start, m.end, m.kind)


def _n_chains(block: Resolved) -> int:
    """A chain whose mentions were all too weakly linked has a row, but no mention of its number."""
    rows = (int(table["cluster"].max()) for table in block.summaries.values())
    return 1 + max([0, *rows, *(m.cluster for m in block.mentions)])


def _layout(table: Table) -> int:
    return digest(" ".join(sorted(table)))


def _shrink(table: Table) -> bytes:
    """Vectors get one byte a value, and the weights of terms eleven bits."""
    small = dict(table)
    for name, column in table.items():
        if name.startswith("vector/"):
            scale = np.abs(column).max(-1, keepdims=True).astype("f4").clip(min=1e-9) / 127
            small[name], small[_SCALE + name] = np.rint(column / scale).astype("i1"), scale
        elif name.startswith("bag/"):
            small[name] = column.copy()
            small[name].data = column.data.astype("f2").astype(column.dtype)
    return zlib.compress(pack(small))


def _expand(data: bytes) -> Table:
    table = unpack(zlib.decompress(data))
    for name in [name for name in table if name.startswith("vector/")]:
        table[name] = (table[name] * table.pop(_SCALE + name)).astype("f2")
    return table
