"""A parsed corpus on disk: its text without labels, and each split's labels apart."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from crosscoref.documents.types import Mention
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.tables import read_rows, write_rows

_RANGES = ("tokens", "sentences", "annotated")
_MENTION = pa.struct(
    {
        "start": pa.int32(),
        "end": pa.int32(),
        "kind": pa.string(),
        "cluster": pa.string(),
        "type": pa.string(),
    }
)
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "split", "topic", "group", "corpus", "text"), pa.string()),
        **dict.fromkeys(_RANGES, pa.list_(pa.list_(pa.int32(), 2))),
        "mentions": pa.list_(_MENTION),
        "date": pa.string(),
    }
)


def without_labels(document: CorpusDocument) -> CorpusDocument:
    mentions = [replace(mention, cluster=None) for mention in document.mentions]
    return replace(document, topic="", group="", mentions=mentions)


def write_corpus(path: Path, documents: list[CorpusDocument]) -> None:
    rows = (
        vars(d) | {"mentions": [vars(m) | {"type": m.extra.get("type")} for m in d.mentions]}
        for d in documents
    )
    write_rows(path, _SCHEMA, rows)


def read_corpus(path: Path) -> list[CorpusDocument]:
    documents = []
    for row in read_rows(path):
        for name in _RANGES:
            row[name] = [(start, end) for start, end in row[name]]
        row["mentions"] = [
            Mention(m["start"], m["end"], m["kind"], m["cluster"], extra={"type": m["type"]})
            for m in row["mentions"]
        ]
        documents.append(CorpusDocument(**row))
    return documents
