"""The error analysis as a page: counts, then every error in context."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path

from crosscoref.evaluation.error_analysis import MISSED, WRONG, Judged, LinkError
from crosscoref.report.page import asset, write_page

_CONTEXT = 90  # characters
_FILTERS = ("kind", "error", "cause", "scope")
_HEADINGS = {
    WRONG: "<th>A mention of the cluster</th><th>A mention that it wrongly took in</th>",
    MISSED: "<th>A mention of the gold chain</th><th>A mention that it lost</th>",
}
Errors = Mapping[str, list[LinkError]]  # by kind


def write_errors(
    errors: Errors, texts: Mapping[str, str], topics: Mapping[str, str], path: Path
) -> None:
    """`texts` and `topics` are by document."""
    write_page(path, "crosscoref: errors on dev", _body(errors, texts, topics), ["style.css"])


def _body(errors: Errors, texts: Mapping[str, str], topics: Mapping[str, str]) -> Iterator[str]:
    sorts = defaultdict(list)
    for kind, found in errors.items():
        for e in found:
            sorts[kind, e.error, e.cause, e.scope].append(e)
    yield '<main class="sheet"><h1>Errors on dev</h1>\n'
    yield "<p>One error for each piece that a cluster wrongly took in, or a chain lost.</p>\n<form>"
    choices = {name: sorted({s[column] for s in sorts}) for column, name in enumerate(_FILTERS)}
    choices["topic"] = sorted(set(topics.values()) - {""}, key=lambda topic: (len(topic), topic))
    for name, values in choices.items():
        options = "".join(f'<option value="{v}">{v}</option>' for v in map(escape, values))
        yield f'<select name="{name}" aria-label="{name}">'
        yield f'<option value="">Any {name}</option>{options}</select>\n'
    yield '<input name="words" type="search" placeholder="Words or document" aria-label="Search">'
    yield '<output name="shown" class="quiet"></output></form>\n'
    for kind, found in errors.items():
        yield f'<section><h2>{kind.capitalize()} errors: <span class="count">{len(found)}</span>'
        yield "</h2>\n"
        for sort in sorted((s for s in sorts if s[0] == kind), key=lambda s: -len(sorts[s])):
            _, error, cause, scope = sort
            data = "".join(f' data-{n}="{v}"' for n, v in zip(_FILTERS, sort, strict=True))
            title = f'<b class="count">{len(sorts[sort])}</b> {error}: {cause}, {scope}'
            yield f"<details{data}><summary><h3>{title}</h3></summary>\n"
            yield f"<table><thead><tr>{_HEADINGS[error]}</tr></thead><tbody>\n"
            for e in sorts[sort]:
                cells = (_in_context(m, texts[m.document], kind) for m in (e.a, e.b))
                a, b = (escape(topics[m.document]) for m in (e.a, e.b))
                yield f'<tr data-a="{a}" data-b="{b}">{" ".join(cells)}</tr>\n'
            yield "</tbody></table></details>\n"
        yield "</section>\n"
    yield f"</main>\n<script>\n{asset('errors.js')}</script>\n"


def _in_context(mention: Judged, text: str, kind: str) -> str:
    start, end = mention.start, mention.end
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = re.sub(r"^\S*\s*", "…", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s*\S*\Z", "…", after, count=1)
    style = "event" if kind == "event" else "entity"
    return (
        f'<td>{escape(before)}<mark class="{style}">{escape(text[start:end])}</mark>'
        f'{escape(after)} <span class="quiet">{escape(mention.document)}</span></td>'
    )
