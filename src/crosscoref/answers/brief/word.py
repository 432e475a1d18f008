"""Writes the brief as a Word document. python-docx is imported late, as it is slow to load."""

import io
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from crosscoref.answers.brief.content import SIGNATURE, Brief, Piece, one_line

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

_ROW, _CREDIT = "Development", "Sources"  # paragraph styles, which the reader may restyle in Word


def render(brief: Brief) -> bytes:
    document = _blank_document(brief.title)
    document.add_heading(brief.title, level=0)
    document.add_paragraph(brief.summary)
    for title, rows in brief.sections:
        document.add_heading(title, level=1)
        for row in rows:
            paragraph = document.add_paragraph(style=_ROW)
            paragraph.add_run(row.date).bold = True
            paragraph.add_run("\t")
            if row.marks:
                paragraph.add_run(f"({', '.join(row.marks)}) ").italic = True
            paragraph.add_run(row.text)
            credit = document.add_paragraph(style=_CREDIT)
            for piece in row.credit:
                _add_piece(credit, piece)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank_document(title: str) -> "Document":
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import Cm, Pt, RGBColor

    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title, "", SIGNATURE
    properties.created = properties.modified = datetime.now(UTC)
    document.styles["Normal"].font.name = "Calibri"
    row, credit = (document.styles.add_style(n, WD_STYLE_TYPE.PARAGRAPH) for n in (_ROW, _CREDIT))
    for style in (row, credit):
        style.base_style = document.styles["Normal"]
        style.paragraph_format.left_indent = Cm(2.6)
    row.paragraph_format.first_line_indent = Cm(-2.6)  # the date hangs in the margin
    row.paragraph_format.space_before, row.paragraph_format.space_after = Pt(6), Pt(1)
    row.paragraph_format.keep_with_next = True
    credit.font.size, credit.font.color.rgb = Pt(9), RGBColor(0x54, 0x5C, 0x68)
    return document


def _add_piece(paragraph: "Paragraph", piece: Piece) -> None:
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    run = paragraph.add_run(piece.text)
    if piece.link:
        # python-docx reads hyperlinks but cannot add one, so the run is wrapped by hand.
        address = one_line(piece.link)
        relation = paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        hyperlink = OxmlElement("w:hyperlink", {qn("r:id"): relation})
        run.element.addprevious(hyperlink)
        hyperlink.append(run.element)
        run.underline = True
