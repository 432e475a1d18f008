"""Wraps a body in one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from crosscoref.documents.outputs import REPORT, replacing


def asset(name: str, package: str = "crosscoref.answers.report") -> str:
    return (files(package) / name).read_text(encoding="utf-8")


def data_block(id_: str, value: Any) -> str:
    """JSON that the browser leaves unparsed until asked. With `<` escaped, no text can end it."""
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{id_}">{text}</script>\n'


def packed_block(id_: str, value: Any) -> str:
    """A compressed `data_block`: a browser takes seconds to read a hundred megabytes of HTML."""
    text = json.dumps(value, separators=(",", ":"))
    packed = base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
    return f'<script type="application/gzip" id="{id_}">{packed}</script>\n'


def write_page(path: Path, title: str, body: Iterable[str], styles: Iterable[str]) -> None:
    policy = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
    with (
        replacing(path, REPORT) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace") as file,
    ):
        file.write(
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
            f"<title>{escape(title)}</title>\n<style>\n{''.join(styles)}</style>\n"
        )
        file.writelines(body)
        file.write("</html>\n")
