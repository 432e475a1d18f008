"""`crosscoref find`, `timeline`, `show` and `export`"""

import gc
import logging
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosscoref.answers.excerpt import excerpt
from crosscoref.answers.questions import cluster_record, is_saying, weightiest
from crosscoref.cli.options import AsJson
from crosscoref.cli.outputs import STDOUT, Html, Output, checked_files, write
from crosscoref.cli.printing import (
    beside,
    citation_lines,
    print_json,
    print_lines,
    source_lines,
)
from crosscoref.collection import store
from crosscoref.documents.clusters import Cluster
from crosscoref.documents.sources import count_sources, source_of
from crosscoref.documents.types import Document
from crosscoref.errors import CrosscorefError, counted
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
_LARGE = 1_000_000  # bytes; a smaller file is read, and checked, whole
Source = Annotated[
    Path, Argument(help="A collection, JSON Lines that resolve wrote, or - for stdin.")
]
Top = Annotated[int | None, Option(metavar="N", help="Keep the N weightiest.")]
Since = Annotated[
    str | None, Option(metavar="DATE", help="First reported on this day or later, as 2024-03-01.")
]
Until = Annotated[str | None, Option(metavar="DATE", help="First reported on this day or earlier.")]


def open_source(
    source: Path, query: str | None = None, *, events: bool = False, developments: bool = False
) -> Result:
    """Only the clusters that match `query` need be read, and the `events` that they are in."""
    if source.is_dir() or source.suffix.lower() in (".csv", ".tsv", ".parquet", ".conll"):
        raise CrosscorefError(
            f"{source}: expected the JSON Lines that `resolve -o` writes, or a collection"
        )
    gc.set_threshold(1_000_000)  # all that is read stays in use, so collecting it is wasted time
    if store.is_database(source):
        from crosscoref.collection import reading  # loads NumPy

        with store.transaction(source) as db:
            if query is None:
                return reading.everything(db)
            return reading.excerpt(db, query, events=events, developments=developments)
    if query is not None and source.is_file() and source.stat().st_size > _LARGE:
        documents = excerpt(source, query, events=events, developments=developments)
        if documents:
            return Result(documents)
    result = Result.load(source)
    if not result.documents:
        raise CrosscorefError(f"{source}: found no documents")
    for d in result.documents:
        if d.mentions is None or not all(m.cluster for m in d.mentions):
            raise CrosscorefError(f"{source}: {d.id!r} has no clusters; run `resolve` on it first")
    return result


def find(
    source: Source,
    query: Annotated[str, Argument(help="Words of a name or a mention, or a cluster's id.")],
    as_json: AsJson = False,
) -> None:
    """List the events and entities that match a query."""
    clusters = open_source(source, query).find(query)
    if as_json:
        print_json(map(cluster_record, clusters))
    elif clusters:
        width = max(len(cluster.id) for cluster in clusters)
        print_lines(f"{cluster.id:<{width}}  {_found(cluster)}" for cluster in clusters)
    else:
        log.info("No cluster matches %r.", query)


def timeline(
    source: Source,
    name_or_id: Annotated[str, Argument(help="An entity's name, or its cluster's id.")],
    top: Top = None,
    since: Since = None,
    until: Until = None,
    everything: Annotated[bool, Option("--all", help="List verbs of saying too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the events that an entity took part in, by date."""
    result = open_source(source, name_or_id, events=True)
    entity = result.entity(name_or_id)
    events = result.timeline(entity, since=since, until=until)
    if as_json:
        print_json(map(cluster_record, weightiest(events, top)))
        return
    listed = [event for event in events if everything or not is_saying(event)]
    shown, folded = weightiest(listed, top), len(events) - len(listed)
    count = f"{len(shown):,} of " * (len(shown) < len(listed)) + counted(len(listed), "event")
    rest = f", and {counted(folded, 'verb')} of saying (see --all)" * (folded > 0)
    print_lines([f"{entity.label} ({entity.id}): {count}{rest}"])
    documents = {document.id: document for document in result.documents}
    for (quoted, sentence), group in groupby(shown, key=_quotation):
        together = list(group)
        sources = (documents[id_] for event in together for id_ in event.sources)
        print_lines(["", *(_entry(event, documents) for event in together)])
        print_lines(beside([], sentence, indent=21))
        print_lines(citation_lines(documents[quoted], sources, indent=21))


def show(
    source: Source,
    id: Annotated[str, Argument(help="The id of a cluster, a story or a development.")],
    as_json: AsJson = False,
) -> None:
    """Print the sentences of a cluster, a story or a development, by date."""
    result = open_source(source, id, developments=True)
    sentences = result.evidence(id)
    if as_json:
        print_json(sentence._asdict() for sentence in sentences)
        return
    by_document = [list(own) for _, own in groupby(sentences, key=lambda s: s.document)]
    shown = {own[0].document: [s.sentence for s in own] for own in by_document}
    sources = {document.id: source_of(document) for document in result.documents}
    sizes = f"{counted(len(sentences), 'sentence')} in {counted(len(by_document), 'document')}"
    print_lines([f"{id}: {sizes}"])
    for first, *_ in by_document:
        cited, original = sources[first.document]._replace(date=None), first.duplicate_of
        if not (cited.outlet or cited.title or original) and first.headline:
            cited = cited._replace(document=f"{first.document}: {first.headline}")
        print_lines(["", *source_lines(cited, first.date or "undated")])
        if original:
            name = sources[original].label if original in sources else original
            print_lines(beside([], f"a copy of {name}"))
        repeated = [first.headline, *shown.get(original or "", ())]
        for sentence in (
            sentence for sentence in shown[first.document] if sentence not in repeated
        ):
            print_lines(beside([" " * 12 + "-"], sentence, indent=14))


def export(
    source: Source,
    output: Output = None,
    html: Html = None,
    table: Annotated[
        str | None,
        Option(help="mentions, clusters, stories, edges, developments or facts. CSV without -o."),
    ] = None,
) -> None:
    """Write resolved documents as a table, a graph or a report; by default, to standard output."""
    if not output and (table or not html):
        output = STDOUT
    checked_files(output, html, [source], table)
    write(open_source(source), output, html, table)


COMMANDS = (find, timeline, show, export)


def _label(cluster: Cluster) -> str:
    doubt = cluster.status not in (None, "stated")
    return f"{cluster.label} [{cluster.status}]" if doubt else cluster.label


def _found(c: Cluster) -> str:
    sizes = f"{counted(len(c), 'mention')} in {counted(len(c.documents), 'document')}"
    others = ", ".join([name for name in c.names if name != c.label][:3])
    facts = [c.date, ", ".join(p.label for p in c.participants), others and f"also {others}"]
    facts += [c.known_id and f"known as {c.known_id}", sizes]
    return f"{c.type or c.kind:<12}  {_label(c)}  ({'; '.join(filter(None, facts))})"


def _entry(event: Cluster, documents: Mapping[str, Document]) -> str:
    when = event.date or (f"reported {event.reported}" if event.reported else "undated")
    who = ", ".join(entity.label for entity in event.participants)
    named = (("place", event.place), ("amount", event.amount))
    facts = [who, *(f"{role}: {entity.label}" for role, entity in named if entity)]
    n_sources = count_sources(source_of(documents[id_]) for id_ in event.sources)
    facts += [counted(n_sources, "source"), event.id]
    return f"{when:<19}  {_label(event)}  ({'; '.join(filter(None, facts))})"


def _quotation(event: Cluster) -> tuple[str, str]:
    return event.example.document if event.example else event.documents[0], event.sentence
