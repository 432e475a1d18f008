"""Writes the brief as CSV, with one row for each development."""

import csv
import io

from crosscoref.answers.brief.content import Brief, Row, one_line
from crosscoref.answers.writers import inert
from crosscoref.documents.outputs import with_checksum_cell
from crosscoref.documents.sources import count_sources

_HEADER = (
    "story,date,dated_by,text,outlet,headline,published,link,"
    "sources,other_sources,other_links,background,edited,development,checksum"
)


def render(brief: Brief) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADER.split(","))
    for section in brief.sections:
        writer.writerows(map(inert, _cells(row)) for row in section.rows)
    # Excel needs the byte order mark to read UTF-8.
    return with_checksum_cell(text.getvalue().encode("utf-8-sig", errors="replace"))


def _cells(row: Row) -> list[object]:
    development, (quoted, *others) = row.development, row.sources
    return [
        row.story,
        development.date,
        development.dated_by,
        row.text,
        one_line(quoted.outlet or ""),
        one_line(quoted.title or quoted.document),
        quoted.date,
        quoted.link,
        count_sources(row.sources),
        "; ".join(one_line(source.label) for source in others),
        " ".join(source.link for source in others if source.link),
        development.background,
        development.edited,
        development.id,
        "",
    ]
