"""Stores the vectors of each `Reading`, so that no document or sentence is encoded twice."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from crosscoref.collection.database import AMONG, Database
from crosscoref.collection.hashes import hashed
from crosscoref.reading.table import Table, pack, unpack


def store_chains(db: Database, document: int, chains: Mapping[str, Table]) -> None:
    """Stores a document's chains, with vectors as 8-bit integers and weights as 16-bit floats."""
    columns = {}
    for kind, table in chains.items():
        for name, column in table.items():
            if name.startswith("vector/"):
                scale = np.abs(column).max(-1, keepdims=True).astype("f4").clip(min=1e-9) / 127
                column, columns[f"{kind} scale/{name}"] = (
                    np.rint(column / scale).astype("i1"),
                    scale,
                )
            elif name.startswith("bag/"):
                column = column.copy()
                column.data = column.data.astype("f2").astype(column.dtype)
            columns[f"{kind} {name}"] = column
    db.run("REPLACE INTO chains VALUES (?, ?)", document, zlib.compress(pack(columns)))


def load_chains(db: Database, document: int) -> dict[str, Table] | None:
    """A document's stored chains, or None if a change of model has dropped them."""
    if not (stored := db.one("SELECT tables FROM chains WHERE document = ?", document)):
        return None
    chains: dict[str, Table] = defaultdict(dict)
    for key, column in unpack(zlib.decompress(stored)).items():
        kind, name = key.split(" ", 1)
        if name.startswith("vector/"):
            column = (column * chains[kind].pop(f"scale/{name}")).astype("f2")
        chains[kind][name] = column
    return dict(chains)


def store_sentences(db: Database, story: int, vectors: Mapping[str, bytes]) -> None:
    rows = ((story, hashed([sentence]), vector) for sentence, vector in vectors.items())
    db.executemany("INSERT OR IGNORE INTO sentences VALUES (?, ?, ?)", rows)


class _Vectors(dict[str, bytes]):
    """Vectors by sentence. Stored ones are copied in on demand, so its keys are those in use."""

    def __init__(self, stored: dict[int, bytes]) -> None:
        self.stored = stored

    def __contains__(self, sentence: object) -> bool:
        return super().__contains__(sentence) or hashed([str(sentence)]) in self.stored

    def __missing__(self, sentence: str) -> bytes:
        return self.setdefault(sentence, self.stored[hashed([sentence])])


@contextmanager
def vectors_of(db: Database, story: int) -> Iterator[dict[str, bytes]]:
    """Yields a story's sentence vectors, for one ranking.

    Afterwards only the vectors that it used are stored, so those of a removed text go with it.
    """
    stored = dict(db.run("SELECT key, vector FROM sentences WHERE story = ?", story))
    yield (used := _Vectors(stored))
    unused = stored.keys() - {hashed([sentence]) for sentence in used}
    db.run(f"DELETE FROM sentences WHERE story = ? AND key {AMONG}", story, unused)
    store_sentences(db, story, used)
