"""Reads exports of Factiva as XML."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from crosscoref.documents.formats.article import Article, Unreadable, printed_day


def articles(text: str) -> list[Article] | None:
    if not re.search(r"<(?:\w+:)?accessionNo>", text):
        return None
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise Unreadable(f"not valid XML: {error}") from None
    return [_article(element) for element in root.iterfind(".//{*}accessionNo/..")]


def _article(element: Element) -> Article:
    def texts(path: str) -> list[str]:
        found = element.iterfind("/".join(f"{{*}}{name}" for name in path.split("/")))
        return [" ".join("".join(part.itertext()).split()) for part in found]

    def text(path: str) -> str:
        return " ".join(texts(path))

    return Article(
        "\n\n".join(texts("leadParagraph/paragraph") + texts("tailParagraphs/paragraph")),
        text("headline"),
        text("sourceName"),
        printed_day(text("publicationDate")),
        id=f"factiva-{text('accessionNo')}",
        fields={
            "section": text("sectionName"),
            "byline": text("byline"),
            "genre": "; ".join(texts("newsSubject/name")),
        },
    )
