"""Composes what a brief says, whatever its format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from crosscoref.answers.evidence import headline
from crosscoref.chronology.types import Development
from crosscoref.documents.fields import is_opinion, text_field
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.types import Document
from crosscoref.errors import counted

SIGNATURE = "crosscoref brief"  # by which documents/outputs.py knows a brief
_FEW = 3  # if a row has fewer other outlets, headlines fill its list up to this many
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # Word refuses these


class Piece(NamedTuple):
    """Some words of a line, and the web address that they lead to."""

    text: str
    link: str | None = None


class Row(NamedTuple):
    development: Development
    story: str  # its title
    date: str
    text: str
    marks: list[str]  # "reported", "background" and "edited"
    sources: list[Source]  # the quoted one first, and no copies
    credit: list[Piece]  # the line that names them


class Section(NamedTuple):
    title: str
    rows: list[Row]


class Brief(NamedTuple):
    title: str
    summary: str
    sections: list[Section]


def compose(
    sections: Iterable[tuple[str, Sequence[Development]]],
    documents: Iterable[Document],
    since: str | None,
    until: str | None,
) -> Brief:
    by_id = {document.id: document for document in documents}
    composed = [_section(title, found, by_id) for title, found in sections if found]
    period = [since and f"since {since}", until and f"up to {until}"]
    title = " ".join(filter(None, ["What happened", *period]))
    return Brief(title, _summary([row for section in composed for row in section.rows]), composed)


def one_line(text: str) -> str:
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def _summary(rows: list[Row]) -> str:
    if not rows:
        return "No development was found."
    sources = count_sources({source for row in rows for source in row.sources})
    summary = f"{counted(len(rows), 'development')}, from {counted(sources, 'source')}."
    if any("reported" in row.marks for row in rows):
        summary += " A date marked “reported” is that of the first report, as no source gives one."
    return summary


def _section(
    title: str, developments: Sequence[Development], documents: Mapping[str, Document]
) -> Section:
    rows = [_row(development, documents) for development in developments]
    if len({development.story for development in developments}) > 1:
        rows = [row._replace(credit=[*row.credit, Piece(f". Story: {row.story}")]) for row in rows]
    # A story's id means nothing to whoever gets the brief.
    return Section(one_line(title.removesuffix(f" ({developments[0].story})")), rows)


def _source(document: Document) -> Source:
    return source_of(document)._replace(title=headline(document))


def _row(development: Development, documents: Mapping[str, Document]) -> Row:
    quoted = documents[development.document]
    ids = set(development.sources) - {quoted.id, text_field(quoted, "duplicate_of")}
    others = [_source(documents[id_]) for id_ in ids]
    others.sort(key=lambda source: (not source.date, source.date or "", source.document))
    marks = {
        "reported": development.date and development.dated_by == "report",
        "background": development.background,
        "edited": development.edited,
    }
    return Row(
        development,
        one_line(text_field(quoted, "story_title") or development.story or ""),
        development.date or "undated",
        one_line(development.display),
        [mark for mark, holds in marks.items() if holds],
        [_source(quoted), *others],
        _credit(quoted, others),
    )


def _credit(quoted: Document, others: list[Source]) -> list[Piece]:
    """The quoted source in full, then every other outlet, then headlines if those are few."""
    first = _source(quoted)
    outlets, by_outlet, by_headline = {first.outlet}, [], []
    for source in others:
        if source.outlet and source.outlet not in outlets:
            outlets.add(source.outlet)
            by_outlet.append(Piece(one_line(source.outlet), source.link))
        else:
            name = f"“{source.title}”" if source.title else source.label
            by_headline.append(Piece(one_line(name), source.link))
    named = by_outlet + by_headline[: max(_FEW - len(by_outlet), 0)]

    pieces = [Piece(one_line(first.label), first.link)]
    if is_opinion(quoted):
        pieces.append(Piece(" (opinion)"))
    for position, piece in enumerate(named):
        pieces += [Piece(", " if position else ". Also in "), piece]
    if unnamed := len(others) - len(named):
        pieces.append(Piece(f" and {counted(unnamed, 'more article')}"))
    return pieces
