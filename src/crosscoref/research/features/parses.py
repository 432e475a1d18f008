"""Stores parsed documents and their mentions as Parquet, between the pipeline's stages."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from crosscoref.documents.types import ROLES
from crosscoref.lexicon.lists import Lexicon, packaged
from crosscoref.reading.syntax.parsed import NUMBER_COLUMNS, STRING_COLUMNS, Parsed
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.tables import read_rows, write_rows

_PARSED = pa.schema(
    {
        "id": pa.string(),
        **dict.fromkeys(NUMBER_COLUMNS, pa.list_(pa.int32())),
        **dict.fromkeys(STRING_COLUMNS, pa.list_(pa.string())),
        "annotated": pa.list_(pa.bool_()),
    }
)
_SPANS = pa.schema(
    {
        **dict.fromkeys(
            ("document", "kind", "lemma", "type", "name", "date", "status"), pa.string()
        ),
        **dict.fromkeys(("start", "end", "first", "stop", "head", "chain"), pa.int32()),
        **dict.fromkeys(("score", "link"), pa.float64()),
        "roles": pa.list_(pa.int32(), len(ROLES)),
        "more": pa.list_(pa.struct({"role": pa.string(), "filler": pa.int32()})),
    }
)


def write_parsed(path: Path, documents: dict[str, Parsed]) -> None:
    columns = _PARSED.names[1:]
    rows = ({"id": id_, **{c: getattr(p, c) for c in columns}} for id_, p in documents.items())
    write_rows(path, _PARSED, rows)


def read_parsed(path: Path, lexicon: Lexicon | None = None) -> dict[str, Parsed]:
    documents = {}
    for row in read_rows(path):
        id_ = row.pop("id")
        row |= {name: np.array(row[name], dtype=np.int64) for name in NUMBER_COLUMNS}
        row["annotated"] = np.array(row["annotated"], dtype=bool)
        documents[id_] = Parsed(**row, lexicon=lexicon or packaged())
    return documents


def write_spans(path: Path, spans: dict[str, list[Span]]) -> None:
    rows = ({"document": id_, **vars(span)} for id_, found in spans.items() for span in found)
    write_rows(path, _SPANS, rows)


def read_spans(path: Path) -> dict[str, list[Span]]:
    spans = defaultdict(list)
    for row in read_rows(path):
        document, row["roles"] = row.pop("document"), tuple(row["roles"])
        row["more"] = tuple(
            (argument["role"], argument["filler"]) for argument in row.get("more", ())
        )
        spans[document].append(Span(**row))
    return spans
