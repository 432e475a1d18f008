"""Holds mentions or chains as columns, one row each, and packs such tables for storage."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from safetensors.numpy import load, save
from scipy import sparse

# "vector/...": [n, n_layers, dim]; "bag/...": sparse [n, BUCKETS]; "pairs/...": [n, n];
# any other: [n].
Table = dict[str, Any]
BUCKETS = 2**18
_SPARSE_PARTS = ("data", "indices", "indptr")


@lru_cache(maxsize=2**18)
def digest(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def bags(rows: Iterable[Iterable[str]]) -> sparse.csr_matrix:
    """Which terms each row has: [n_rows, BUCKETS]."""
    sets = [sorted({digest(term) % BUCKETS for term in row}) for row in rows]
    indices = np.array([bucket for row in sets for bucket in row], dtype=np.int32)
    bounds = np.cumsum([0, *map(len, sets)])
    return sparse.csr_matrix((np.ones(len(indices), "f4"), indices, bounds), (len(sets), BUCKETS))


def weighted(bag: sparse.csr_matrix, idf: np.ndarray) -> sparse.csr_matrix:
    """Weighs each term by `idf`, [BUCKETS], and scales each row to length 1."""
    bag = bag.copy()
    bag.eliminate_zeros()
    weights, row = idf[bag.indices], np.repeat(np.arange(bag.shape[0]), np.diff(bag.indptr))
    bag.data = (weights / np.sqrt(np.bincount(row, weights**2))[row]).astype(np.float32)
    return bag


def concatenate(tables: list[Table]) -> Table:
    def join(parts: list[Any]) -> Any:
        return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)

    if len(tables) == 1:
        return dict(tables[0])
    return {name: join([table[name] for table in tables]) for name in tables[0]}


def take(table: Table, rows: np.ndarray) -> Table:
    return {name: column[rows] for name, column in table.items()}


def pack(table: Table) -> bytes:
    """Serialises a table as safetensors, with strings as integers and keys numbered for order."""
    arrays: dict[str, Any] = {}
    for name, column in table.items():
        if sparse.issparse(column):
            arrays |= {f"{name}:{part}": getattr(column, part) for part in _SPARSE_PARTS}
        elif column.dtype.kind == "U":
            arrays[f"{name}:letters"] = np.ascontiguousarray(column)[:, None].view(np.uint32)
        else:
            arrays[f"{name}:"] = np.ascontiguousarray(column)
    return save({f"{number:04}{key}": array for number, (key, array) in enumerate(arrays.items())})


def unpack(data: bytes) -> Table:
    arrays = {key[4:]: array for key, array in sorted(load(data).items())}
    table = {}
    for key, array in arrays.items():
        name, _, part = key.rpartition(":")
        if part == "indptr":
            parts = tuple(arrays[f"{name}:{part}"] for part in _SPARSE_PARTS)
            table[name] = sparse.csr_matrix(parts, shape=(len(array) - 1, BUCKETS))
        elif part == "letters":
            table[name] = array.view(f"U{array.shape[1]}")[:, 0]
        elif not part:
            table[name] = array
    return table
