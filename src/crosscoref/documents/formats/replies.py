"""Reads the JSON of news APIs, which wraps a list of articles and has its own names for fields."""

import re
from collections.abc import Mapping
from typing import Any

from crosscoref.documents.dates import date_value
from crosscoref.documents.formats.article import Article
from crosscoref.documents.markup import is_cut_short, plain_text
from crosscoref.documents.sources import plain_name, source_fields

_BODIES = "text bodytext articlebody fulltext contenttext contenthtml content body maintext".split()
_SUMMARIES = "leadparagraph description summary abstract snippet excerpt trailtext".split()
_LISTS = ("articles", "results", "docs", "items", "hits", "data", "news", "stories", "posts")
_DEEPEST = 3


def wrapped_list(value: Any, text_column: str) -> list[Any] | None:
    """The records in a reply such as {"response": {"results": [...]}}. None if it is no reply."""
    if not isinstance(value, Mapping) or _first_text(value, _BODIES):
        return None
    if _has_title_and_url(value) and value.keys().isdisjoint(_LISTS):
        return None  # an article, whose lists are its tags or related links
    level = [value]
    empty: list[Any] | None = None
    for _ in range(_DEEPEST):
        members = [member for mapping in level for member in mapping.items()]
        lists = [
            (name, items)
            for name, items in members
            if isinstance(items, list) and any(_has_text(item, text_column) for item in items)
        ]
        if lists:
            # Lists under other names, such as one for each section, count if no name is usual.
            usual = [(name, items) for name, items in lists if name in _LISTS]
            found = (item for _, items in usual or lists for item in items)
            return [item.get("_source", item) if isinstance(item, dict) else item for item in found]
        if any(items == [] and name in _LISTS for name, items in members):
            empty = []
        level = [member for _, member in members if isinstance(member, Mapping)]
    return empty


def _has_text(item: Any, text_column: str) -> bool:
    if not isinstance(item, Mapping) or not isinstance(item := item.get("_source", item), Mapping):
        return False
    return (
        text_column in item
        or bool(_first_text(item, _BODIES + _SUMMARIES))
        or _has_title_and_url(item)
    )


def _has_title_and_url(record: Mapping[str, Any]) -> bool:
    return {"title", "url"} <= source_fields(record).keys()


def is_article(record: Any, *, in_reply: bool) -> bool:
    """Whether a record is an API's article, and not in our own form."""
    if not isinstance(record, Mapping) or "group" in record or "mentions" in record:
        return False
    if in_reply:
        return _has_text(record, "text")
    # A scraper leaves a headline or a link empty now and then.
    filled = {name: value or "?" for name, value in record.items()}
    return _has_title_and_url(filled) and bool(_first_text(record, _BODIES + _SUMMARIES))


def is_withdrawn(record: Mapping[str, Any]) -> bool:
    return record.get("title") == record.get("content") == "[Removed]"  # by NewsAPI


def article(record: Mapping[str, Any]) -> Article:
    source = source_fields(record)
    whole, summary = _first_text(record, _BODIES), plain_text(_first_text(record, _SUMMARIES))
    if whole.startswith("ONLY AVAILABLE IN"):  # NewsData's paid plans
        whole = ""
    body = plain_text(whole)
    if not body or (is_cut_short(whole) and not _overlap(body, summary)):
        body = f"{summary}\n\n{body}"
    given_id, url = record.get("id"), source.get("url")
    used = ("id", "text", "title")
    return Article(
        body,
        plain_text(source.get("title", "")),
        source.get("outlet"),
        date_value(record),
        url,
        id=str(given_id) if isinstance(given_id, str | int) else url,
        fields={name: v for name, v in record.items() if name not in used and v != whole},
    )


def _first_text(record: Mapping[str, Any], names: list[str]) -> str:
    """The first text under one of these names, also looking within `fields` and `rendered`."""
    nested = record["fields"] if isinstance(record.get("fields"), Mapping) else {}
    values = {plain_name(str(name)): value for name, value in {**nested, **record}.items()}
    found = (v.get("rendered") if isinstance(v, Mapping) else v for v in map(values.get, names))
    return next((value for value in found if isinstance(value, str) and value.strip()), "")


def _overlap(first: str, second: str) -> bool:
    """Whether one holds the start of the other."""
    first, second = (re.sub(r"\W", "", text.lower()) for text in (first, second))
    return first[:30] in second or second[:30] in first
