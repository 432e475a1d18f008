"""`crosscoref resolve`"""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument

from crosscoref.cli.options import Options, with_options
from crosscoref.cli.outputs import STDOUT, Html, Output, checked_files, write
from crosscoref.cli.printing import development_lines, print_lines
from crosscoref.documents.types import ENTITY, EVENT
from crosscoref.resolve.progress import step
from crosscoref.resolve.result import Result

_PATHS = "Text, JSON, CSV, TSV, Parquet or HTML files; folders; or - for stdin."
Paths = Annotated[list[Path], Argument(help=_PATHS)]
_SHOWN = 5  # developments, and clusters of each kind, in the summary


@with_options
def resolve(paths: Paths, options: Options, output: Output = None, html: Html = None) -> None:
    """Cluster the events and entities in your documents."""
    from crosscoref.resolve.resolver import Resolver

    targets = checked_files(output, html, [*paths, *filter(None, [options.known])])
    resolver = Resolver.load(options.model)
    documents = options.read(paths, skip=targets)
    work_dir = targets[0].with_name(f".{targets[0].name}.work") if targets else None
    result = resolver.resolve(documents, **options.keywords, work_dir=work_dir, progress=True)
    write(result, output, html)
    if work_dir:
        shutil.rmtree(work_dir, ignore_errors=True)
    with step("Summing up"):
        summary = [*_summary(result)]
    print_lines(summary, sys.stderr if output == STDOUT else sys.stdout)


def _summary(result: Result) -> Iterator[str]:
    if developments := result.developments(top=_SHOWN):
        yield "The weightiest developments (`crosscoref chronology` lists more):"
        yield from development_lines(developments, {d.id: d for d in result.documents})
        yield ""
    mentions: Counter[tuple[str, str | None, str]] = Counter()
    spread: Counter[tuple[str, str | None, str]] = Counter()
    for document in result.documents:
        clusters = [(m.kind, m.cluster, m.extra["cluster_label"]) for m in document.mentions or ()]
        mentions.update(clusters)
        spread.update(set(clusters))
    sizes = f"Documents: {len(result.documents):,}   Stories: {len(result.story_titles):,}"
    yield f"{sizes}   Mentions: {mentions.total():,}"
    ranked = sorted(
        (c for c in spread if spread[c] > 1), key=lambda c: (-spread[c], -mentions[c], c)
    )
    for kind, title in ((EVENT, "events"), (ENTITY, "entities")):
        chosen = [cluster for cluster in ranked if cluster[0] == kind]
        yield from ("", f"Cross-document {title}: {len(chosen):,}")
        for cluster in chosen[:_SHOWN]:
            size = f"{mentions[cluster]:>4} mentions in {spread[cluster]} documents"
            yield f"  {cluster[1]:<7}{cluster[2][:36]:<37}{size}"
