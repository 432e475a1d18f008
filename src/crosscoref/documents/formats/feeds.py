"""Reads RSS and Atom feeds. Only the file is read: no link is followed."""

import io
import re
from typing import Any

from crosscoref.documents.days import day_of
from crosscoref.documents.formats.article import CUT_SHORT, Article, Unreadable, digest
from crosscoref.documents.markup import plain_text, root_of


def articles(text: str) -> list[Article] | None:
    root = root_of(text) or ""
    if root.rpartition(":")[2] not in ("rss", "feed", "RDF"):
        return None
    import feedparser

    feed = feedparser.parse(
        io.BytesIO(text.strip().encode()),  # it would take a string for an address
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,  # no markup is kept
    )
    # The library forgives what feeds commonly get wrong, and a missing end too.
    if feed.bozo and f"</{root}>" not in text:
        raise Unreadable(f"the feed has no </{root}>, {CUT_SHORT}")
    if not (feed.version or feed.entries):
        return None
    return [_article(entry, feed.feed.get("title", "")) for entry in feed.entries]


def _article(entry: Any, feed_title: str) -> Article:
    bodies = [content.value for content in entry.get("content", [])] + [entry.get("summary", "")]
    title, guid = plain_text(entry.get("title", "")), entry.get("id", "")
    url = entry.get("feedburner_origlink") or entry.get("link", "")
    if url == guid and ":" not in guid:
        url = ""  # the library takes any guid for a link
    id_ = guid or url
    if guid and ":" not in guid:  # "17" tells items apart only in one feed, and perhaps for a day
        id_ = url and digest(url, guid)
    return Article(
        max(map(plain_text, bodies), key=len),
        title,
        plain_text(entry.get("source", {}).get("title") or feed_title),  # as Google News names it
        _day(entry),
        url,
        id=id_,
        fields={
            "section": "; ".join(tag.term for tag in entry.get("tags", []) if tag.term),
            "byline": entry.get("author"),
        },
    )


def _day(entry: Any) -> str | None:
    """An entry's day in its own time zone if we can read it, or else feedparser's day in UTC."""
    name = "published" if "published" in entry else "updated"
    if name not in entry:
        return None
    if day := day_of(entry[name]):
        return str(day)
    moment = entry.get(f"{name}_parsed")
    has_time = re.search(r"\d\d:\d\d", entry[name])  # or the library may have completed "2024-03"
    return "{:04}-{:02}-{:02}".format(*moment) if moment and has_time else entry[name]
