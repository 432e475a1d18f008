"""Reads a file by what it holds, whatever its name: an export, a feed, a web page or one text."""

import logging
from pathlib import Path

from crosscoref.documents.formats import (
    factiva,
    factiva_xml,
    feeds,
    lexisnexis,
    nexis_uni,
    pdf,
    proquest,
    rtf,
    word,
)
from crosscoref.documents.formats.article import Article, OtherType, Unreadable, unlinked
from crosscoref.documents.formats.pages import page_article
from crosscoref.documents.formats.unknown import sign_of_several
from crosscoref.documents.markup import evenly_spaced, html_text, is_html_element, root_of
from crosscoref.errors import first_line

LONGEST_FILE = 50_000_000  # characters; a page saved as one file holds its images
_CONTAINERS = {b"PK\x03\x04": ("Word", word), b"{\\rtf": ("RTF", rtf), b"%PDF-": ("PDF", pdf)}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKUP_FORMATS = (feeds, factiva_xml)
_LAYOUTS = (proquest, nexis_uni, lexisnexis, factiva)

Content = list[Article] | Article | str  # an export's articles, a web page, or one text

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it reports each flaw that it mends


def extracted_text(path: Path) -> str | None:
    """The text of a Word, RTF or PDF file. None if it is none of these."""
    with path.open("rb") as file:
        head = file.read(20).removeprefix(b"\xef\xbb\xbf").lstrip()
    if head.startswith(_OLD_OFFICE):
        raise OtherType("an old or locked Word or Excel file; save it as .docx or CSV")
    for signature, (kind, module) in _CONTAINERS.items():
        if head.startswith(signature):
            try:
                return evenly_spaced(module.text_of(path))
            except Unreadable:
                raise
            except Exception as error:  # the libraries raise all kinds on a damaged file
                raise Unreadable(f"not a readable {kind} file: {first_line(error)}") from None
    return None


def content_of(text: str, *, is_page: bool = False, is_one_article: bool = False) -> Content:
    """Reads a text as an export, a feed, a web page or plain text.

    `is_page` says that it is HTML however it starts. `is_one_article` says that the user has asked
    for it to be read as one article.
    """
    if len(text) > LONGEST_FILE:
        raise Unreadable(f"longer than the limit of {LONGEST_FILE:,} characters a file; split it")
    root = root_of(text)
    for module in _MARKUP_FORMATS if root else ():
        if (articles := module.articles(text)) is not None:
            return articles
    is_page = is_page or (root or "").lower() in ("html", "head", "meta")
    is_fragment = is_html_element(root or "") and not text.lstrip().startswith("<?xml")
    if root and not (is_page or is_fragment):
        raise OtherType(f"markup that we cannot read, <{root}>; convert it to CSV or JSON Lines")
    visible = html_text(factiva.mark_headlines(text)) if root or is_page else evenly_spaced(text)
    for layout in _LAYOUTS:
        if articles := layout.articles(visible):
            return articles
    page = page_article(text, is_one_article=is_one_article) if is_page else None
    if not is_one_article and (sign := sign_of_several(page.body if page else visible)):
        format = "html" if page else "text"
        raise Unreadable(
            f"seems to hold several articles, in a layout that we do not know: it repeats {sign}; "
            f"save one a file or a row, or read it as one with --format {format}"
        )
    return page or (visible if root else unlinked(text))
