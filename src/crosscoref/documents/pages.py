"""Saved web pages, without their menus, advertisements and comments."""

import warnings
from importlib.util import find_spec

from crosscoref.errors import CrosscorefError

ADVICE = "install the `web` extra"
LONGEST_PAGE = 50_000_000  # characters; a page saved as one file holds its images


def can_read_pages() -> bool:
    return find_spec("trafilatura") is not None


def page_record(html: str, name: str) -> dict[str, str]:
    """The article's `text`, with its `title` and `date` if the page gives them."""
    if not can_read_pages():
        raise CrosscorefError(f"{name}: to read web pages, {ADVICE}")
    if len(html) > LONGEST_PAGE:
        raise CrosscorefError(
            f"{name}: longer than the limit of {LONGEST_PAGE:,} characters a page"
        )
    with warnings.catch_warnings(action="ignore"):  # of proxies, which are never used
        import trafilatura

    page = trafilatura.extract_with_metadata(
        html,
        include_comments=False,
        # An extensive search would take any year on the page for the date.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if not page:
        return {"text": ""}
    lines = trafilatura.xml.xmltotxt(page.body, False).split("\n")
    paragraphs = [line.strip() for line in lines if line.strip() not in ("", page.title)]
    record = {"text": "\n\n".join(filter(None, [page.title, *paragraphs]))}
    return record | {name: value for name in ("title", "date") if (value := getattr(page, name))}
