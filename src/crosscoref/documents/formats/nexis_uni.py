"""Reads exports of Nexis Uni and Lexis Advance, as Word, RTF, PDF or text.

An article is its headline, outlet, date, copyright and labelled fields, then "Body", the text, and
"End of Document". A cover page may list the headlines first.
"""

import re

from crosscoref.documents.formats.article import (
    CUT_SHORT,
    LINK,
    Article,
    Unreadable,
    printed_day,
    unlinked,
)

_END = re.compile(r"^(?:End of Document|Ende des Dokuments|Fin du document)$", re.M | re.I)
_BODY = re.compile(r"^Body$", re.M)
_AFTER_BODY = re.compile(r"^(?:Load-Date:|(?:Classification|Graphic)$)", re.M)
_FIELD = re.compile(r"^(Section|Length|Byline|Dateline|Highlight|Document-Type): ?(.*)", re.M)
_COPYRIGHT = re.compile(r"(?:Copyright|©|\(c\)) .*(?:\d{4}|(?i:reserved))")
_COVER = re.compile(r"^(?:Job Number|Client/Matter|Search Terms|Results for):", re.M)
_YEAR = re.compile(r"\b(?:18|19|20)\d\d\b")
_ITEM = re.compile(r"urn(?::|%3A)contentItem(?::|%3A)([\w-]+)")


def articles(text: str) -> list[Article] | None:
    if not (_END.search(text) and re.search(r"^(?:Body$|Load-Date: |Length: \d)", text, re.M)):
        return None
    *pieces, rest = _END.split(text)
    if _BODY.search(rest):
        raise Unreadable(f"article {len(pieces) + 1} has no end, {CUT_SHORT}")
    return [_article(piece, number) for number, piece in enumerate(pieces, 1)]


def _article(piece: str, number: int) -> Article:
    head, body = [*_BODY.split(piece, maxsplit=1), ""][:2]
    fields = dict(_FIELD.findall(unlinked(head))) | dict(_FIELD.findall(_after_body(body)))
    lines = _heading(_AFTER_BODY.split(head)[0])
    # The headline may name a year too, and an edition may follow the date.
    dated = [n for n, line in enumerate(lines) if n > 1 and _YEAR.search(unlinked(line))]
    if not dated:
        raise Unreadable(f"article {number} lacks Nexis Uni's headline, outlet and date")
    *above, outlet, date = lines[: dated[-1] + 1]
    # Where links survive, the headline is the last line that links to the article.
    if links := [n for n, line in enumerate(above) if "contentItem" in line]:
        title, outlet = above[links[-1]], [*above, outlet][links[-1] + 1]
    else:
        title = above[-1] if _COVER.search(head) else " ".join(above)
    url = next(iter(LINK.findall(title)), None)
    item = _ITEM.search(url or "")
    kept = {"section": "Section", "byline": "Byline", "genre": "Document-Type"}
    return Article(
        _AFTER_BODY.split(body)[0],
        title,
        outlet,
        printed_day(date),
        url,
        id=item and f"nexis-{item[1]}",
        fields={name: fields.get(label) for name, label in kept.items()},
    )


def _after_body(body: str) -> str:
    return "".join(_AFTER_BODY.split(body, maxsplit=1)[1:])


def _heading(head: str) -> list[str]:
    """The lines above the copyright and the labelled fields."""
    lines = [line for line in head.split("\n") if unlinked(line).strip()]
    for number, line in enumerate(lines):
        if number > 2 and (_COPYRIGHT.match(line) or _FIELD.match(line)):
            return lines[:number]
    return lines
