"""Names, and when two may be one's."""

import re

import numpy as np

from crosscoref.syntax.parsed import Parsed
from crosscoref.syntax.spans import Span

_LEGAL_FORM = re.compile(r"^the |('s|,? (inc|corp|co|ltd|plc|llc)\.?)$")


def exact_name(parsed: Parsed, span: Span) -> str:
    """The named entity around the head, without titles. A lone surname is too ambiguous."""
    if span.type not in ("person", "organisation", "location") or parsed.pos[span.head] != "PROPN":
        return ""
    outside = np.flatnonzero(
        [parsed.entity[t] != parsed.entity[span.head] for t in range(span.first, span.stop)]
    )
    outside += span.first
    first = outside[outside < span.head].max(initial=span.first - 1) + 1
    stop = outside[outside > span.head].min(initial=span.stop)
    name = _LEGAL_FORM.sub("", parsed.join(list(range(first, stop)))[0].casefold()).replace(".", "")
    return "" if span.type == "person" and " " not in name else name
