"""Chooses the part of a document that its story is found from."""

from crosscoref.documents.fields import news_text
from crosscoref.documents.sources import source_of
from crosscoref.documents.types import Document
from crosscoref.reading.syntax.segments import paragraphs

_TOP = 500  # characters, within which a text repeats its headline


def story_text(document: Document) -> str:
    """Its headline and then its paragraphs, without furniture."""
    text, title = news_text(document), source_of(document).title
    if text != document.text:
        text = "\n\n".join(text[start:end].strip() for start, end in paragraphs(text))
    if title and title.lower() not in " ".join(text[:_TOP].lower().split()):
        return f"{title}\n\n{text}"
    return text
