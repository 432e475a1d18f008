"""The error analysis as a page: counts, then every error in context."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path

from crosscoref.evaluation.error_analysis import Judged, LinkError
from crosscoref.report.page import write_page

_CONTEXT = 90  # characters


def write_errors(
    errors: Mapping[str, list[LinkError]], texts: Mapping[str, str], path: Path
) -> None:
    """`errors` is by kind, and `texts` by document."""
    write_page(path, "crosscoref: errors on dev", _body(errors, texts))


def _body(errors: Mapping[str, list[LinkError]], texts: Mapping[str, str]) -> Iterator[str]:
    def in_context(mention: Judged, kind: str) -> str:
        text, start, end = texts[mention.document], mention.start, mention.end
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        style = "event" if kind == "event" else "entity"
        return (
            f'<td>…{escape(before)}<mark class="{style}">{escape(text[start:end])}</mark>'
            f'{escape(after)}… <span class="quiet">{escape(mention.document)}</span></td>'
        )

    yield '<main class="sheet"><h1>Errors on dev</h1>\n'
    yield "<p>One error for each piece that a cluster wrongly took in, or a chain lost.</p>\n"
    for kind, found in errors.items():
        yield f"<h3>{kind.capitalize()}: {len(found)} errors</h3>\n"
        sorts = defaultdict(list)
        for error in found:
            sorts[f"{error.error}: {error.cause}, {error.scope}"].append(error)
        for name, alike in sorted(sorts.items(), key=lambda item: -len(item[1])):
            yield f"<details><summary><b>{len(alike)}</b> {name}</summary><table>\n"
            yield from (f"<tr>{in_context(e.a, kind)}{in_context(e.b, kind)}</tr>\n" for e in alike)
            yield "</table></details>\n"
    yield "</main>\n"
