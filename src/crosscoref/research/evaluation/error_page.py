"""The error analysis as a page: counts by cause, then every error in context, the worst first."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from crosscoref.answers.report.page import asset, write_page
from crosscoref.errors import counted
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.error_analysis import MISSED, WRONG, Judged, LinkError

_CONTEXT = 90  # characters on either side of a mention
_NAMED = 3  # wordings that name a piece, or a topic
_PIECES = {WRONG: ("A cluster of", "took in"), MISSED: ("A gold chain of", "lost")}
Errors = Mapping[str, list[LinkError]]  # by kind
Documents = Mapping[str, CorpusDocument]  # by id


def write_errors(errors: Errors, documents: Sequence[CorpusDocument], path: Path) -> None:
    body = _body(errors, {document.id: document for document in documents})
    styles = asset("style.css"), asset("errors.css", __package__)
    write_page(path, "crosscoref: errors on dev", body, styles)


def _body(errors: Errors, documents: Documents) -> Iterator[str]:
    listed = [(kind, error) for kind, found in errors.items() for error in found]
    listed.sort(key=lambda pair: (-pair[1].links, -len(pair[1].piece)))
    topics = _topic_names(documents)
    yield (
        "<main><h1>Errors on dev</h1>\n<p>One error for each piece that a cluster wrongly took in, "
        "or a chain lost. Its size is the number of pairs of mentions that it gets wrong.</p>\n"
    )
    yield from _counts(errors)
    yield '<form autocomplete="off">'
    yield _select("kind", {kind: kind for kind in errors})
    for name in ("error", "cause", "scope"):
        values = sorted({getattr(error, name) for _, error in listed})
        yield _select(name, {value: value for value in values})
    yield _select("topic", topics)
    yield '<input name="words" type="search" placeholder="Words or document" aria-label="Search">'
    yield '<output name="shown" class="quiet"></output></form>\n'
    for kind, error in listed:
        yield _error(kind, error, documents, topics)
    yield f"</main>\n<script>\n{asset('errors.js', __package__)}</script>\n"


def _topic_names(documents: Documents) -> dict[str, str]:
    """A topic's number, with the wordings that are common in it and in few other topics."""
    counts = defaultdict[str, Counter[str]](Counter)
    for document in documents.values():
        wordings = (document.text[m.start : m.end] for m in document.mentions)
        counts[document.topic].update({wording for wording in wordings if len(wording) > 3})
    spread = Counter(wording for count in counts.values() for wording in count)
    names = {}
    for topic in sorted(counts.keys() - {""}, key=lambda topic: (len(topic), topic)):
        commonest = sorted(counts[topic], key=lambda w: (-counts[topic][w] / spread[w], w))
        names[topic] = f"{topic}: {', '.join(commonest[:_NAMED])}" if commonest else topic
    return names


def _counts(errors: Errors) -> Iterator[str]:
    """The HTML of the counts by cause, each a link to its errors."""
    yield '<div class="counts">'
    for kind, found in errors.items():
        for error in (WRONG, MISSED):
            causes = Counter(each.cause for each in found if each.error == error)
            yield f"<div><h2>{kind.capitalize()}: {counted(causes.total(), error)}</h2>"
            for cause, count in causes.most_common():
                address = urlencode({"kind": kind, "error": error, "cause": cause})
                yield f'<a href="#{escape(address)}">{count} {cause}</a>'
            yield "</div>\n"
    yield "</div>\n"


def _select(name: str, labels: Mapping[str, str]) -> str:
    options = "".join(
        f'<option value="{escape(value)}">{escape(label)}</option>'
        for value, label in {"": f"Any {name}", **labels}.items()
    )
    return f'<select name="{name}" aria-label="{name}">{options}</select>\n'


def _error(kind: str, error: LinkError, documents: Documents, topics: Mapping[str, str]) -> str:
    in_topics = list(dict.fromkeys(documents[m.document].topic for m in (error.a, error.b)))
    filters = {"kind": [kind], "topic": in_topics}
    filters |= {"error": [error.error], "cause": [error.cause], "scope": [error.scope]}
    about = [f"{kind}: {error.error}", error.cause, error.scope]
    about += [f"topic {topics[topic]}" for topic in in_topics if topic]
    unit = "pair" if error.links == 1 else "pairs"
    of_largest, of_piece = _PIECES[error.error]
    return (
        f'<div class="error" data-filters="{escape(json.dumps(filters))}">'
        f'<p class="size quiet"><b>{error.links:,}</b> {unit}</p>'
        f'<p class="about quiet">{escape(" · ".join(about))}</p>\n'
        f"{_piece(of_largest, error.largest, error.a, kind, documents)}\n"
        f"{_piece(of_piece, error.piece, error.b, kind, documents)}</div>\n"
    )


def _piece(
    lead: str, mentions: Sequence[Judged], example: Judged, kind: str, documents: Documents
) -> str:
    """The HTML of a piece: its size, its commonest wordings, and one mention in context."""
    counts = Counter((m.pronoun, documents[m.document].text[m.start : m.end]) for m in mentions)
    ranked = sorted(counts, key=lambda key: (key[0], -counts[key], key[1]))
    wordings = ", ".join(wording for _, wording in ranked[:_NAMED])
    size = f'<span class="quiet">{lead} {counted(len(mentions), "mention")}:</span>'
    context = _in_context(example, documents[example.document].text, kind)
    return f'<div class="piece"><h3>{size} {escape(wordings)}</h3>\n<p>{context}</p></div>'


def _in_context(mention: Judged, text: str, kind: str) -> str:
    start, end = mention.start, mention.end
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = re.sub(r"^\S*\s*", "…", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s*\S*\Z", "…", after, count=1)
    style = "event" if kind == "event" else "entity"
    return (
        f'{escape(before)}<mark class="{style}">{escape(text[start:end])}</mark>'
        f'{escape(after)} <span class="quiet">{escape(mention.document)}</span>'
    )
