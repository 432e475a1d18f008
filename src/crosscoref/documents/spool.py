"""Keeps a list of documents in a temporary file, so that memory does not grow with the pile."""

import json
import os
import tempfile
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from crosscoref.documents.types import Document, Mention
from crosscoref.files import blaming


class Spool(Sequence[Document]):
    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (open for as long as the spool lives)
        weakref.finalize(self, self._file.raw.close)  # raw, or a full disk would fail it again
        self._offsets: dict[int, int] = {}
        self._lock = threading.Lock()
        for index, document in enumerate(documents):
            self[index] = document

    def __len__(self) -> int:
        return len(self._offsets)

    def __setitem__(self, index: int, document: Document) -> None:
        mentions = None if document.mentions is None else list(map(vars, document.mentions))
        line = json.dumps(vars(document) | {"mentions": mentions}, default=str)
        with self._lock, blaming(tempfile.gettempdir()):
            self._offsets[index] = self._file.seek(0, os.SEEK_END)
            self._file.write(line.encode() + b"\n")
            self._file.flush()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        with self._lock:
            self._file.seek(self._offsets[range(len(self))[index]])
            fields = json.loads(self._file.readline())
        mentions = fields["mentions"] and [Mention(**mention) for mention in fields["mentions"]]
        return Document(**fields | {"mentions": mentions})

    def __reduce__(self) -> tuple[type, tuple[list[Document]]]:
        return Spool, (list(self),)
