"""A second process that resolves blocks, since one interpreter cannot keep two cores busy.

It is a plain subprocess: `multiprocessing` would run the caller's script again, or fork threads.
It reads blocks as lines of JSON, leaves each result in the journal, and ends with its input.
"""

import json
import logging
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

import torch

from crosscoref.environment import collecting_seldom
from crosscoref.inference.blocks import Passage, resolve_block
from crosscoref.inference.model import Model, reopened
from crosscoref.resolve.journal import Journal

log = logging.getLogger(__name__)


class Helper:
    """It takes no work while it loads, is busy or has failed, so nothing ever waits for it."""

    def __init__(self, model: Model, thresholds: list[float], journal: Journal) -> None:
        self._setup = model.name, model.fingerprint, thresholds, str(journal.folder)
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = Lock()
        self._busy.acquire()

    def start(self, threads: int) -> None:
        """Once. A frozen program has no interpreter to start."""
        if self._process or getattr(sys, "frozen", False) or not sys.executable:
            return
        with suppress(OSError):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # a block that fails there fails again in the caller
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
            Thread(target=self._ask, args=(*self._setup, threads), daemon=True).start()

    def resolved(self, key: str, passages: list[Passage], alone: bool) -> bool:
        """Whether it took the block, and left the result in the journal."""
        return self._busy.acquire(blocking=False) and self._ask(key, passages, alone)

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()

    def _ask(self, *request: object) -> bool:
        assert self._process and self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError):  # its pipes are broken or closed
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            if b"done" in map(bytes.strip, self._process.stdout):
                self._busy.release()
                return True
        log.debug("the second process has ended")
        return False


@collecting_seldom()
def _serve() -> None:
    name, fingerprint, thresholds, folder, threads = json.loads(input())
    torch.set_num_threads(threads)
    model, journal = reopened(name, fingerprint), Journal(Path(folder))
    resolve_block(model, [Passage(0, 0, "It loads all that it needs.", None)], thresholds, True)
    print("done", flush=True)
    for key, rows, alone in map(json.loads, sys.stdin):
        journal.put(key, resolve_block(model, [Passage(*row) for row in rows], thresholds, alone))
        print("done", flush=True)


if __name__ == "__main__":
    _serve()
