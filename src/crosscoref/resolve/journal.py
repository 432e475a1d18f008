"""Finished work on disk, named by its content, so that a killed run goes on where it was."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from scipy import sparse

from crosscoref.files import atomic
from crosscoref.resolve.blocks import Found, Resolved
from crosscoref.scorers.similarity.describe import BUCKETS
from crosscoref.scorers.similarity.representatives import Representatives

FORMAT = 1
_SPARSE_PARTS = ("data", "indices", "indptr")


def work_key(*content: Any) -> str:
    return hashlib.sha256(json.dumps([FORMAT, *content]).encode()).hexdigest()[:32]


class Journal:
    """With no folder, it remembers nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def put(self, key: str, resolved: Resolved) -> None:
        if not self.folder:
            return
        arrays = {"mentions": np.frombuffer(json.dumps(resolved.mentions).encode(), np.uint8)}
        for kind, chosen in resolved.representatives.items():
            for name, column in (chosen.table | {"cluster": chosen.cluster}).items():
                if sparse.issparse(column):
                    arrays |= {
                        f"{kind}:{name}:{part}": getattr(column, part) for part in _SPARSE_PARTS
                    }
                else:
                    arrays[f"{kind}:{name}:"] = np.ascontiguousarray(column)
        with atomic(self.folder / key) as scratch:
            save_file(arrays, scratch, {"order": json.dumps(list(arrays))})

    def get(self, key: str) -> Resolved | None:
        if not self.folder:
            return None
        try:
            with safe_open(self.folder / key, "np") as file:
                arrays = {
                    name: file.get_tensor(name) for name in json.loads(file.metadata()["order"])
                }
            mentions = [Found(*row) for row in json.loads(arrays.pop("mentions").tobytes())]
        except (OSError, SafetensorError, ValueError):
            return None  # absent or damaged, so it is done again
        tables: dict[str, dict[str, Any]] = {}
        for full_name, array in arrays.items():
            kind, name, part = full_name.split(":")
            if part == "indptr":
                parts = tuple(arrays[f"{kind}:{name}:{p}"] for p in _SPARSE_PARTS)
                array = sparse.csr_matrix(parts, shape=(len(array) - 1, BUCKETS))
            tables.setdefault(kind, {})[name] = array
        return Resolved(
            mentions, {k: Representatives(t, t.pop("cluster")) for k, t in tables.items()}
        )

    def forget(self, key: str) -> None:
        if self.folder:
            (self.folder / key).unlink(missing_ok=True)
