"""Notices several articles in a layout that we do not know, which must not pass for one."""

import re
from collections import Counter

from crosscoref.documents.datelines import dateline

_NUMBERED = re.compile(r"(?im)^\W*(?:article|document|record|story|item) #?\d+ ?(?:of|/) ?\d+\W*$")
_DATABASE = re.compile(
    r"(?im)^(?:ProQuest document ID\b|End of Document$|Load-Date:|Record Number:|ER  ?-$)"
)
_LABEL = re.compile(
    r"(?im)^\W{0,3}(?:(?P<title>title|headline)|(?P<byline>byline|authors?)"
    r"|(?P<text>(?:full )?text|body)|(?P<date>(?:publication )?date|published)"
    r"|(?P<outlet>source|publication|newspaper|outlet))\W{0,2}:"
)
_RULE = re.compile(r"(?m)^(?:[-=_*#~] ?){3,}$")
_BYLINE = re.compile(r"(?m)^(?:By|BY) (?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w.'’-]*(?:$|,| \|| and )")
_WIRE = re.compile(r"(?m)^[A-Z]{3}[\w ,./]{0,50} \([A-Z][\w ]{1,20}\) ?[-–—]")
# A paragraph that opens with a headline, and under it a short line with a year.
_HEADED = re.compile(r"(?m)(?:\A|\n\n)(\S.{8,150}[^\s.:\"”])\n\n?(.{0,50}\b\d{4}\b.{0,30})$")
_TOP = 400  # characters


def sign_of_several(text: str) -> str | None:
    """Describes what repeats as if the text held several articles, or returns None."""
    for marker in (_NUMBERED, _DATABASE):
        if len(lines := marker.findall(text)) > 1:
            return f"lines like {lines[0]!r}"
    labels = Counter(label.lastgroup for label in _LABEL.finditer(text))
    repeated = {name for name, count in labels.items() if count > 1}
    if len(repeated) > 2 or ("title" in repeated and repeated & {"date", "text", "outlet"}):
        return f"fields for {' and '.join(sorted(map(str, repeated)))}"
    parts = [part.strip() for part in _RULE.split(text)]
    headed = [p for p in parts if len(p) > 100 and (dateline(p) or _BYLINE.search(p, 0, _TOP))]
    if len(headed) > 1:
        return "datelines or bylines, with rules between them"
    if any(sign.search(text, 0, _TOP) and len(sign.findall(text)) > 2 for sign in (_BYLINE, _WIRE)):
        return "bylines or agencies' datelines"
    dated = [found for found in _HEADED.finditer(text) if dateline(found[0])]
    if len({found[1] for found in dated}) > 2 and dated[0].start() == 0:
        return "headlines with a date under each"
    return None
