"""Exports of Factiva, as RTF, HTML, PDF or text.

An article ends with "Document" and its accession number. With indexing, each part has a code, as HD
for the headline. Without, the parts stand in a fixed order around the word count and the date.
"""

import re

from crosscoref.documents.formats.article import Article, Unreadable, printed_day, unlinked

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
    """Only a page's markup surely tells the headline from the section and the byline."""
    return re.sub(r"""class=["'][a-z]{2,4}Headline["'][^<>]*>""", rf"\g<0>{_HEADLINE_MARK}", html)


def articles(text: str) -> list[Article] | None:
    *parts, rest = _END.split(unlinked(text))
    if not (parts and (_is_coded(parts[0]) or _WORD_COUNT.search(parts[0]))):
        return None
    if _is_coded(rest) or _WORD_COUNT.search(rest):
        raise Unreadable(f"article {len(parts) // 2 + 1} has no end, so the export is cut short")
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
    # Below the date: a time, the outlet, its code, an edition and page, the language, a copyright.
    lines = list(re.finditer(r".+", piece[header.end() :][:3000]))[:10]
    outlet = next((line[0] for line in lines if not re.match(r"\d\d?[:.]\d\d", line[0])), None)
    short = next((n for n, line in enumerate(lines) if len(line[0]) > 60), len(lines))
    last = next((line for line in lines[2 : short + 1] if _COPYRIGHT.search(line[0])), None)
    start = header.end() + (last.end() if last else lines[min(short, 3) - 1].end() if short else 0)
    body = _CLOSING.sub("", piece[start:].rstrip())
    fields = {"section": section, "byline": byline}
    return Article(body, title, outlet, printed_day(header[1]), id=id_, fields=fields)


def _heading(text: str) -> tuple[str | None, str | None, str | None]:
    """The section, headline and byline, from the paragraphs above the word count."""
    parts = [part.strip() for part in text.split("\n\n") if part.strip()][-4:]
    listed = [n + 1 for n, part in enumerate(parts) if _CONTENTS_LINE.search(part)]
    parts = parts[max(listed, default=0) :] or parts[-1:]
    if not parts:
        return None, None, None
    bylines = [n for n, part in enumerate(parts) if n and re.match(r"(?i)by\b", part)]
    candidates = range(bylines[0] if bylines else len(parts))
    best = max(
        candidates,
        key=lambda n: (_HEADLINE_MARK in parts[n], not _NAMES.fullmatch(parts[n]), len(parts[n])),
    )
    section, byline = parts[best - 1] if best else None, next(iter(parts[best + 1 :]), None)
    return section, parts[best].replace(_HEADLINE_MARK, ""), byline
