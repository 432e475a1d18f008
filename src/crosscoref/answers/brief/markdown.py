"""Writes the brief as Markdown."""

import re
from urllib.parse import quote

from crosscoref.answers.brief.content import SIGNATURE, Brief, Piece, Row
from crosscoref.documents.outputs import with_checksum

_COMMENT = f"<!-- {SIGNATURE} -->"
# Users' text never starts a line, so only what is markup within a line needs a backslash.
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)")


def render(brief: Brief) -> bytes:
    blocks = [_COMMENT, f"# {brief.title}", brief.summary]
    for title, rows in brief.sections:
        blocks += [f"## {_escaped(title)}", *map(_row, rows)]
    return with_checksum("\n\n".join([*blocks, ""]).encode())


def _row(row: Row) -> str:
    marks = f" ({', '.join(row.marks)})" if row.marks else ""
    credit = "".join(map(_piece, row.credit))
    # Two spaces end a line without ending its paragraph.
    return f"- **{_escaped(row.date)}**{marks}: {_escaped(row.text)}  \n  — {credit}"


def _piece(piece: Piece) -> str:
    if not piece.link:
        return _escaped(piece.text)
    address = quote(piece.link, safe="%/:?#@&=+,;!$'*", errors="replace")
    return f"[{_escaped(piece.text)}]({address})"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
