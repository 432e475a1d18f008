"""Vectors in Parquet: named ones (words, documents, mentions), and subword encodings."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from crosscoref.research.features.windows import Encoding
from crosscoref.research.tables import read_about, read_batches
from crosscoref.tables import write_batches


def _column(matrix: np.ndarray) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])


def _matrix(table: pa.Table) -> np.ndarray:
    column = table["vector"].combine_chunks()
    return column.flatten().to_numpy().reshape(len(column), column.type.list_size)


def write_vectors(path: Path, vectors: Mapping[str, np.ndarray], **about: Any) -> None:
    dim = len(next(iter(vectors.values()), [0]))
    schema = pa.schema({"key": pa.string(), "vector": pa.list_(pa.float32(), dim)})
    matrix = np.array(list(vectors.values()), dtype=np.float32).reshape(-1, dim)
    batches = [pa.record_batch([list(vectors), _column(matrix)], schema)] if vectors else []
    write_batches(path, schema, batches, **about)


def read_vectors(path: Path) -> dict[str, np.ndarray]:
    return {
        key: vector
        for table in read_batches(path)
        for key, vector in zip(table["key"].to_pylist(), _matrix(table), strict=True)
    }


def write_encodings(
    path: Path, encodings: Iterable[tuple[str, Encoding]], shape: tuple[int, int], **about: Any
) -> None:
    """One row a subword and one row group a document. `shape` is (n_layers, dim)."""
    size = shape[0] * shape[1]
    schema = pa.schema(
        {"document": pa.string(), "token": pa.int32(), "vector": pa.list_(pa.float16(), size)}
    )
    batches = (
        pa.record_batch(
            [
                [id_] * len(encoding.token),
                encoding.token,
                _column(encoding.vectors.reshape(-1, size)),
            ],
            schema,
        )
        for id_, encoding in encodings
        if len(encoding.token)
    )
    write_batches(path, schema, batches, shape=shape, **about)


def read_encodings(path: Path, documents: Container[str]) -> dict[str, Encoding]:
    shape = read_about(path)["shape"]
    return {
        id_: Encoding(table["token"].to_numpy(), _matrix(table).reshape(-1, *shape))
        for table in read_batches(path)
        if (id_ := table["document"][0].as_py()) in documents
    }
