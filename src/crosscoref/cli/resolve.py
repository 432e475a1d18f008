"""Defines the command `resolve`."""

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

_PATHS = (
    "Your articles: text, Word, PDF, HTML, JSON, CSV or Parquet files, exports from Nexis, Factiva "
    "or ProQuest, saved feeds, folders of these, or - for stdin."
)
Paths = Annotated[list[Path], Argument(metavar="PATH...", help=_PATHS)]
_SHOWN = 5  # developments, and clusters of each kind, in the summary
_Key = tuple[str, str | None, str]  # a cluster's kind, id and label


@with_options
def resolve(paths: Paths, options: Options, output: Output = None, html: Html = None) -> None:
    """Find the events and entities that articles share.

    It prints a summary. Add -o FILE.jsonl to keep the result for find, timeline, show and export.
    """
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
        yield "The most important developments (`crosscoref chronology` lists more):"
        yield from development_lines(developments, {d.id: d for d in result.documents})
        yield ""
    # Counting here is much quicker than building every `Cluster`.
    n_mentions, n_documents = Counter[_Key](), Counter[_Key]()
    for document in result.documents:
        keys = [(m.kind, m.cluster, m.extra["cluster_label"]) for m in document.mentions or ()]
        n_mentions.update(keys)
        n_documents.update(set(keys))
    sizes = f"Documents: {len(result.documents):,}   Stories: {len(result.story_titles):,}"
    yield f"{sizes}   Mentions: {n_mentions.total():,}"
    shared = [key for key, count in n_documents.items() if count > 1]
    shared.sort(key=lambda key: (-n_documents[key], -n_mentions[key], key))
    for kind, plural in ((EVENT, "events"), (ENTITY, "entities")):
        of_kind = [key for key in shared if key[0] == kind]
        yield from ("", f"Cross-document {plural}: {len(of_kind):,}")
        for key in of_kind[:_SHOWN]:
            _, id_, label = key
            size = f"{n_mentions[key]:>4} mentions in {n_documents[key]} documents"
            yield f"  {id_:<7}{label[:36]:<37}{size}"
