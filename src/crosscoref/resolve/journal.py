"""Finished work on disk, named by its content, so that a killed run goes on where it was."""

import hashlib
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from crosscoref.files import blaming
from crosscoref.reading.found import Found, Resolved
from crosscoref.reading.table import pack, unpack

FORMAT = 3


def work_key(*content: Any) -> str:
    return hashlib.sha256(json.dumps([FORMAT, *content]).encode()).hexdigest()[:32]


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, key: str, parts: list[Resolved]) -> None:
        """In place, since `get` refuses a part of a file, and `atomic` lists the whole folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with blaming(self.folder / key), zipfile.ZipFile(self.folder / key, "w") as file:
            file.writestr("parts", json.dumps([(p.mentions, [*p.summaries]) for p in parts]))
            for number, part in enumerate(parts):
                for kind, table in part.summaries.items():
                    file.writestr(f"{number} {kind}", pack(table))

    def get(self, key: str) -> list[Resolved]:
        """Nothing if it is absent or fails its checksums, so that it is done again."""
        with suppress(Exception), zipfile.ZipFile(self.folder / key) as file:
            return [
                Resolved(
                    [Found(*row) for row in rows],
                    {kind: unpack(file.read(f"{number} {kind}")) for kind in kinds},
                )
                for number, (rows, kinds) in enumerate(json.loads(file.read("parts")))
            ]
        return []

    def forget(self, key: str) -> None:
        (self.folder / key).unlink(missing_ok=True)
