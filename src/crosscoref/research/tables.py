"""Reads the pipeline's Parquet files, and writes those that fit in memory."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from crosscoref.errors import CrosscorefError
from crosscoref.tables import FORMAT, write_batches


def write_rows(path: Path, schema: pa.Schema, rows: Iterable[dict[str, Any]], **about: Any) -> None:
    write_batches(path, schema, [pa.RecordBatch.from_pylist(list(rows), schema)], **about)


def read_about(path: Path) -> dict[str, Any]:
    about = json.loads(pq.read_schema(path).metadata[b"crosscoref"])
    if (version := about.pop("format")) > FORMAT:
        raise CrosscorefError(f"{path}: format {version} needs a newer crosscoref; upgrade it")
    return about


def read_batches(path: Path) -> Iterator[pa.Table]:
    read_about(path)
    with pq.ParquetFile(path) as file:
        for index in range(file.num_row_groups):
            yield file.read_row_group(index)


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [row for batch in read_batches(path) for row in batch.to_pylist()]
