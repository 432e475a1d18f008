"""Runs a page's examples as its reader would, and puts what they print into the page.

Each page starts in an empty folder with a copy of examples/. Its `sh` and `python` blocks run in
order, and a `text` block right after one holds its output. Two comments steer this:

    <!-- not run -->          skips the next block
    <!-- d8: walked out -->   says that d8 is the id of the row that matches "walked out", in the
                              latest output that has one. If the id changes, the page follows.
"""

import io
import logging
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

from crosscoref import CrosscorefError, cli

from pages import DOCS

_PART = re.compile(
    r"<!-- (?P<id>[dev]\d+): (?P<pattern>.+?) -->"
    r"|(?P<skip><!-- not run -->\n+)?^```(?P<language>sh|python)\n(?P<code>(?s:.*?))^```$"
    r"(?:\n\n```text\n(?P<output>(?s:.*?))^```$)?"
    r"|\b[dev]\d+\b",
    re.M,
)
_ID = re.compile(r"\b[dev]\d+\b")


class ExampleError(Exception):
    """An example failed, or no longer shows what its page says."""


def with_real_outputs(page: str) -> str:
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(DOCS.parent / "examples", "examples")
        return _PART.sub(_Session().renew, page)


class _Session:
    def __init__(self) -> None:
        self.ids: dict[str, str] = {}  # from the page's to this run's
        self.outputs: list[str] = []
        self.variables: dict[str, Any] = {}

    def renew(self, part: re.Match[str]) -> str:
        if part["id"]:
            self.ids[part["id"]] = self._find_id(part["id"][0], part["pattern"])
        if not part["language"] or part["skip"]:
            return self._with_ids(part[0])
        code = self._with_ids(part["code"])
        printed = self._python(code) if part["language"] == "python" else _shell(code)
        self.outputs.append(printed)
        block = f"```{part['language']}\n{code}```"
        if part["output"] is None:
            return block
        if not printed.strip():
            raise ExampleError(f"nothing was printed by {code}")
        lines = [line.rstrip() for line in printed.strip("\n").splitlines()]
        return "\n".join([block, "", "```text", *lines, "```"])

    def _with_ids(self, text: str) -> str:
        return _ID.sub(lambda id_: self.ids.get(id_[0], id_[0]), text)

    def _find_id(self, letter: str, pattern: str) -> str:
        for output in reversed(self.outputs):
            for row in output.split("\n\n" if letter == "d" else "\n"):
                id_ = re.search(rf"\b{letter}\d+\b", row)
                if id_ and re.search(pattern, " ".join(row.split())):
                    if id_[0] in self.ids.values():
                        raise ExampleError(f"{pattern!r} and an earlier row are both {id_[0]}")
                    return id_[0]
        raise ExampleError(f"no row with an id matches {pattern!r}")

    def _python(self, code: str) -> str:
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
            try:
                exec(code, self.variables)
            except (CrosscorefError, LookupError) as error:
                raise ExampleError(f"{error!r} in\n{code}") from error
        return printed.getvalue()


def _shell(code: str) -> str:
    """What the lines print. `pip` is skipped, and `crosscoref` runs in this process, for speed."""
    printed = ""
    for line in code.replace("\\\n", "").splitlines():
        if line.startswith("crosscoref "):
            printed += _crosscoref(line)
        elif not line.startswith("pip "):
            printed += _other_program(line)
    return printed


class _Messages(io.StringIO):
    """A standard error that passes on whole lines, and so drops the progress bars."""

    def write(self, text: str) -> int:
        return sys.stdout.write(text) if text.strip() and text.endswith("\n") else 0


def _crosscoref(command: str) -> str:
    words = [
        expanded
        for word in shlex.split(command, comments=True)
        for expanded in (sorted(map(str, Path().glob(word))) if "*" in word else [word])
    ]
    terminal = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True)
    with (
        mock.patch.object(sys, "argv", words),
        mock.patch.object(logging.getLogger("crosscoref"), "handlers", []),  # `main` sets its own
        redirect_stdout(terminal),
        redirect_stderr(_Messages()),
    ):
        try:
            status = cli.main()
        except SystemExit as end:
            status = end.code
    printed = terminal.buffer.getvalue().decode("utf-8-sig")
    if status:
        raise ExampleError(f"{command} failed: {printed}{status}")
    return printed


def _other_program(line: str) -> str:
    done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ExampleError(f"{line} failed: {done.stderr}")
    return done.stdout
