"""Writes the brief as one small HTML page, with no script."""

from html import escape
from importlib.resources import files

from crosscoref.answers.brief.content import SIGNATURE, Brief, Piece, Row
from crosscoref.documents.outputs import with_checksum

_GENERATOR = f'<meta name="generator" content="{SIGNATURE}">'


def render(brief: Brief) -> bytes:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        _GENERATOR,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(brief.title)}</title>\n<style>\n{style}</style>",
        f'<h1>{escape(brief.title)}</h1>\n<p class="quiet">{escape(brief.summary)}</p>',
    ]
    for title, rows in brief.sections:
        # A table keeps its columns when it is pasted into an email.
        lines += [f"<h2>{escape(title)}</h2>\n<table>", *map(_row, rows), "</table>"]
    return with_checksum("\n".join([*lines, "</html>\n"]).encode(errors="replace"))


def _row(row: Row) -> str:
    marks = "".join(f' <span class="quiet">{mark}</span>' for mark in row.marks)
    credit = "".join(map(_piece, row.credit))
    return (
        f'<tr><th scope="row">{escape(row.date)}{marks}</th>\n'
        f'<td>{escape(row.text)}\n<p class="quiet">{credit}</p></td></tr>'
    )


def _piece(piece: Piece) -> str:
    text = escape(piece.text)
    return f'<a href="{escape(piece.link)}" rel="noreferrer">{text}</a>' if piece.link else text
