"""Answers as text for a terminal."""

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

_NAMED, _ROOM = 3, 45  # sources are named up to this many, and this many characters


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """A document's control characters must not reach the terminal."""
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


def named_sources(sources: Sequence[Source]) -> str:
    """Their number, with each outlet counted once, and the names of the first few."""
    names = (s.outlet or (s.title and f"“{s.title}”") or s.document for s in sources)
    named, total = list(dict.fromkeys(names))[:_NAMED], count_sources(sources)
    while named[1:] and len("".join(named)) > _ROOM:
        named.pop()
    return f"{counted(total, 'source')}: {', '.join(named)}{and_more(max(total - len(named), 0))}"


def citation_lines(
    quoted: Document, sources: Iterable[Document], notes: Sequence[str] = (), indent: int = 12
) -> Iterator[str]:
    """What stands under a quotation: where it is from, and who else reports it."""
    origin = source_of(quoted)
    others = sorted({d.id: source_of(d) for d in sources}.values(), key=lambda s: s != origin)
    cited = bool(origin.outlet or origin.title or origin.link)
    if cited:
        yield from source_lines(origin, indent=indent)
    named = "1 source" if cited and count_sources(others) == 1 else named_sources(others)
    yield from beside([], f"[{'; '.join([*notes, named])}]", indent=indent)


def development_lines(
    developments: Sequence[Development], documents: Mapping[str, Document]
) -> Iterator[str]:
    """Each after a blank line. If they are of several stories, each names its own."""
    mixed = len({d.story for d in developments}) > 1
    for d in developments:
        margin = [d.date or "undated", *["(reported)"] * bool(d.date and d.dated_by == "report")]
        notes = [d.id, *["background"] * d.background, *["edited"] * d.edited]
        if d.reported and d.date and d.reported[:7] > d.date[:7] and d.reported[:4] != d.date:
            notes.append(f"first reported {d.reported}")
        quoted = documents[d.document]
        lines = [
            *beside([], d.display),
            *citation_lines(quoted, (documents[id_] for id_ in d.sources), notes),
        ]
        if mixed:
            title = text_field(quoted, "story_title") or ""
            lines += beside([], f"in {story_name(d.story, {d.story: title})}")
        yield ""
        for left, line in zip_longest(margin, lines, fillvalue=""):
            yield left + line[len(left) :]
