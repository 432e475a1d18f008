"""Lays out answers as text for a terminal."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, TextIO

from crosscoref.chronology.sections import story_name
from crosscoref.chronology.types import Development
from crosscoref.documents.fields import text_field
from crosscoref.documents.sources import Source, count_sources, source_of
from crosscoref.documents.types import Document
from crosscoref.errors import and_more, counted

_MOST_NAMED, _ROOM_FOR_NAMES = 3, 45  # sources under a quotation, and characters


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Prints spaces in place of control characters, which a terminal might obey."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    for line in lines:
        plain = line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)
        print(plain.encode(encoding, "replace").decode(encoding), file=stream)


def print_json(records: Iterable[dict[str, Any]]) -> None:
    print(json.dumps(list(records), indent=2))


def beside(margin: list[str], *paragraphs: str, indent: int = 12) -> Iterator[str]:
    """Paragraphs, wrapped to the terminal, with the lines of `margin` to their left."""
    width = max(min(shutil.get_terminal_size((100, 0)).columns, 100) - indent, 20)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    lines = [line for text in paragraphs for line in wrapper.wrap(" ".join(text.split()))]
    for left, right in zip_longest(margin, lines, fillvalue=""):
        yield f"{left:<{indent}}{right}".rstrip()


def source_lines(source: Source, margin: str = "", indent: int = 12) -> Iterator[str]:
    """Its outlet, headline and date, and below them its link, which is never wrapped."""
    yield from beside([margin], source.label, indent=indent)
    if source.link:
        yield " " * indent + source.link


def _named_sources(sources: Sequence[Source]) -> str:
    """Their number, with each outlet counted once, and the names of the first few."""
    names = (s.outlet or (s.title and f"“{s.title}”") or s.document for s in sources)
    named, total = list(dict.fromkeys(names))[:_MOST_NAMED], count_sources(sources)
    while len(named) > 1 and len("".join(named)) > _ROOM_FOR_NAMES:
        named.pop()
    return f"{counted(total, 'source')}: {', '.join(named)}{and_more(total - len(named))}"


def citation_lines(
    quoted: Document, sources: Iterable[Document], notes: Sequence[str] = (), indent: int = 12
) -> Iterator[str]:
    """What stands under a quotation: where it is from, and who else reports it."""
    origin = source_of(quoted)
    others = sorted({d.id: source_of(d) for d in sources}.values(), key=lambda s: s != origin)
    cited = bool(origin.outlet or origin.title or origin.link)
    if cited:
        yield from source_lines(origin, indent=indent)
    named = "1 source" if cited and count_sources(others) == 1 else _named_sources(others)
    yield from beside([], f"[{'; '.join([*notes, named])}]", indent=indent)


def development_lines(
    developments: Sequence[Development], documents: Mapping[str, Document]
) -> Iterator[str]:
    """Each after a blank line. If they are of several stories, each names its own."""
    several_stories = len({development.story for development in developments}) > 1
    for development in developments:
        quoted, story = documents[development.document], development.story
        sources = (documents[id_] for id_ in development.sources)
        lines = [
            *beside([], development.display),
            *citation_lines(quoted, sources, _notes(development)),
        ]
        if several_stories:
            title = text_field(quoted, "story_title") or ""
            lines += beside([], f"in {story_name(story, {story: title})}")
        margin = [development.date or "undated"]
        if development.date and development.dated_by == "report":
            margin.append("(reported)")
        yield ""
        for left, line in zip_longest(margin, lines, fillvalue=""):
            yield left + line[len(left) :]


def _notes(development: Development) -> list[str]:
    marks = {"background": development.background, "edited": development.edited}
    notes = [development.id, *(mark for mark, holds in marks.items() if holds)]
    date, reported = development.date, development.reported
    if date and reported and reported[:7] > date[:7] and reported[:4] != date:  # in a later month
        notes.append(f"first reported {reported}")
    return notes
