"""The names of the user's columns, and how a record with these becomes a Document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from crosscoref.documents.dates import date_value
from crosscoref.documents.earlier import is_resolved, without_results
from crosscoref.documents.markup import plain_text
from crosscoref.documents.records import FORMAT_FIELD, MAX_CHARACTERS, from_record, to_record
from crosscoref.documents.sources import source_fields
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # None: "id", if there is such a column
    group: str | None = None  # None: "group", likewise
    title: str | None = None  # its value and a blank line go before the text
    date: str | None = None  # None: "date". It passes through like any other
    keep_results: bool = False  # of our own outputs, which are otherwise cleared for a new run

    @property
    def names(self) -> list[str]:
        """What a table's header may spell in any case, the text's first."""
        return [*filter(None, (self.text, self.id, self.group, self.title))]

    def document(self, item: Any, place: str, default_id: str) -> Document:
        if isinstance(item, Document):
            document = from_record(to_record(item), place, default_id)
            return self._cleared(document) if is_resolved(document) else document
        for name in (self.id, self.group, self.title):
            if name and isinstance(item, Mapping) and name not in item:
                raise CrosscorefError(f"{place}: no {name!r} column or field")
        item = {self.text: item} if isinstance(item, str) else item
        names = {"text": self.text, "id": self.id or "id", "group": self.group or "group"}
        document = from_record(self._unmarked(item), place, default_id, title=self.title, **names)
        if FORMAT_FIELD in item:
            return self._cleared(document)
        named = {"title": document.extra.get(self.title)} if self.title else {}
        found = source_fields(document.extra | named)
        new = {name: value for name, value in found.items() if name not in document.extra}
        return replace(document, extra=document.extra | new) if new else document

    def _unmarked(self, item: Any) -> Any:
        """With plain text in place of markup, unless mentions already count its characters."""
        if not isinstance(item, Mapping) or FORMAT_FIELD in item:
            return item
        given = item.get(self.text)
        has_mentions = not isinstance(item.get("mentions"), str | float | None)
        if has_mentions or not isinstance(given, str) or len(given) > MAX_CHARACTERS:
            return item
        text = plain_text(given)
        return item if text == given else {f"input_{self.text}": given, **item, self.text: text}

    def _cleared(self, document: Document) -> Document:
        if self.keep_results:
            return document
        # With no date of its own, a document keeps the one that an earlier run was given.
        undated = not date_value(document.extra, self.date or "date")
        return without_results(document, keep_group=bool(self.group), keep_date=undated)
