"""Turns a user's record into a Document, by the names that the user gave for its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from crosscoref.documents.dates import date_value
from crosscoref.documents.earlier import is_resolved, without_results
from crosscoref.documents.markup import plain_text
from crosscoref.documents.records import FORMAT_FIELD, MAX_CHARACTERS, from_record, to_record
from crosscoref.documents.sources import source_fields
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, listed


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None  # by default "id", if there is such a column
    group: str | None = None  # by default "group", likewise
    title: str | None = None  # its value and a blank line go before the text
    date: str | None = None  # by default "date"
    keep_results: bool = False  # whether an earlier output keeps its clusters, stories and so on

    @property
    def names(self) -> list[str]:
        """The column names that a table's header may spell in any case, with the text's first."""
        return [name for name in (self.text, self.id, self.group, self.title) if name]

    def document(self, item: Any, place: str, default_id: str) -> Document:
        """`item` is a Document, a record or a string."""
        if isinstance(item, Document):
            document = from_record(to_record(item), place, default_id)  # which checks it
            return self._cleared(document) if is_resolved(document) else document
        for name in (self.id, self.group, self.title):
            if name and isinstance(item, Mapping) and name not in item:
                raise CrosscorefError(f"{place}: no {name!r} column or field among {listed(item)}")
        record = self._without_markup({self.text: item} if isinstance(item, str) else item)
        names = {"text": self.text, "id": self.id or "id", "group": self.group or "group"}
        document = from_record(record, place, default_id, title=self.title, **names)
        return self._cleared(document) if FORMAT_FIELD in record else self._with_source(document)

    def _without_markup(self, record: Any) -> Any:
        """Turns HTML in the text into plain text, unless mentions count its characters."""
        if not isinstance(record, Mapping) or FORMAT_FIELD in record:
            return record
        given = record.get(self.text)
        has_mentions = not isinstance(record.get("mentions"), str | float | None)
        if has_mentions or not isinstance(given, str) or len(given) > MAX_CHARACTERS:
            return record
        text = plain_text(given)
        return record if text == given else {f"input_{self.text}": given, **record, self.text: text}

    def _with_source(self, document: Document) -> Document:
        """Adds `title`, `outlet` and `url`, where the record has them under other names."""
        title = {"title": document.extra.get(self.title)} if self.title else {}
        found = source_fields(document.extra | title)
        new = {name: value for name, value in found.items() if name not in document.extra}
        return replace(document, extra=document.extra | new)

    def _cleared(self, document: Document) -> Document:
        """Readies a document of an earlier output to be resolved again."""
        if self.keep_results:
            return document
        # With no date of its own, a document keeps the one that the earlier run was given.
        undated = not date_value(document.extra, self.date or "date")
        return without_results(document, keep_group=bool(self.group), keep_date=undated)
