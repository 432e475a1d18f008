"""The page that `resolve --html` writes. Each story is a block of JSON, drawn when it is chosen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crosscoref.documents.clusters import clusters_of
from crosscoref.documents.types import Document
from crosscoref.report.page import asset, data_block, write_page


def write_report(documents: Sequence[Document], path: Path) -> None:
    write_page(path, "crosscoref: clusters", _body(documents))


def _body(documents: Sequence[Document]) -> Iterator[str]:
    members = defaultdict(list)
    for index, document in enumerate(documents):
        members[document.group or ""].append(index)
    yield asset("clusters.html")
    stories: list[dict[str, Any]] = []
    homes = defaultdict(list)
    for group in sorted(members, key=lambda group: (-len(members[group]), group)):
        story = _story([documents[index] for index in members[group]])
        for cluster in story["clusters"]:
            homes[cluster["id"]].append(len(stories))
        yield data_block(f"story-{len(stories)}", story)
        labels = {c["label"]: c["kind"] for c in story["clusters"]}
        leading = [
            [name for name in labels if labels[name] == kind] for kind in ("entity", "event")
        ]
        title = " · ".join(leading[0][:2] + leading[1][:1]) or group
        stories.append({"name": group, "title": title, "size": len(members[group])})
    shared = {id_: found for id_, found in homes.items() if len(found) > 1}
    yield data_block("index", {"stories": stories, "shared": shared})
    yield f"<script>\n{asset('clusters.js')}</script>\n"


def _story(documents: list[Document]) -> dict[str, Any]:
    clusters = sorted(clusters_of(documents), key=lambda c: (-len(c), c.kind, c.label))
    number = {cluster.id: index for index, cluster in enumerate(clusters)}
    return {
        "clusters": [
            {
                "id": c.id,
                "kind": c.kind,
                "label": c.label,
                "size": len(c),
                "documents": len(c.documents),
            }
            | {
                role: [number[filler.id] for filler in fillers if filler]
                for role, fillers in (
                    ("who", c.participants),
                    ("where", [c.place]),
                    ("when", [c.time]),
                )
                if any(fillers)
            }
            for c in clusters
        ],
        "documents": [
            {
                "id": d.id,
                "text": d.text,
                "mentions": [
                    [m.start, m.end, number[m.cluster], m.score]
                    for m in d.mentions or ()
                    if m.cluster
                ],
            }
            for d in documents
        ],
    }
