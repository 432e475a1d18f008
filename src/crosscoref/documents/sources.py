"""Finds where a document comes from: its outlet, headline, date and link."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from crosscoref.documents.fields import text_field
from crosscoref.documents.types import Document

# The usual names of each field, the surest first, in lower case and without spaces or signs.
_USUAL_NAMES = {
    "title": "title headline webtitle articletitle newstitle heading",
    "outlet": "outlet sourcename sourcetitle medianame publication publicationname "
    "publicationtitle newspaper sitename publisher source provider",
    "url": "url link weburl articleurl canonicalurl permalink",
}
_INNER_NAMES = "name title main rendered href".split()  # as in {"source": {"name": "CNN"}}
_LINK = re.compile(r"(?i)https?://[^\s\x00-\x1f\x7f]+")
_LONGEST_NAME = 500  # characters; a longer value is no headline or outlet


class Source(NamedTuple):
    """Where an article comes from. What is unknown is `None`.

    Attributes:
        document: The article's id.
        outlet: Who published it.
        title: Its headline.
        date: Its day of publication, as `2026-03-02`.
        url: Its address.
    """

    document: str
    outlet: str | None = None
    title: str | None = None
    date: str | None = None
    url: str | None = None

    @property
    def label(self) -> str:
        """Such as `Tarn Post, “Mill burns”, 2024-03-05`; without outlet and headline, its id."""
        names = [self.outlet, self.title and f"“{self.title}”"]
        return ", ".join(filter(None, [*names, self.date])) if any(names) else self.document

    @property
    def link(self) -> str | None:
        """The url, if it is safe to link to."""
        return self.url if self.url and _LINK.fullmatch(self.url) else None


def source_of(document: Document) -> Source:
    found = source_fields(document.extra)
    date = text_field(document, "document_date")
    return Source(document.id, found.get("outlet"), found.get("title"), date, found.get("url"))


def count_sources(sources: Iterable[Source]) -> int:
    """Each outlet counts once, and so does each document whose outlet is unknown."""
    sources = list(sources)
    outlets = {source.outlet.casefold() for source in sources if source.outlet}
    return len(outlets) + len({source.document for source in sources if not source.outlet})


def source_fields(record: Mapping[str, Any]) -> dict[str, str]:
    """The `title`, `outlet` and `url` that a record gives, under any of their usual names."""
    found: dict[str, str] = {}
    for field, name in _source_names(tuple(record)):
        text = _text(record[name])
        # A `source` is often a link, and would make each article an outlet of its own.
        is_name = len(text) <= _LONGEST_NAME and not _LINK.fullmatch(text)
        if text and (is_name or field == "url"):
            found.setdefault(field, text)
    return found


@lru_cache(maxsize=256)
def _source_names(names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each field with those of a record's names that may give it, the surest first."""
    return [
        (field, name)
        for field, usual in _USUAL_NAMES.items()
        for spelling in usual.split()
        for name in sorted(names, key=lambda name: name != field)
        if plain_name(name) == spelling
    ]


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """A field's name without case or signs, so that Published_At equals publishedAt."""
    return re.sub(r"[\W_]", "", name.lower())


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        value = next(filter(None, map(value.get, _INNER_NAMES)), None)
    return " ".join(value.split()) if isinstance(value, str) else ""
