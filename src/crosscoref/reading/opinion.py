"""Tells whether a document declares itself opinion: by its section, its link or its text."""

import re
from collections.abc import Iterator

from crosscoref.documents.sources import plain_name, source_of
from crosscoref.documents.types import Document

_LABEL = (
    r"(?:guest )?(?:opinions?|op[- ]?eds?|editorials?|comment(?:ary|aries|isfree)?|viewpoints?"
    r"|column(?:s|ists?)?|letters|letters?[ -]to[ -]the[ -]editor|leading articles?)"
)
_SECTION_FIELD = re.compile(
    r"(?:sub)?section(?:name|id)?|categor(?:y|ies)|genre|(?:news)?desk"
    r"|(?:document|article|content)?type(?:ofmaterial)?"
)
# One of a section's parts, as in "EDITORIAL; Pg. 24" or "News/Opinion".
_SECTION = re.compile(rf"(?:^|[;,/|&>]| and )\s*{_LABEL}(?: desk| pages?)?\s*(?:$|[;,/|&>]|and )")
_LINK_PART = re.compile(rf"[/.]{_LABEL}[/.]")
_HEADLINE = re.compile(rf"^\W*{_LABEL}\s*(?:[:|\]—–]|- )|[|(—–-] ?(?:opinion|op-ed|editorial)\W*$")
_BYLINE = re.compile(
    r"(?:by )?(?:the editorial board|(?:opinion|op-ed|guest) (?:columnist|contributor|essay))"
    r"|(?:(?:analysis/)?opinion|op-ed|editorial|commentary|to the editor):?"
    r"|(?:opinion|commentary) by .{3,60}"
)
_DISCLAIMER = re.compile(
    r"\b(?:opinions|views) (?:and \w+ )?expressed (?:in this \w+|here|above|by \w+)? ?"
    r"(?:are|do not|belong)[^.]{0,40}\b(?:own|authors?|writers?|his|hers?|reflect)\b"
)
_TOP_LINES = 3
_EDGE = 800  # characters at either end, where a disclaimer stands


def declares_opinion(document: Document) -> bool:
    """Whether a section, link, headline, byline or disclaimer says so. Tone is never judged."""
    source, text = source_of(document), document.text
    top = [line.strip() for line in text[:_EDGE].lower().splitlines() if line.strip()]
    headline = (source.title or "").lower() or "".join(top[:1])
    link = (source.url or "").lower().partition("?")[0]
    return bool(
        any(map(_SECTION.search, _sections(document)))
        or _LINK_PART.search(link)
        or _HEADLINE.search(headline)
        or any(map(_BYLINE.fullmatch, top[:_TOP_LINES]))
        or _DISCLAIMER.search(f"{text[:_EDGE]}\n{text[-_EDGE:]}".lower())
    )


def _sections(document: Document) -> Iterator[str]:
    for name, value in document.extra.items():
        if _SECTION_FIELD.fullmatch(plain_name(name)):
            values = value if isinstance(value, list) else [value]
            yield from (item.lower() for item in values if isinstance(item, str))
