"""`crosscoref resolve`"""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosscoref.documents.types import ENTITY, EVENT, Document
from crosscoref.errors import CrosscorefError

_SHOWN = 8  # clusters of each kind in the summary


def resolve(
    paths: Annotated[
        list[Path],
        Argument(help="Text, JSON, CSV, TSV or Parquet files; folders; or - for stdin."),
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .parquet or .conll file, or - for standard output.",
        ),
    ] = None,
    model: Annotated[
        str, Option(help="accurate, fast, or an exported model's folder.")
    ] = "accurate",
    html: Annotated[Path | None, Option(help="Also write a report to this file.")] = None,
    threshold: Annotated[
        float | None, Option(help="From 0 to 1; higher merges less. [default: 0.5]")
    ] = None,
    groups: Annotated[
        str,
        Option(help="auto finds stories; one makes a single story; or name a column."),
    ] = "auto",
    link_names: Annotated[
        bool, Option(help="Join people, organisations and places across stories.")
    ] = True,
    text_column: Annotated[str, Option(help="The column or field of the text.")] = "text",
    id_column: Annotated[
        str | None, Option(help="The column or field of the id. [default: id]")
    ] = None,
    format: Annotated[
        str | None, Option(help="text, json, csv, tsv or parquet. [default: by the file's ending]")
    ] = None,
    workers: Annotated[int | None, Option(help="Run on this many local Dask workers.")] = None,
    scheduler: Annotated[
        str | None, Option(help="Run on the Dask cluster at this address.")
    ] = None,
) -> None:
    """Cluster the events and entities in your documents."""
    from crosscoref.documents.readers import Columns, read_documents
    from crosscoref.documents.records import to_line
    from crosscoref.documents.spool import Spool
    from crosscoref.documents.writers import writer_for
    from crosscoref.resolve.resolver import Resolver

    piped = str(output) == "-"
    if output and not piped:
        writer_for(output)
    targets = [path for path in (None if piped else output, html) if path]
    _check_targets(targets, paths)
    resolver = Resolver.load(model)
    columns = Columns(text_column, id_column, None if groups in ("auto", "one") else groups)
    documents = Spool(read_documents(paths, columns, format, skip=targets))
    if not documents:
        raise CrosscorefError(f"{paths[0]}: found no documents")
    work_dir = targets[0].with_name(f".{targets[0].name}.work") if targets else None
    result = resolver.resolve(
        documents,
        threshold=threshold,
        groups="one" if groups == "one" else "auto",
        link_names=link_names,
        workers=workers,
        scheduler=scheduler,
        work_dir=work_dir,
        progress=True,
    )
    if piped:
        sys.stdout.buffer.writelines(to_line(document).encode() for document in result.documents)
    elif output:
        result.save(output)
    if html:
        result.save_html(html)
    if work_dir:
        shutil.rmtree(work_dir, ignore_errors=True)
    stream = sys.stderr if piped else sys.stdout
    encoding = stream.encoding or "utf-8"
    print(_summary(result.documents).encode(encoding, "replace").decode(encoding), file=stream)


def _check_targets(targets: list[Path], inputs: list[Path]) -> None:
    """Better now than after an hour's work."""
    taken = {path.resolve() for path in inputs}
    for target in targets:
        if target.resolve() in taken:
            raise CrosscorefError(
                f"{target}: it is also an input or another output; choose another name"
            )
        taken.add(target.resolve())
        folder = next(parent for parent in target.resolve().parents if parent.exists())
        if target.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise CrosscorefError(f"{target}: cannot write a file there")


def _summary(documents: Sequence[Document]) -> str:
    mentions: Counter[tuple[str, str | None, str]] = Counter()
    spread: Counter[tuple[str, str | None, str]] = Counter()
    groups = set()
    for document in documents:
        clusters = [(m.kind, m.cluster, m.extra["cluster_label"]) for m in document.mentions or ()]
        mentions.update(clusters)
        spread.update(set(clusters))
        groups.add(document.group)
    lines = [
        f"Documents: {len(documents):,}   Stories: {len(groups):,}   Mentions: {mentions.total():,}"
    ]
    ranked = sorted(
        (c for c in spread if spread[c] > 1), key=lambda c: (-spread[c], -mentions[c], c)
    )
    for kind, title in ((EVENT, "events"), (ENTITY, "entities")):
        chosen = [cluster for cluster in ranked if cluster[0] == kind]
        lines += ["", f"Cross-document {title}: {len(chosen):,}"]
        for cluster in chosen[:_SHOWN]:
            label = "".join(c if c.isprintable() else " " for c in cluster[2])[:36]
            size = f"{mentions[cluster]:>4} mentions in {spread[cluster]} documents"
            lines.append(f"  {cluster[1]:<7}{label:<37}{size}")
    return "\n".join(lines)
