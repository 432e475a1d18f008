"""Extracts the text of a PDF file. Scanned pages have none."""

import re
from pathlib import Path

from crosscoref.documents.formats.article import OtherType, paragraphs_of

_PAGE_NUMBER = re.compile(r"(?i)page \d+ of \d+.{0,60}")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def text_of(path: Path) -> str:
    from pypdf import PdfReader

    text = "\n".join(page.extract_text() for page in PdfReader(path).pages).translate(_LIGATURES)
    lines = [line for line in map(str.strip, text.splitlines()) if not _PAGE_NUMBER.fullmatch(line)]
    if not any(lines):
        raise OtherType("the PDF holds no text; a scan needs text recognition (OCR) first")
    return paragraphs_of(lines)
