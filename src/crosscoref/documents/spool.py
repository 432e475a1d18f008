"""A list of documents that lives in a temporary file, so that memory does not grow with it."""

import json
import os
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from crosscoref.documents.types import Document, Mention


class Spool(Sequence[Document]):
    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (open for as long as the spool lives)
        weakref.finalize(self, self._file.close)
        self._offsets: dict[int, int] = {}
        for index, document in enumerate(documents):
            self[index] = document

    def __len__(self) -> int:
        return len(self._offsets)

    def __setitem__(self, index: int, document: Document) -> None:
        mentions = None if document.mentions is None else list(map(vars, document.mentions))
        line = json.dumps(vars(document) | {"mentions": mentions}, default=str)
        self._offsets[index] = self._file.seek(0, os.SEEK_END)
        self._file.write(line.encode() + b"\n")

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        self._file.seek(self._offsets[range(len(self))[index]])
        fields = json.loads(self._file.readline())
        mentions = fields["mentions"] and [Mention(**mention) for mention in fields["mentions"]]
        return Document(**fields | {"mentions": mentions})
