"""The page that `resolve --html` writes. Each story is a block of JSON, drawn when it is chosen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crosscoref.answers.rows import story_values
from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.fields import cluster_id, link_score, originals, text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.tabulate import TABLES
from crosscoref.documents.types import Document
from crosscoref.report.page import asset, data_block, write_page

_SCRIPTS = ("text", "data", "lists", "stories", "cluster", "navigation")  # they share one scope
_WEAK = 0.6  # drawn as weak below this; the default threshold leaves no link under 0.5


def write_report(documents: Sequence[Document], path: Path) -> None:
    write_page(path, "crosscoref: clusters", _body(documents), ("style.css", "clusters.css"))


def _body(documents: Sequence[Document]) -> Iterator[str]:
    members = defaultdict(list)
    for index, document in enumerate(documents):
        members[document.group or "no story"].append(index)
    yield asset("clusters.html")
    stories: list[dict[str, Any]] = []
    homes, types = defaultdict(list), set()
    for group in sorted(members, key=lambda group: (-len(members[group]), group)):
        story = [documents[index] for index in members[group]]
        clusters = clusters_of(story)
        for cluster in clusters:
            homes[cluster.id].append(len(stories))
        types |= {cluster.type for cluster in clusters if cluster.type}
        yield data_block(f"story-{len(stories)}", _story(story, clusters))
        row = TABLES["stories"].row(story_values(story, clusters))
        about = {"name": group, "title": row["title"] or group, "size": len(story)}
        stories.append(about | {"first": row["first_date"], "last": row["last_date"]})
    shared = {id_: found for id_, found in homes.items() if len(found) > 1}
    yield data_block(
        "index", {"stories": stories, "shared": shared, "types": sorted(types), "weak": _WEAK}
    )
    script = "\n".join(asset(f"{name}.js") for name in _SCRIPTS)
    yield f'<script>\n"use strict";\n{script}</script>\n'


def _story(documents: list[Document], clusters: list[Cluster]) -> dict[str, Any]:
    clusters = sorted(clusters, key=lambda c: (-len(c), c.kind, c.label))
    number = {cluster.id: index for index, cluster in enumerate(clusters)}
    original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
    quoted = {(c.id, *c.example[:3]) for c in clusters if c.roles and c.example}

    def mentions(d: Document) -> Iterator[list[Any]]:
        """Start, end, cluster, link score and, if a timeline quotes it, its sentence."""
        for m in d.mentions or ():
            id_ = cluster_id(d, m)
            quote = (id_, d.id, m.start, m.end) in quoted
            sentence = [sentence_range(d.text, m.start, m.end)] if quote else []
            yield [m.start, m.end, number[id_], link_score(m), *sentence]

    records: list[dict[str, Any]] = [
        {
            "id": d.id,
            "text": d.text,
            "date": text_field(d, "document_date"),
            "original": original[d.id] if original[d.id] != d.id else None,
            "mentions": list(mentions(d)),
        }
        for d in documents
    ]
    records.sort(key=lambda d: (bool(d["original"]), not d["date"], d["date"] or ""))
    return {"clusters": [_cluster(c, number) for c in clusters], "documents": records}


def _cluster(c: Cluster, number: dict[str, int]) -> dict[str, Any]:
    known: dict[str, Any] = {"type": c.type, "names": c.names, "date": c.date, "status": c.status}
    if c.roles:  # only such an event is on a timeline
        known["roles"] = [(role, number[entity.id]) for role, entity in c.roles]
        known |= {"reported": c.reported, "sources": len(c.sources), "first": c.mentions[0][:2]}
    return {"id": c.id, "kind": c.kind, "label": c.label} | {k: v for k, v in known.items() if v}
