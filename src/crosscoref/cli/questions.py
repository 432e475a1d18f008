"""`crosscoref find`, `timeline` and `export`"""

import gc
import json
import logging
import sys
import textwrap
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crosscoref.documents.folders import check_targets
from crosscoref.errors import CrosscorefError, counted

if TYPE_CHECKING:
    from crosscoref.documents.clusters import Cluster
    from crosscoref.resolve.result import Result

log = logging.getLogger(__name__)
Source = Annotated[
    Path, Argument(help="A collection, JSON Lines that resolve wrote, or - for stdin.")
]
AsJson = Annotated[bool, Option("--json", help="Print an array of clusters.")]


def open_source(source: Path, query: str | None = None, *, events: bool = False) -> "Result":
    """Of a collection, only what matches `query` is read, and the `events` that it is in."""
    from crosscoref.collection import store
    from crosscoref.resolve.result import Result

    if source.is_dir() or source.suffix.lower() in (".csv", ".tsv", ".parquet", ".conll"):
        raise CrosscorefError(
            f"{source}: expected the JSON Lines that `resolve -o` writes, or a collection"
        )
    gc.set_threshold(100_000)  # all that is read stays in use, so collecting it is wasted time
    if store.is_database(source):
        from crosscoref.collection.reading import everything, excerpt

        with store.transaction(source) as db:
            return everything(db) if query is None else excerpt(db, query, events=events)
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
        _print_json(clusters)
    elif clusters:
        width = max(len(cluster.id) for cluster in clusters)
        _print(f"{cluster.id:<{width}}  {_found(cluster)}" for cluster in clusters)
    else:
        log.info("No cluster matches %r.", query)


def timeline(
    source: Source,
    name_or_id: Annotated[str, Argument(help="An entity's name, or its cluster's id.")],
    as_json: AsJson = False,
) -> None:
    """List the events that an entity took part in, by date."""
    result = open_source(source, name_or_id, events=True)
    entity = result.entity(name_or_id)
    events = result.timeline(entity)
    if as_json:
        _print_json(events)
    else:
        _print([f"{entity.label} ({entity.id}): {counted(len(events), 'event')}"])
        for sentence, together in groupby(events, key=lambda event: event.sentence):
            quoted = (" " * 21 + line for line in textwrap.wrap(sentence, 79))
            _print(["", *map(_entry, together), *quoted])


def export(
    source: Source,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .parquet, .conll or .graphml file, or - for standard "
            "output, which is the default without --html.",
        ),
    ] = None,
    html: Annotated[Path | None, Option(help="Write the report to this file.")] = None,
    table: Annotated[
        str | None, Option(help="mentions, clusters, stories or edges; CSV on standard output.")
    ] = None,
) -> None:
    """Write resolved documents as a table, a graph or a report."""
    from crosscoref.documents.records import to_line
    from crosscoref.documents.tabulate import table_named
    from crosscoref.documents.writers import csv_lines, writer_for

    piped = str(output) == "-" or (not output and (table or not html))
    file, chosen = None if piped else output, table_named(table) if table else None
    if file:
        writer_for(file, table)
    check_targets([path for path in (file, html) if path], [source])
    result = open_source(source)
    if file:
        result.save(file, table)
    if html:
        result.save_html(html)
    if piped:
        lines = csv_lines(result.documents, chosen) if chosen else map(to_line, result.documents)
        sys.stdout.buffer.writelines(line.encode() for line in lines)


def _label(cluster: "Cluster") -> str:
    doubt = cluster.status not in (None, "stated")
    return f"{cluster.label} [{cluster.status}]" if doubt else cluster.label


def _found(c: "Cluster") -> str:
    sizes = f"{counted(len(c), 'mention')} in {counted(len(c.documents), 'document')}"
    others = ", ".join([name for name in c.names if name != c.label][:3])
    facts = [c.date, ", ".join(p.label for p in c.participants), others and f"also {others}", sizes]
    return f"{c.type or c.kind:<12}  {_label(c)}  ({'; '.join(filter(None, facts))})"


def _entry(event: "Cluster") -> str:
    when = event.date or (f"reported {event.reported}" if event.reported else "undated")
    who = ", ".join(entity.label for entity in event.participants)
    facts = [who, f"place: {event.place.label}" if event.place else ""]
    facts += [counted(len(event.sources), "source"), event.id]
    return f"{when:<19}  {_label(event)}  ({'; '.join(filter(None, facts))})"


def _print(lines: Iterable[str]) -> None:
    """A document's control characters must not reach the terminal."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        plain = "".join(c if c.isprintable() else " " for c in line)
        print(plain.encode(encoding, "replace").decode(encoding))


def _print_json(clusters: list["Cluster"]) -> None:
    from crosscoref.documents.questions import cluster_record

    print(json.dumps(list(map(cluster_record, clusters)), indent=2))
