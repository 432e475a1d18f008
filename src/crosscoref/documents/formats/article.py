"""Defines an article of an export or a feed, and holds what the readers of those share."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

from crosscoref.documents.days import day_of
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError

# In the text of a Word or RTF file, a link's address stands before its words, between these marks.
LINK = re.compile("\ue000([^\ue000\ue001]*)\ue001")
_PRINTED_DAY = re.compile(
    r"\b\d\d?(?:\.|er|st|nd|rd|th)? (?:de )?[^\W\d]{3,}\.?,? (?:de )?\d{4}\b"
    r"|\b[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b"
    r"|\b\d{4}\D{1,3}\d\d?\D{1,3}\d\d?(?!\d)"
)
CUT_SHORT = "so it is cut short; download it again"
_WIDEST_LINE = 100  # characters, in wrapped text
_FULL_LINE = 0.8  # of the usual width; a shorter line ends its paragraph
_LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "ru"]  # of the databases' interfaces


class Unreadable(CrosscorefError):
    """A file cannot be read. The message is the cause; `paths.py` adds the file's name."""


class OtherType(Unreadable):
    """A file that is in no format of ours. A folder is read without it."""


@dataclass(frozen=True)
class Article:
    body: str
    title: str | None = None
    outlet: str | None = None
    date: str | None = None
    url: str | None = None
    id: str | None = None  # the database's own, which is the same in every export
    fields: dict[str, Any] = field(default_factory=dict)  # such as `section` and `byline`

    def document(self, date_column: str = "date") -> Document:
        """The headline is the first paragraph of the text. Without an id, the content gives one."""
        title = " ".join(unlinked(self.title or "").split())
        outlet = " ".join(unlinked(self.outlet or "").split())
        body = _unwrapped(re.sub(r"\n{3,}", "\n\n", unlinked(self.body).strip()))
        has_title = " ".join(body.partition("\n\n")[0].split()) == title
        text = body if has_title else "\n\n".join(filter(None, [title, body]))
        found = {"title": title, "outlet": outlet, date_column: self.date, "url": self.url}
        extra = {name: value for name, value in found.items() if value}
        extra |= {name: value for name, value in self.fields.items() if value not in (None, "")}
        return Document(self.id or digest(outlet, self.date or "", text), text, extra=extra)


def _unwrapped(body: str) -> str:
    """Rejoins the lines of an export that made a paragraph of each wrapped line."""
    parts = body.split("\n\n")
    n_continued = sum(part[:1].islower() and len(part) <= _WIDEST_LINE for part in parts)
    return paragraphs_of(parts) if n_continued > max(len(parts) / 5, 2) else body


def paragraphs_of(lines: list[str]) -> str:
    """Joins wrapped lines, with a blank line wherever a paragraph seems to end."""
    widths = sorted(map(len, filter(None, lines))) or [0]
    full = _FULL_LINE * widths[len(widths) * 3 // 4]
    return "".join(
        line + ("\n" if len(line) >= full or following[:1].islower() else "\n\n")
        for line, following in pairwise([*lines, ""])
    ).strip()


def digest(*texts: str) -> str:
    """A short hash. Line breaks do not count, since they differ between a database's formats."""
    words = " ".join(" ".join(texts).split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def linked(url: str) -> str:
    return f"\ue000{url}\ue001"


def unlinked(text: str) -> str:
    return LINK.sub("", text)


@lru_cache(maxsize=4096)
def printed_day(line: str) -> str | None:
    """The day in "March 5, 2024 Tuesday, Late Edition" or "5 décembre 2024", as 2024-03-05."""
    if not (found := _PRINTED_DAY.search(line)):
        return None
    starts_with_year = found[0][:4].isdigit()
    if day := day_of("-".join(re.findall(r"\d+", found[0])) if starts_with_year else found[0]):
        return str(day)
    import dateparser  # slow to import, and only needed for other languages

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    moment = dateparser.parse(found[0], languages=_LANGUAGES, settings=settings)
    return str(moment.date()) if moment else None
