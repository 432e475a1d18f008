"""Writes Parquet files that have an explicit schema and a format version."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from crosscoref.files import atomic

FORMAT = 1


def write_batches(path: Path, schema: pa.Schema, batches: Iterable[Any], **about: Any) -> None:
    """Write record batches as they come, with `about` in the file's metadata."""
    schema = schema.with_metadata({"crosscoref": json.dumps({"format": FORMAT, **about})})
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema, use_dictionary=False) as writer:
        for batch in batches:
            writer.write_batch(batch)
