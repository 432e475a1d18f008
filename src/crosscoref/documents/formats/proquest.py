"""Reads exports of ProQuest as text.

Lines of underscores part the articles. Each is its headline, then paragraphs such as "Full text:"
and "Publication date:". Which of these there are depends on what was chosen when exporting.
"""

import re

from crosscoref.documents.formats.article import Article, printed_day

_RULE = re.compile(r"(?:\A|\n)_{50,}(?:\n\n|\n(?=Document \d)|\Z)")
_LABELS = (
    "Author|Publication info|Abstract(?: \\(\\w+\\))?|Links|Full text|Subject|Location|People|Title"
    "|Company / organization|Business indexing term|Classification|Identifier / keyword|Ethnicity"
    "|(?:Narrow|Broad|Publication) subject|Publication (?:title|year|date)|Section|Publisher|URL"
    "|Volume|Issue|Pages|First page|Number of pages|Year|Dateline|Column|Credit|ISSN|CODEN|DOI"
    "|(?:Place|Country|Language) of publication|(?:Source|Document) type|Document (?:URL|feature)"
    "|ProQuest document ID|Accession number|Copyright|Last updated|Database|Product name"
)
_FIELD = re.compile(rf"(?:\A|\n\n)({_LABELS}): ?", re.I)
_ARTICLE_FIELDS = {"publication info", "publication title", "proquest document id"}


def articles(text: str) -> list[Article] | None:
    pieces = _RULE.split(text)
    if len(pieces) == 1 and len(re.findall(r"^ProQuest document ID: ", text, re.M)) != 1:
        return None
    # The cover, the table of contents and the closing terms have none of an article's fields.
    found = [_fields(piece.strip()) for piece in pieces]
    return [_article(fields) for fields in found if _ARTICLE_FIELDS & fields.keys()] or None


def _fields(piece: str) -> dict[str, str]:
    top, *parts = _FIELD.split(piece)
    fields = {"top": re.sub(r"\ADocument \d+ of \d+\s*", "", top)}
    for label, value in zip(parts[::2], parts[1::2], strict=True):
        fields[label.lower().partition(" (")[0]] = value.strip()
    return fields


def _article(fields: dict[str, str]) -> Article:
    texts = (fields.get(name, "") for name in ("full text", "abstract"))
    body = next((t for t in texts if t and not re.fullmatch(r"No(t|ne) available\.?", t)), "")
    # Such as "Tarn Post ; Leeds [Leeds]05 Mar 2024: A.1.", which a link may follow.
    citation, *links = fields.get("publication info", "").split("\n\n")
    outlet = re.split(r" ?[;\[]", fields.get("publication title") or citation)[0]
    url = fields.get("document url") or next((s for s in links if s.startswith("http")), None)
    number = fields.get("proquest document id") or "".join(re.findall(r"docview/(\d+)", url or ""))
    return Article(
        body.replace("\n", "\n\n"),  # each line is a paragraph
        fields.get("title") or fields["top"].partition("\n\n")[0],
        outlet,
        printed_day(fields.get("publication date") or citation),
        url,
        id=f"proquest-{number.split()[0]}" if number else None,
        fields={
            "section": fields.get("section"),
            "byline": fields.get("author"),
            "genre": fields.get("document type"),
        },
    )
