"""Defines the commands `find`, `timeline`, `show` and `export`."""

import gc
import logging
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
from crosscoref.documents.sources import source_of
from crosscoref.errors import CrosscorefError, counted
from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
_LARGE = 1_000_000  # bytes; a smaller file is read, and checked, whole
Source = Annotated[
    Path,
    Argument(metavar="SOURCE", help="A collection, a .jsonl from resolve, or - for stdin."),
]
Top = Annotated[int | None, Option(metavar="N", help="Keep only the N most important.")]
Since = Annotated[
    str | None,
    Option(metavar="DATE", help="Only news first reported since a day, as 2024-03-01."),
]
Until = Annotated[str | None, Option(metavar="DATE", help="Only news first reported up to a day.")]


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
        from crosscoref.collection import results  # loads NumPy

        with store.transaction(source) as db:
            if query is None:
                return results.everything(db)
            return results.excerpt(db, query, events=events, developments=developments)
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
    query: Annotated[
        str, Argument(metavar="QUERY", help="Words of a name or a mention, or an id such as e1.")
    ],
    as_json: AsJson = False,
) -> None:
    """List the events and entities that match a query."""
    clusters = open_source(source, query).find(query)
    if as_json:
        print_json(map(cluster_record, clusters))
    elif clusters:
        width = max(len(cluster.id) for cluster in clusters)
        print_lines(f"{cluster.id:<{width}}  {_cluster_line(cluster)}" for cluster in clusters)
    else:
        log.info("No cluster matches %r.", query)


def timeline(
    source: Source,
    name_or_id: Annotated[
        str, Argument(metavar="NAME", help="An entity's name, or its id such as e1.")
    ],
    top: Top = None,
    since: Since = None,
    until: Until = None,
    everything: Annotated[bool, Option("--all", help='Also list events such as "said".')] = False,
    as_json: AsJson = False,
) -> None:
    """List what a person or other entity took part in."""
    result = open_source(source, name_or_id, events=True)
    entity = result.entity(name_or_id)
    events = result.timeline(entity, since=since, until=until)
    if as_json:
        print_json(map(cluster_record, weightiest(events, top)))
        return
    listed = [event for event in events if everything or not is_saying(event)]
    shown = weightiest(listed, top)
    heading = counted(len(listed), "event")
    if len(shown) < len(listed):
        heading = f"{len(shown):,} of {heading}"
    if len(listed) < len(events):
        heading += f", and {counted(len(events) - len(listed), 'verb')} of saying (see --all)"
    print_lines([f"{entity.label} ({entity.id}): {heading}"])
    documents = {document.id: document for document in result.documents}
    for (quoted, sentence), group in groupby(shown, key=_quotation):
        together = list(group)
        sources = (documents[id_] for event in together for id_ in event.sources)
        print_lines(["", *(_event_line(event) for event in together)])
        print_lines(beside([], sentence, indent=21))
        print_lines(citation_lines(documents[quoted], sources, indent=21))


def show(
    source: Source,
    id: Annotated[str, Argument(metavar="ID", help="Such as e1, v1, d1 or story-1.")],
    as_json: AsJson = False,
) -> None:
    """Print the sentences behind an id, by date.

    The id may be that of an entity, an event, a development or a story.
    """
    result = open_source(source, id, developments=True)
    sentences = result.evidence(id)
    if as_json:
        print_json(sentence._asdict() for sentence in sentences)
        return
    by_document = {id_: list(found) for id_, found in groupby(sentences, key=lambda s: s.document)}
    sources = {document.id: source_of(document) for document in result.documents}
    sizes = f"{counted(len(sentences), 'sentence')} in {counted(len(by_document), 'document')}"
    print_lines([f"{id}: {sizes}"])
    for document_id, found in by_document.items():
        headline, original = found[0].headline, found[0].duplicate_of
        source_shown = sources[document_id]._replace(date=None)  # that goes in the margin
        if headline and not (source_shown.outlet or source_shown.title or original):
            source_shown = source_shown._replace(document=f"{document_id}: {headline}")
        print_lines(["", *source_lines(source_shown, found[0].date or "undated")])
        if original:
            name = sources[original].label if original in sources else original
            print_lines(beside([], f"a copy of {name}"))
        already_shown = {headline, *(s.sentence for s in by_document.get(original or "", ()))}
        for sentence in found:
            if sentence.sentence not in already_shown:
                print_lines(beside([" " * 12 + "-"], sentence.sentence, indent=14))


def export(
    source: Source,
    output: Output = None,
    html: Html = None,
    table: Annotated[
        str | None,
        Option(metavar="NAME", help="mentions, clusters, stories, edges, developments or facts."),
    ] = None,
) -> None:
    """Write a result as a table, a graph or a report.

    Without -o or --html, it prints the table as CSV, or else the articles as JSON Lines.
    """
    if not output and (table or not html):
        output = STDOUT
    checked_files(output, html, [source], table)
    write(open_source(source), output, html, table)


COMMANDS = (find, timeline, show, export)


def _described(cluster: Cluster, notes: list[str | None]) -> str:
    doubt = "" if cluster.status in (None, "stated") else f" [{cluster.status}]"
    return f"{cluster.label}{doubt}  ({'; '.join(filter(None, notes))})"


def _cluster_line(cluster: Cluster) -> str:
    other_names = ", ".join([name for name in cluster.names if name != cluster.label][:3])
    notes = [
        cluster.date,
        ", ".join(entity.label for entity in cluster.participants),
        other_names and f"also {other_names}",
        cluster.known_id and f"known as {cluster.known_id}",
        f"{counted(len(cluster), 'mention')} in {counted(len(cluster.documents), 'document')}",
    ]
    return f"{cluster.type or cluster.kind:<12}  {_described(cluster, notes)}"


def _event_line(event: Cluster) -> str:
    when = event.date or (f"reported {event.reported}" if event.reported else "undated")
    notes = [
        ", ".join(entity.label for entity in event.participants),
        f"place: {event.place.label}" if event.place else None,
        f"amount: {event.amount.label}" if event.amount else None,
        counted(event.source_count, "source"),
        event.id,
    ]
    return f"{when:<19}  {_described(event, notes)}"


def _quotation(event: Cluster) -> tuple[str, str]:
    return event.example.document if event.example else event.documents[0], event.sentence
