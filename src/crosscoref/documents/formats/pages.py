"""Reads the article of a saved web page, without its menus, advertisements and comments."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from crosscoref.documents.datelines import dateline
from crosscoref.documents.days import day_of
from crosscoref.documents.formats.article import Article, Unreadable

_COMMENTS = re.compile(
    r"(?i)(?:^|[\s/])(?:(?:reader|user|article|post|story|blog)s?[_-]*)?comments?"
    r"(?:[_-]*(?:list|section|area|thread|container|wrapper|body))?(?!\S)"
)
_COMMENTS_HEADING = re.compile(r"(?i)(\d+ |reader\S* )?comments\W*\d*\W*|\d+ (responses|replies)")
_PUBLISHED = re.compile(r"(?i)(?!.*(last|unpub)).*(publish|publication|pub.?date|issued)")
_ASIDES = "//aside|//nav|//script|//style|//figure|//*[contains(@class, 'sidebar')]"
_WHOLE_ARTICLES = (
    "//article[not(.//article)][.//h1 or .//h2][count(.//p[string-length() > 80]) > 1]"
)
_HEADLINE_MARK, _LINE_MARK = "\u2028", "\u2029"
_BLOCKS = {"p", "div", "li", "br", "h1", "h2", "h3", "header", "footer", "section", "dd", "tr"}


def page_article(html: str, *, is_one_article: bool) -> Article:
    """Extracts a page's article. Unless `is_one_article`, a page of several is refused."""
    with warnings.catch_warnings(action="ignore"):  # of proxies, which are never used
        import trafilatura

    if (tree := trafilatura.load_html(html)) is None:
        return Article("")
    _drop(_comments(tree))
    articles = tree.xpath(_WHOLE_ARTICLES)
    has_main_article = sum(bool(article.xpath(".//h1")) for article in articles) == 1
    if len(articles) > 1 and not (has_main_article or is_one_article):
        advice = "save each one's own page, or read it as one with --format html"
        raise Unreadable(f"the page holds {len(articles)} articles; {advice}")
    page = trafilatura.extract_with_metadata(
        tree, include_comments=False, date_extraction_params={"extensive_search": False}
    )
    if not page:
        return Article("")
    lines = trafilatura.xml.xmltotxt(page.body, False).split("\n")
    paragraphs = [line.strip() for line in lines if line.strip() not in ("", page.title)]
    # The extractor's own name for the site may be a guess from the title or the address.
    outlet = next(iter(tree.xpath("//meta[@property='og:site_name']/@content")), None)
    section = next(iter(tree.xpath("//meta[@property='article:section']/@content")), "")
    day = next(filter(None, _dates(tree, page.url)), None)
    body, fields = "\n\n".join(paragraphs), {"section": str(section)}
    return Article(body, page.title, outlet, str(day) if day else None, page.url, fields=fields)


def _comments(tree: Any) -> Iterator[Any]:
    """The elements that hold readers' comments. The extractor knows only some of them."""
    for element in tree.xpath("//body//*"):
        if _COMMENTS.search(" ".join(element.get(a, "") for a in ("id", "class", "itemtype"))):
            yield element
    # Above the article, such a heading is only a link.
    for heading in tree.xpath("(//p[string-length() > 80])[2]/following::*[self::h2 or self::h3]"):
        if _COMMENTS_HEADING.fullmatch(heading.text_content().strip()):
            yield from (heading, *heading.xpath("following-sibling::*"))


def _drop(elements: Any) -> None:
    for element in list(elements):
        if element.getparent() is not None and not element.xpath(".//h1"):
            element.drop_tree()


def _dates(tree: Any, url: str | None) -> Iterator[date | None]:
    """Yields the days of publication that the page states, the most reliable first.

    The extractor's date is not used: it may be a logo's or a sidebar's, or have today's day.
    """
    metas = [
        (meta.get("property") or meta.get("name") or meta.get("itemprop", ""), meta.get("content"))
        for meta in tree.xpath("//head//meta[@content]")
    ]
    yield from (day_of(value) for name, value in metas if _PUBLISHED.match(name))
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            data = json.loads(script, strict=False)
            for item in data if isinstance(data, list) else data.get("@graph", [data]):
                if re.search("Article|Posting|WebPage", str(item.get("@type"))):
                    yield day_of(str(item.get("datePublished")))
    _drop(tree.xpath(_ASIDES))
    for headline in tree.xpath("(//article//h1)[1]") or tree.xpath("(//h1)[last()]"):
        scope = [tree, *headline.xpath("ancestor::main|ancestor::article")][-1]
        _drop(scope.xpath(".//article"))
        for element in scope.xpath(".//*[@itemprop='datePublished']"):
            yield day_of(element.get("content") or element.get("datetime") or element.text or "")
        lines = _lines(scope, headline)
        first = [line for line in lines if re.search("(?i)(first|originally) published", line)]
        yield dateline("\n\n".join(first)) or dateline("\n\n".join(lines))
    yield from (day_of(value) for name, value in metas if re.fullmatch(r"(?i)(\w+\.)?date", name))
    yield from map(day_of, re.findall(r"/(\d{4}/\w{2,3}/\d\d)/", url or ""))


def _lines(scope: Any, headline: Any) -> list[str]:
    """The lines from the headline on, or all those of an <article>, with its times spelled out."""
    for element in scope.xpath(".//*"):
        if element.tag == "time" and (day := day_of(element.get("datetime", ""))):
            element.text = str(day)
            del element[:]
        # Neighbouring labels, as a name and a date, are set apart by their style alone.
        touching = element.getnext() is not None and not (element.tail or "").strip()
        line_mark = _LINE_MARK if element.tag in _BLOCKS else ""
        headline_mark = _HEADLINE_MARK if element is headline else ""
        element.text = line_mark + headline_mark + (element.text or "")
        element.tail = (line_mark or (" | " if touching else "")) + (element.tail or "")
    above, _, below = scope.text_content().partition(_HEADLINE_MARK)
    lines = (above + below if scope.tag == "article" else below).split(_LINE_MARK)
    return [" ".join(line.split()) for line in lines if line.strip()]
