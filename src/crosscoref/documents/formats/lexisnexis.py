"""Reads exports of LexisNexis Academic and Nexis.com, as text, HTML, RTF or Word.

An article is "1 of 10 DOCUMENTS", its outlet, date, headline and labelled fields, then the text,
more labelled fields, and a copyright. Older exports label the headline and the text too.
"""

import re

from crosscoref.documents.formats.article import Article, Unreadable, printed_day, unlinked

_COUNT = r"\d[\d,.]* (?:of|von|de|di|van|sur) \d[\d,.]*"
_START = re.compile(rf"^(?:FOCUS - )?(?:{_COUNT} DO[CK]UMENT\w*|Do[ck]ument\w? {_COUNT})$", re.M)
# Only these are labels, since a transcript names its speakers in the same way.
_ABOVE = (
    "BYLINE SECTION LENGTH DATELINE HIGHLIGHT HEADLINE SOURCE NAME GUESTS SERIES BODY "
    "AUTOR RUBRIK LÄNGE AUTEUR RUBRIQUE LONGUEUR ORIGINE-DEPECHE"
).split()
_BELOW = (
    "LOAD-DATE LANGUAGE GRAPHIC PUBLICATION-TYPE DOCUMENT-TYPE PUB-TYPE JOURNAL-CODE URL TYPE "
    "CORRECTION-DATE SUBJECT GEOGRAPHIC ACC-NO UPDATE-DATE SPRACHE GRAFIK DATE-CHARGEMENT LANGUE"
).split()
_LABELLED = re.compile(rf"({'|'.join(_ABOVE + _BELOW)}):\s*(.*)", re.S)
_PARAGRAPH_BREAK = re.compile(rf"\n\n|\n(?=(?:{'|'.join(_ABOVE + _BELOW)}):)")
_LENGTH = re.compile(r"^(?:LENGTH|LÄNGE|LONGUEUR): \d.*", re.M)
_COPYRIGHT = re.compile(r"Copyright (?:\(c\) |© )?\d{4}|All Rights Reserved$")
_YEAR = re.compile(r"\b(?:18|19|20)\d\d\b")
_LONGEST_HEADING = 4  # paragraphs of edition and headline, between the date and the first label


def articles(text: str) -> list[Article] | None:
    text = unlinked(text)
    counted = re.search(rf"^{_COUNT} DOCUMENTS?$", text, re.M)
    if not (_START.search(text) and (counted or _LENGTH.search(text))):
        return None
    pieces = _START.split(_LENGTH.sub(r"\g<0>\n", text))[1:]  # the first is the cover page
    return [_article(piece, number) for number, piece in enumerate(pieces, 1)]


def _article(piece: str, number: int) -> Article:
    paragraphs = list(filter(None, map(str.strip, _PARAGRAPH_BREAK.split(piece))))
    outlet, date, paragraphs = _outlet_and_date(paragraphs)
    if not outlet:
        raise Unreadable(f"article {number} lacks LexisNexis's outlet and date")
    labels = [_label(paragraph) for paragraph in paragraphs]
    numbers = range(len(labels))
    heading_end = next((n for n in numbers[:_LONGEST_HEADING] if labels[n] in _ABOVE), 1)
    # The body lies between the two runs of labelled fields.
    start = next((n for n in numbers[heading_end:] if labels[n] not in _ABOVE), len(labels))
    end = next((n for n in numbers[start:] if labels[n] in _BELOW), len(labels))
    labelled = map(_LABELLED.match, paragraphs[:start] + paragraphs[end:])
    fields = {found[1]: found[2] for found in labelled if found}
    body = [fields.get("BODY", ""), *paragraphs[start:end]]
    if _COPYRIGHT.match(body[-1]):
        body.pop()

    def value(*names: str) -> str | None:
        return next((" ".join(fields[name].split()) for name in names if name in fields), None)

    return Article(
        "\n\n".join(body),
        value("HEADLINE") or "".join(paragraphs[:heading_end][-1:]),
        outlet,
        printed_day(date),
        value("URL"),
        fields={
            "section": value("SECTION", "RUBRIK", "RUBRIQUE"),
            "byline": value("BYLINE", "AUTOR", "AUTEUR"),
            "genre": value("DOCUMENT-TYPE", "TYPE"),
        },
    )


def _outlet_and_date(paragraphs: list[str]) -> tuple[str, str, list[str]]:
    """The outlet, the line with the date, and the paragraphs after the one that has that line."""
    outlet = ""
    for number, paragraph in enumerate(paragraphs[:6]):
        for line in paragraph.split("\n"):
            if outlet and _YEAR.search(line) and not _COPYRIGHT.match(line):
                return outlet, line, paragraphs[number + 1 :]
            outlet = outlet or ("" if _COPYRIGHT.match(line) else line)
    return "", "", []


def _label(paragraph: str) -> str | None:
    return found[1] if (found := _LABELLED.match(paragraph)) else None
