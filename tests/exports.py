"""Two invented articles, written in the layout of each export."""

import io
import json
import textwrap
from datetime import date
from html import escape
from typing import NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


class Story(NamedTuple):
    title: str
    outlet: str
    day: date
    section: str
    paragraphs: list[str]
    number: str  # what a database makes its id from

    @property
    def url(self):
        return f"https://news.example/{self.number}"


STORIES = [
    Story(
        "Mill of 1890 burns down",
        "Tarn Post",
        date(2024, 3, 5),
        "News",
        [
            "The paper mill on the river Tarn burned down on Monday, and nobody was hurt, said "
            "Zoë Müller of the police & fire service, who was the first to get there.",
            "ART lovers had hoped to save it.",
            "MULLER: We do not know the cause.",
        ],
        "111",
    ),
    Story(
        "Let the walls stand",
        "Valley Echo (Leeds)",
        date(2024, 3, 7),
        "Opinion",
        ["The council will decide next month whether the walls are to be pulled down."],
        "222",
    ),
]


def nexis_uni(stories):
    """Paragraphs, as text or as (text, link)."""

    def headline(story):
        link = f"https://advance.lexis.com/api/document?id=urn:contentItem:{story.number}&context=1"
        return story.title, link

    yield from ["Date and Time: Sunday, May 5, 2024 4:36:00 PM EDT", "Job Number: 17"]
    for story in stories:
        yield from [headline(story), "Client/Matter: -None-", "Timeline: Jan 01, 2024 to May 2024"]
    for story in stories:
        yield from [headline(story), story.outlet, f"{story.day:%B %d, %Y %A}", "Edition 1"]
        yield from ["Copyright 2024 Papers Ltd All Rights Reserved", f"Section:\xa0{story.section}"]
        yield from ["Length:\xa040 words", "Byline:\xa0Ann Lee", "Body", *story.paragraphs]
        yield from ["Graphic", "The mill in May", "Classification", "Language:\xa0ENGLISH"]
        yield from ["Load-Date:\xa0April 1, 2024", "End of Document"]


def lexisnexis(stories):
    yield from ["Download Request: Selected Items: 1-2", "Time Of Request: May 5, 2024"]
    for number, story in enumerate(stories, 1):
        yield from [f"{number} of {len(stories)} DOCUMENTS", story.outlet]
        yield from [f"{story.day:%B %d, %Y %A}", "Late Edition", story.title, "BYLINE: Ann Lee"]
        yield from [f"SECTION: {story.section}", "LENGTH: 40 words", *story.paragraphs]
        yield from ["LOAD-DATE: April 1, 2024", "GRAPHIC: The mill", "Copyright 2024 Papers Ltd"]


def old_lexisnexis(stories):
    for number, story in enumerate(stories, 1):
        yield from [f"{number} of 9 DOCUMENTS", "Copyright 2024 Papers Ltd", story.outlet]
        yield from [f"{story.day:%B %d, %Y}", f"SECTION: {story.section}", "LENGTH: 40 words"]
        yield from [f"HEADLINE: {story.title}", "BODY:", *story.paragraphs, "LANGUAGE: ENGLISH"]


def accession(story):
    return f"TARN0000{story.day:%Y%m%d}ek3500{story.number}"


def factiva(stories):
    for story in stories:
        yield from [
            story.section,
            story.title,
            "Annabel Leighton-Smythe and Tom Varga",
            "40 Wörter",
        ]
        yield from [f"{story.day.day} März 2024", "10:15", story.outlet, "TARN", "3", "Englisch"]
        yield from ["(c) 2024 Papers Ltd", *story.paragraphs, "Papers Ltd (Full Text)"]
        yield f"Dokument {accession(story)}"
    yield from ["Search Summary", "Timestamp 5 May 2024"]


def coded_factiva(stories):
    for story in stories:
        first, *others = story.paragraphs
        yield from ["SE", story.section, "HD", story.title, "WC", "40 words"]
        yield from ["PD", f"{story.day:%d %B %Y}", "SN", story.outlet, "LP", first, "TD", *others]
        yield from [
            "RE",
            "uk : United Kingdom",
            "PUB",
            "Papers",
            "AN",
            f"Document {accession(story)}",
        ]


def proquest(stories):
    rule = "_" * 60
    parts = [rule, "Report Information from ProQuest", rule, "Table of contents", "1. Mill", rule]
    for number, story in enumerate(stories, 1):
        parts += [f"Document {number} of 2", story.title, "Author: Lee, Ann"]
        parts += [f"Publication info: {story.outlet} ; Leeds [Leeds]{story.day:%d %b %Y}: A.1."]
        parts += ["Abstract: A summary.", "Full text: " + "\n".join(story.paragraphs)]
        parts += [f"Section: {story.section}", f"ProQuest document ID: {story.number}"]
        parts += [f"Document URL: {story.url}", "Last updated: 2024-04-01", rule]
    return "\n\n".join([*parts, "Contact us"]).encode()


def factiva_xml(stories):
    articles = "".join(
        f"<ppsarticle><article><accessionNo>{accession(s)}</accessionNo>"
        f"<headline><paragraph><hlt>{s.title[:3]}</hlt>{s.title[3:]}</paragraph></headline>"
        f"<publicationDate><date>{s.day}</date></publicationDate><sourceName>{s.outlet}"
        f"</sourceName><sectionName>{s.section}</sectionName><tailParagraphs>"
        f"{_tagged('paragraph', s.paragraphs)}</tailParagraphs></article></ppsarticle>"
        for s in stories
    )
    return f'<PPSResponse><set xmlns="http://a.example/">{articles}</set></PPSResponse>'.encode()


def rss(stories):
    items = "".join(
        f"<item><title>{s.title}</title><link>{s.url}</link><guid>{s.url}</guid>"
        f"<category>{s.section}</category><pubDate>{s.day:%a, %d %b %Y} 23:30:00 -0500</pubDate>"
        f'<source url="https://a.example">{s.outlet}</source><description>Short.</description>'
        f"<content:encoded><![CDATA[{_tagged('p', s.paragraphs)}]]></content:encoded></item>"
        for s in stories
    )
    root = '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
    return f'<?xml version="1.0"?>{root}<channel><title>All</title>{items}</channel></rss>'.encode()


def atom(stories):
    entries = "".join(
        f'<entry><title>{s.title}</title><link href="{s.url}"/><id>{s.number}</id>'
        f'<category term="{s.section}"/><published>{s.day}T08:00:00Z</published>'
        f"<updated>2024-04-01T08:00:00Z</updated><source><title>{s.outlet}</title></source>"
        f'<content type="html">{escape(_tagged("p", s.paragraphs))}</content></entry>'
        for s in stories
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode()


def newsapi(stories):
    articles = [
        {
            "source": {"id": None, "name": s.outlet},
            "title": s.title,
            "description": s.paragraphs[0],
            "url": s.url,
            "section": s.section,
            "publishedAt": f"{s.day}T08:00:00Z",
            "content": _tagged("p", s.paragraphs),
        }
        for s in stories
    ]
    removed = {"title": "[Removed]", "content": "[Removed]", "url": "https://removed.com"}
    return json.dumps({"status": "ok", "articles": [*articles, removed]}).encode()


def nested_reply(stories):
    results = [
        {
            "webTitle": s.title,
            "webUrl": s.url,
            "section": s.section,
            "publication": s.outlet,
            "webPublicationDate": str(s.day),
            "fields": {"body": _tagged("p", s.paragraphs)},
        }
        for s in stories
    ]
    return json.dumps({"response": {"pages": 1, "results": results}}, indent=2).encode()


def _tagged(tag, paragraphs):
    return "".join(f"<{tag}>{escape(paragraph)}</{tag}>" for paragraph in paragraphs)


def _pairs(paragraphs):
    return [(p, None) if isinstance(p, str) else p for p in paragraphs]


def as_text(paragraphs):
    wrapped = (textwrap.fill(text, 78) for text, _ in _pairs(paragraphs))
    return "\n\n".join(wrapped).replace("\n", "\r\n").encode("utf-8-sig")


def as_html(paragraphs):
    body = _tagged("p", (text for text, _ in _pairs(paragraphs)))
    return f"<HTML><HEAD><TITLE>x</TITLE><STYLE>p {{}}</STYLE></HEAD>{body}</HTML>".encode()


def as_rtf(paragraphs):
    parts = []
    for text, link in _pairs(paragraphs):
        text = "".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text)
        field = rf'{{\field{{\*\fldinst{{HYPERLINK "{link}"}}}}{{\fldrslt{{\b {text}}}}}}}'
        parts.append(rf"\pard {field if link else text}\par ")
    return (r"{\rtf1\ansi " + "".join(parts) + "}").encode()


def as_docx(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for text, link in _pairs(paragraphs):
        paragraph = document.add_paragraph()
        run = paragraph.add_run(text)
        if link:
            element = OxmlElement("w:hyperlink")
            element.set(
                qn("r:id"), document.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, True)
            )
            element.append(run.element)
            paragraph._p.append(element)
    document.save(file)
    return file.getvalue()


def as_pdf(paragraphs):
    lines = [line for text, _ in _pairs(paragraphs) for line in textwrap.wrap(text, 90)]
    writer, file, stream = PdfWriter(), io.BytesIO(), DecodedStreamObject()
    shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in ["Page 1 of 1", *lines])
    stream.set_data(f"BT /F 10 Tf 12 TL 50 1900 Td {shown}ET".encode())
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = {
        NameObject(k): NameObject(v) for k, v in (font | {"/Encoding": "/WinAnsiEncoding"}).items()
    }
    fonts = DictionaryObject({NameObject("/F"): DictionaryObject(font)})
    page = writer.add_blank_page(600, 2000)
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    page.replace_contents(stream)
    writer.write(file)
    return file.getvalue()
