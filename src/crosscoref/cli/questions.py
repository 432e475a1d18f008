"""`crosscoref chronology`, `find`, `timeline`, `show` and `export`"""

import gc
import logging
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosscoref.answers.excerpt import excerpt
from crosscoref.answers.questions import cluster_record, is_saying, weightiest
from crosscoref.chronology.sections import sections
from crosscoref.cli.options import AsJson
from crosscoref.cli.outputs import STDOUT, Html, Output, checked_files, write
from crosscoref.cli.printing import (
    beside,
    development_lines,
    named_sources,
    print_json,
    print_lines,
)
from crosscoref.collection import store
from crosscoref.documents.clusters import Cluster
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
            if query is None or (developments and db.setting("developments") is None):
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


def chronology(
    source: Source,
    story_or_name: Annotated[
        str | None,
        Argument(help="A story's id, an entity's name or id, or words of a story's title."),
    ] = None,
    top: Top = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
) -> None:
    """List what happened, in order, with its sources."""
    result = open_source(source, story_or_name or "", events=True, developments=True)
    about = None if story_or_name is None else result._subject(story_or_name)
    entity = about if isinstance(about, Cluster) else None
    found = result.developments(entity or story_or_name, top=top, since=since, until=until)
    if as_json:
        print_json(map(vars, found))
        return
    if not found:
        period = (since or until) and " was first reported in that period"
        log.info("No development%s.", period or " was found")
        return
    name = f"{entity.label} ({entity.id})" if entity else None
    arranged = sections(found, result.documents, title=name, together=bool(top))
    for number, (title, own) in enumerate(arranged):
        print_lines([*["", ""] * (number > 0), f"{title}: {counted(len(own), 'development')}"])
        print_lines(development_lines(own, result.story_titles))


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
    for (document, sentence), group in groupby(shown, key=_quotation):
        together = list(group)
        sources = named_sources(document, (id_ for event in together for id_ in event.sources))
        quoted = beside([], sentence, f"[{sources}]", indent=21)
        print_lines(["", *map(_entry, together), *quoted])


def show(
    source: Source,
    id: Annotated[str, Argument(help="The id of a cluster, a story or a development.")],
    as_json: AsJson = False,
) -> None:
    """Print the sentences of a cluster, a story or a development, by date."""
    sentences = open_source(source, id, developments=True).evidence(id)
    if as_json:
        print_json(sentence._asdict() for sentence in sentences)
        return
    documents = [list(own) for _, own in groupby(sentences, key=lambda s: s.document)]
    shown = {own[0].document: [s.sentence for s in own] for own in documents}
    sizes = f"{counted(len(sentences), 'sentence')} in {counted(len(documents), 'document')}"
    print_lines([f"{id}: {sizes}"])
    for first, *_ in documents:
        own, original = shown[first.document], first.duplicate_of
        about = f"a copy of {original}" if original else first.headline
        title = f"{first.document}: {about}" if about else first.document
        repeated = [about, *shown.get(original or "", ())]
        print_lines(["", *beside([first.date or "undated"], title)])
        for sentence in (sentence for sentence in own if sentence not in repeated):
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


COMMANDS = (chronology, find, timeline, show, export)


def _label(cluster: Cluster) -> str:
    doubt = cluster.status not in (None, "stated")
    return f"{cluster.label} [{cluster.status}]" if doubt else cluster.label


def _found(c: Cluster) -> str:
    sizes = f"{counted(len(c), 'mention')} in {counted(len(c.documents), 'document')}"
    others = ", ".join([name for name in c.names if name != c.label][:3])
    facts = [c.date, ", ".join(p.label for p in c.participants), others and f"also {others}"]
    facts += [c.known_id and f"known as {c.known_id}", sizes]
    return f"{c.type or c.kind:<12}  {_label(c)}  ({'; '.join(filter(None, facts))})"


def _entry(event: Cluster) -> str:
    when = event.date or (f"reported {event.reported}" if event.reported else "undated")
    who = ", ".join(entity.label for entity in event.participants)
    named = (("place", event.place), ("amount", event.amount))
    facts = [who, *(f"{role}: {entity.label}" for role, entity in named if entity)]
    facts += [counted(len(event.sources), "source"), event.id]
    return f"{when:<19}  {_label(event)}  ({'; '.join(filter(None, facts))})"


def _quotation(event: Cluster) -> tuple[str, str]:
    return event.example.document if event.example else "", event.sentence
