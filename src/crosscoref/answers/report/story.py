"""Prepares one story's data for the report's scripts, which read it in data.js.

A story comes in parts, so that the page parses only what it shows: a summary for the list of
stories, an outline for the chronology, a vocabulary for search, and the bulky content.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from typing import Any

from crosscoref.answers.evidence import headline, sentences_in
from crosscoref.answers.questions import entity_developments, is_saying
from crosscoref.answers.rows import row_of, story_values
from crosscoref.chronology.developments import date_order
from crosscoref.chronology.types import Development, Finding
from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.fields import (
    cluster_id,
    furniture_of,
    is_opinion,
    link_score,
    originals_of,
    text_field,
)
from crosscoref.documents.search import spellings
from crosscoref.documents.sources import count_sources, source_of
from crosscoref.documents.types import Document

_WIDE = re.compile("[\U00010000-\U0010ffff]")  # JavaScript counts each of these as two characters


class Story:
    def __init__(self, documents: list[Document], findings: list[Finding]) -> None:
        self.sources = {d.id: source_of(d) for d in documents}
        self.originals = originals_of(documents)
        self.documents = sorted(documents, key=self._reading_order)
        self.findings = findings
        self.clusters = clusters_of(documents)
        # Articles and clusters refer to each other by their place in these lists.
        self.document_numbers = {d.id: number for number, d in enumerate(self.documents)}
        self.cluster_numbers = {c.id: number for number, c in enumerate(self.clusters)}
        self.wide = {d.id: [found.start() for found in _WIDE.finditer(d.text)] for d in documents}

    def summary(self) -> dict[str, Any]:
        row = row_of("stories", story_values(self.documents, self.clusters))
        id_ = self.documents[0].group or "no story"
        return {
            "id": id_,
            "title": row["title"] or id_,
            "first": row["first_date"],
            "last": row["last_date"],
            "size": len(self.documents),
            "sources": self._count_sources(self.sources),
        }

    def outline(self, main: Collection[str]) -> dict[str, Any]:
        """The articles and developments. `main` holds the ids of those shown by default."""
        developments = [
            self._development(finding) | {"main": finding.development.id in main}
            for finding in self.findings
        ]
        return {"articles": list(map(self._article, self.documents)), "developments": developments}

    def content(self) -> dict[str, Any]:
        involving = entity_developments(self.clusters, (f.development for f in self.findings))
        clusters = [self._cluster(c, involving.get(c.id, [])) for c in self.clusters]
        return {"texts": list(map(self._text, self.documents)), "clusters": clusters}

    def vocabulary(self) -> str:
        """Every word that a search could find here, between spaces."""
        texts = [f"{d.text} {d.id} {self.sources[d.id].label}" for d in self.documents]
        texts += [f"{cluster.id} {cluster.label}" for cluster in self.clusters]
        tokens = {token for text in texts for token in text.split()}
        words = {word for spelling in spellings(tokens) for word in spelling}
        return f" {' '.join(sorted(words))} "

    def _reading_order(self, document: Document) -> tuple[bool, bool, str]:
        date = self.sources[document.id].date
        return self.originals[document.id] != document.id, not date, date or ""

    def _count_sources(self, ids: Iterable[str]) -> int:
        return count_sources(self.sources[self.originals[id_]] for id_ in ids)

    def _range(self, document: str, start: int, end: int) -> tuple[int, int]:
        """The offsets as JavaScript counts them."""
        wide = self.wide[document]
        return start + bisect_left(wide, start), end + bisect_left(wide, end)

    def _article(self, document: Document) -> dict[str, Any]:
        source, original = self.sources[document.id], self.originals[document.id]
        return {
            "id": document.id,
            "outlet": source.outlet,
            "title": headline(document),
            "date": source.date,
            "link": source.link,
            "opinion": is_opinion(document),
            "original": self.document_numbers[original] if original != document.id else None,
        }

    def _development(self, finding: Finding) -> dict[str, Any]:
        development = finding.development
        quotes = sorted(
            finding.evidence,
            key=lambda q: (q.document != development.document, self.document_numbers[q.document]),
        )
        return {
            "id": development.id,
            "text": development.display,
            "names": self._names(development),
            "date": None if development.dated_by == "report" else development.date,
            "reported": development.reported,
            "order": date_order(development.date, development.reported)[1],
            "score": development.score,
            "background": development.background,
            "edited": development.edited,
            "sources": self._count_sources(quote.document for quote in quotes),
            "quotes": [(self.document_numbers[q.document], *self._range(*q)) for q in quotes],
        }

    def _names(self, development: Development) -> list[tuple[str, str]]:
        """The names in a row's text, each with the id of its entity."""
        document = self.documents[self.document_numbers[development.document]]
        all_names, names_in_sentence = dict[str, str](), dict[str, str]()
        for mention in document.mentions or ():
            if development.start <= mention.start < development.end:
                entity = self.clusters[self.cluster_numbers[cluster_id(document, mention)]]
                if entity.names and entity.type not in ("time", "amount"):
                    all_names |= dict.fromkeys(entity.names, entity.id)
                    if name := text_field(mention, "name"):
                        names_in_sentence[name] = entity.id
        # If two entities share a name, it means the one that this sentence gives it to.
        names = all_names | names_in_sentence
        return [(name, id_) for name, id_ in names.items() if name in development.display]

    def _text(self, document: Document) -> dict[str, Any]:
        id_ = document.id
        mentions = [
            (
                *self._range(id_, mention.start, mention.end),
                self.cluster_numbers[cluster_id(document, mention)],
                link_score(mention),
            )
            for mention in sorted(document.mentions or (), key=lambda mention: mention.start)
        ]
        return {
            "text": document.text,
            "sentences": [self._range(id_, *found) for found in sentences_in(document.text)],
            "furniture": [self._range(id_, *found) for found in furniture_of(document)],
            "mentions": mentions,
        }

    def _cluster(self, cluster: Cluster, developments: list[Development]) -> dict[str, Any]:
        """A cluster's fields. Empty ones are left out, since most clusters have few."""
        fields: dict[str, Any] = {
            "id": cluster.id,
            "label": cluster.label,
            "kind": cluster.kind,
            "type": cluster.type,
            "names": cluster.names,
            "known": cluster.known_id,
            "developments": [development.id for development in developments],
            "date": cluster.date,
            "doubt": cluster.status != "stated" and cluster.status,
            "roles": [(role, self.cluster_numbers[entity.id]) for role, entity in cluster.roles],
        }
        if cluster.roles and cluster.example and not cluster.opinion:  # it is on a timeline
            example = cluster.example
            start, _ = self._range(example.document, example.start, example.end)
            fields |= {
                "example": (self.document_numbers[example.document], start),
                "order": date_order(cluster.date, cluster.reported)[1],
                "sources": cluster.source_count,
                "saying": is_saying(cluster),
            }
        return {name: value for name, value in fields.items() if value}
