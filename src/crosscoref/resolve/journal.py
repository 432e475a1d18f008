"""Keeps finished work on disk, named by its content, so that a killed run goes on where it was."""

import hashlib
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from crosscoref.errors import CrosscorefError
from crosscoref.files import blaming
from crosscoref.reading.found import READING_FORMAT, Found, Reading
from crosscoref.reading.table import pack, unpack


def work_key(*content: Any) -> str:
    described = json.dumps([READING_FORMAT, *content], default=str)
    return hashlib.sha256(described.encode()).hexdigest()[:32]


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, key: str, reading: Reading) -> None:
        """Stores a reading. It need not be atomic, since `get` ignores a half-written file."""
        self.folder.mkdir(parents=True, exist_ok=True)
        sentences = {sentence: vector.hex() for sentence, vector in reading.sentences.items()}
        with blaming(self.folder / key), zipfile.ZipFile(self.folder / key, "w") as file:
            file.writestr("reading", json.dumps([reading.mentions, [*reading.chains], sentences]))
            for kind, table in reading.chains.items():
                file.writestr(kind, pack(table))

    def get(self, key: str) -> Reading | None:
        """The stored reading, or None if it is absent or damaged, so that it is made again."""
        with suppress(Exception), zipfile.ZipFile(self.folder / key) as file:
            rows, kinds, sentences = json.loads(file.read("reading"))
            return Reading(
                [Found._make([*row, tuple(map(tuple, roles))]) for *row, roles in rows],
                {kind: unpack(file.read(kind)) for kind in kinds},
                {sentence: bytes.fromhex(vector) for sentence, vector in sentences.items()},
            )
        return None

    def __getitem__(self, key: str) -> Reading:
        if reading := self.get(key):
            return reading
        raise CrosscorefError(f"{self.folder}: its files changed during the run; run it again")

    def forget(self, keys: list[str]) -> None:
        for key in keys:
            (self.folder / key).unlink(missing_ok=True)
