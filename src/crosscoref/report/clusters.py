"""The page that `resolve --html` writes. Each story is a block of JSON, drawn when it is chosen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crosscoref.answers.evidence import headline, sentences_in
from crosscoref.answers.questions import entity_developments, is_saying
from crosscoref.answers.rows import story_values
from crosscoref.chronology.developments import date_order, findings_of, select, weights
from crosscoref.chronology.types import Finding
from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.fields import WEAK, cluster_id, link_score, originals, text_field
from crosscoref.documents.tabulate import row_of
from crosscoref.documents.types import Document
from crosscoref.report.page import asset, data_block, write_page

_SCRIPTS = "text data search lists stories chronology cluster navigation".split()  # in one scope


def write_report(documents: Sequence[Document], path: Path) -> None:
    write_page(path, "crosscoref", _body(documents), ("style.css", "clusters.css"))


def _body(documents: Sequence[Document]) -> Iterator[str]:
    members, findings = defaultdict(list), defaultdict(list)
    for index, document in enumerate(documents):
        members[document.group].append(index)
    for finding in findings_of(documents):
        findings[finding.development.story].append(finding)
    chosen = select((f.development for own in findings.values() for f in own), documents)
    weight, heft = weights(chosen, documents), defaultdict[str | None, float](float)
    for development in chosen:
        heft[development.story] += weight[development.id]
    yield asset("clusters.html")
    stories: list[dict[str, Any]] = []
    homes, types = defaultdict(list), set()
    for group in sorted(members, key=lambda g: (-heft[g], -len(members[g]), g or "")):
        story, name = [documents[index] for index in members[group]], group or "no story"
        clusters = clusters_of(story)
        for cluster in clusters:
            homes[cluster.id].append(len(stories))
        types |= {cluster.type for cluster in clusters if cluster.type}
        main = [f.development.id for f in findings[group] if f.development.id in weight]
        block = _story(story, clusters, findings[group]) | {"main": main}
        yield data_block(f"story-{len(stories)}", block)
        row = row_of("stories", story_values(story, clusters))
        about = {"name": name, "title": row["title"] or name, "size": len(story)}
        stories.append(about | {"first": row["first_date"], "last": row["last_date"]})
    shared = {id_: found for id_, found in homes.items() if len(found) > 1}
    yield data_block(
        "index", {"stories": stories, "shared": shared, "types": sorted(types), "weak": WEAK}
    )
    script = "\n".join(asset(f"{name}.js") for name in _SCRIPTS)
    yield f'<script>\n"use strict";\n{script}</script>\n'


def _story(
    documents: list[Document], clusters: list[Cluster], findings: list[Finding]
) -> dict[str, Any]:
    clusters = sorted(clusters, key=lambda c: (-len(c), c.kind, c.label))
    number = {cluster.id: index for index, cluster in enumerate(clusters)}
    original = originals({d.id: text_field(d, "duplicate_of") for d in documents})
    records: list[dict[str, Any]] = [
        {
            "id": d.id,
            "text": d.text,
            "headline": headline(d),
            "date": text_field(d, "document_date"),
            "original": original[d.id] if original[d.id] != d.id else None,
            "sentences": sentences_in(d.text),
            "mentions": [
                (m.start, m.end, number[cluster_id(d, m)], link_score(m)) for m in d.mentions or ()
            ],
        }
        for d in documents
    ]
    records.sort(key=lambda d: (bool(d["original"]), not d["date"], d["date"] or ""))
    involved = entity_developments(clusters, (finding.development for finding in findings))
    return {
        "clusters": [_cluster(c, number, [d.id for d in involved[c.id]]) for c in clusters],
        "documents": records,
        "developments": [*map(_development, findings)],
    }


def _cluster(c: Cluster, number: dict[str, int], developments: list[str]) -> dict[str, Any]:
    known: dict[str, Any] = {"type": c.type, "names": c.names, "date": c.date, "status": c.status}
    known |= {"known": c.known_id, "developments": developments}
    if c.roles and c.example:  # only such an event is on a timeline
        known["roles"] = [(role, number[entity.id]) for role, entity in c.roles]
        known |= {"reported": c.reported, "sources": len(c.sources), "saying": is_saying(c)}
        known |= {"order": date_order(c.date, c.reported)[1], "example": c.example[:2]}
    return {"id": c.id, "kind": c.kind, "label": c.label} | {k: v for k, v in known.items() if v}


def _development(finding: Finding) -> dict[str, Any]:
    """As for an event, `date` is only one that a text states."""
    d = finding.development
    return {
        "id": d.id,
        "date": d.date if d.dated_by == "text" else None,
        "reported": d.reported,
        "order": date_order(d.date, d.reported)[1],
        "score": d.score,
        "sources": len(d.sources),
        "quote": (d.document, d.start, d.end),
        "evidence": finding.evidence,
    }
