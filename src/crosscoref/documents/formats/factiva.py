"""Reads exports of Factiva, as RTF, HTML, PDF or text.

An article ends with "Document" and its accession number. With indexing, each part has a code, as HD
for the headline. Without, the parts stand in a fixed order around the word count and the date.
"""

import re

from crosscoref.documents.formats.article import (
    CUT_SHORT,
    Article,
    Unreadable,
    printed_day,
    unlinked,
)

_END = re.compile(r"^(?:AN[ |]+)?\w+ (\w{8}(?:19|20)\d{6}\w{9})\|?$", re.M)
_CODES_ABOVE = "CLM|SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY"
_CODES_BELOW = "CT|RF|ART|IPC|IPD|PUB"
_INDEXES = r"(?:CO|IN|NS|RE)(?=[|\s]+\S+ : )"  # as in "RE fra : France"
_WORDS = r"\d[\d,. ]* ?(?:words|mots|Wörter|palabras|parole|palavras|слов\w*|字|語)"
_WORD_COUNT = re.compile(rf"^{_WORDS}\n+(.*\b\d{{4}}\b.*)$", re.M)  # and the date below it
_CONTENTS_LINE = re.compile(rf"{_WORDS}|\.{{4}}|^Table of Contents$")
_COPYRIGHT = re.compile(r"(?i)copyright|\(c\)|©|rights reserved|\b\d{4}\b.*\.")
_NAMES = re.compile(r"(?:(?:[A-Z][\w.'’-]* ){1,2}[A-Z][\w.'’-]*(?:, | and | & |; |$))+")
# A time of release or the publisher's name follows the text.
_CLOSING = re.compile(r"\nReleased: \S+\Z|(?<=[.!?\"”)])\n+[A-Z][^\n.!?\"”:\d]{1,50}\Z")
_HEADLINE_MARK = "\ue002"


def mark_headlines(html: str) -> str:
    """Marks headlines in the HTML, since plain text hardly tells them from sections and bylines."""
    return re.sub(r"""class=["'][a-z]{2,4}Headline["'][^<>]*>""", rf"\g<0>{_HEADLINE_MARK}", html)


def articles(text: str) -> list[Article] | None:
    *parts, rest = _END.split(unlinked(text))
    if not (parts and (_is_coded(parts[0]) or _WORD_COUNT.search(parts[0]))):
        return None
    if _is_coded(rest) or _WORD_COUNT.search(rest):
        raise Unreadable(f"article {len(parts) // 2 + 1} has no end, {CUT_SHORT}")
    return [
        (_coded if _is_coded(piece) else _uncoded)(piece, f"factiva-{number}")
        for piece, number in zip(parts[::2], parts[1::2], strict=True)
    ]


def _is_coded(piece: str) -> bool:
    return all(re.search(rf"^{code}\b", piece, re.M) for code in ("HD", "PD", "SN"))


def _coded(piece: str, id_: str) -> Article:
    # If codes stand alone or in cells, a paragraph that starts "ART lovers" is not taken for one.
    end = r"(?:\||$)" if re.search(r"^SN(?:\||$)", piece, re.M) else r"(?: |$)"
    piece = piece.replace(_HEADLINE_MARK, "")
    head, *below = re.split(rf"^(?=(?:LP|TD){end})", piece, maxsplit=1, flags=re.M)
    parts = re.split(rf"^({_CODES_ABOVE}){end}", head, flags=re.M)[1:]
    parts += re.split(rf"^(LP|TD|{_CODES_BELOW}|{_INDEXES}){end}", "".join(below), flags=re.M)[1:]
    fields = {code: text.strip("| \n") for code, text in zip(parts[::2], parts[1::2], strict=True)}
    subjects = re.findall(r"\w+ : ([^|]*[^|\s])", fields.get("NS", ""))
    return Article(
        "\n\n".join(fields.get(name, "") for name in ("LP", "TD")),
        fields.get("HD"),
        fields.get("SN"),
        printed_day(fields.get("PD", "")),
        id=id_,
        fields={
            "section": fields.get("SE"),
            "byline": fields.get("BY"),
            "genre": "; ".join(subjects),
        },
    )


def _uncoded(piece: str, id_: str) -> Article:
    if not (header := _WORD_COUNT.search(piece)):
        raise Unreadable(f"the article {id_} lacks Factiva's word count and date")
    section, title, byline = _heading(piece[: header.start()])
    outlet, body = _outlet_and_body(piece[header.end() :])
    fields = {"section": section, "byline": byline}
    return Article(body, title, outlet, printed_day(header[1]), id=id_, fields=fields)


def _outlet_and_body(text: str) -> tuple[str | None, str]:
    """Splits off the short lines above the body: a time, outlet, code, page and copyright."""
    lines = list(re.finditer(r".+", text[:3000]))[:10]
    outlet = next((line[0] for line in lines if not re.match(r"\d\d?[:.]\d\d", line[0])), None)
    n_short = next((n for n, line in enumerate(lines) if len(line[0]) > 60), len(lines))
    copyrights = [line for line in lines[2 : n_short + 1] if _COPYRIGHT.search(line[0])]
    above_body = copyrights[:1] or lines[: min(n_short, 3)]
    body = text[above_body[-1].end() :] if above_body else text
    return outlet, _CLOSING.sub("", body.rstrip())


def _heading(text: str) -> tuple[str | None, str | None, str | None]:
    """The section, headline and byline, from the paragraphs above the word count."""
    parts = [part.strip() for part in text.split("\n\n") if part.strip()][-4:]
    contents_end = [n + 1 for n, part in enumerate(parts) if _CONTENTS_LINE.search(part)]
    parts = parts[max(contents_end, default=0) :] or parts[-1:]
    if not parts:
        return None, None, None

    def likeness_to_headline(n: int) -> tuple[bool, bool, int]:
        return _HEADLINE_MARK in parts[n], not _NAMES.fullmatch(parts[n]), len(parts[n])

    bylines = [n for n, part in enumerate(parts) if n > 0 and re.match(r"(?i)by\b", part)]
    best = max(range(min(bylines, default=len(parts))), key=likeness_to_headline)
    section = parts[best - 1] if best > 0 else None
    byline = parts[best + 1] if best + 1 < len(parts) else None
    return section, parts[best].replace(_HEADLINE_MARK, ""), byline
