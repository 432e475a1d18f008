"""Extracts the text of a Word file (.docx), tables included."""

import zipfile
from pathlib import Path

from crosscoref.documents.formats.article import OtherType, Unreadable, linked

_LARGEST_UNPACKED = 1 << 30  # bytes
_IN_BODY = "[not(ancestor::w:txbxContent)]"  # Word stores each text box twice


def text_of(path: Path) -> str:
    import docx

    with zipfile.ZipFile(path) as archive:
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise OtherType("a ZIP archive or a spreadsheet; unpack it, or save it as CSV")
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            raise Unreadable(f"unpacks to more than the limit of {_LARGEST_UNPACKED:,} bytes")
    document, paragraphs = docx.Document(str(path)), []
    # The library's own `paragraphs` and `text` leave out tables and tracked insertions.
    for paragraph in document.element.body.xpath(f".//w:p{_IN_BODY}"):
        links = filter(None, map(document.part.rels.get, paragraph.xpath("w:hyperlink/@r:id")[:1]))
        runs = paragraph.xpath(f".//w:r{_IN_BODY}[not(ancestor::w:del or ancestor::w:moveFrom)]")
        marks = "".join(linked(link.target_ref) for link in links)
        paragraphs.append(marks + "".join(run.text for run in runs).strip())
    return "\n\n".join(paragraphs)
