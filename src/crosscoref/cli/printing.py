"""Answers as text for a terminal."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, TextIO

from crosscoref.chronology.sections import story_name
from crosscoref.chronology.types import Development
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


def named_sources(quoted: str, sources: Iterable[str]) -> str:
    """The quoted document comes first."""
    ids = sorted(dict.fromkeys(sources), key=lambda id_: id_ != quoted)
    named = ids[:_NAMED]
    while named[1:] and len("".join(named)) > _ROOM:
        named.pop()
    return f"{counted(len(ids), 'source')}: {', '.join(named)}{and_more(len(ids) - len(named))}"


def development_lines(
    developments: list[Development], titles: Mapping[str | None, str]
) -> Iterator[str]:
    """Each after a blank line. If they are of several stories, each names its own."""
    mixed = len({d.story for d in developments}) > 1
    for d in developments:
        margin = [d.date or "undated", *["(reported)"] * bool(d.date and d.dated_by == "report")]
        notes = f"{d.id}; {named_sources(d.document, d.sources)}"
        if d.reported and d.date and not d.reported.startswith(d.date[:7]):
            notes += f"; first reported {d.reported}"
        story = [f"in {story_name(d.story, titles)}"] * mixed
        yield ""
        yield from beside(margin, d.sentence, f"[{notes}]", *story)
