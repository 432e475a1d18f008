"""Detected mentions in Parquet."""

from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from crosscoref.documents.types import Mention
from crosscoref.research.tables import read_rows, write_rows

_SCHEMA = pa.schema(
    {
        "document": pa.string(),
        "start": pa.int32(),
        "end": pa.int32(),
        "kind": pa.string(),
        "cluster": pa.string(),
        "score": pa.float64(),
        "type": pa.string(),
    }
)


def write_mentions(path: Path, mentions: dict[str, list[Mention]]) -> None:
    rows = (
        {"document": id_, **vars(mention), "type": mention.extra.get("type")}
        for id_, found in mentions.items()
        for mention in found
    )
    write_rows(path, _SCHEMA, rows)


def read_mentions(path: Path) -> dict[str, list[Mention]]:
    mentions = defaultdict(list)
    for row in read_rows(path):
        document, extra = row.pop("document"), {"type": row.pop("type")}
        mentions[document].append(Mention(**row, extra=extra))
    return mentions
