"""Defines `Result`, which holds resolved documents and answers questions about them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from crosscoref.answers import evidence, questions
from crosscoref.answers.questions import Day
from crosscoref.answers.report.clusters import write_report
from crosscoref.answers.report.notebook import overview
from crosscoref.answers.rewriting import resolved_text
from crosscoref.answers.rows import rows
from crosscoref.answers.writers import write_documents
from crosscoref.chronology.developments import findings_of, select
from crosscoref.chronology.types import Development, Finding
from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.fields import text_field
from crosscoref.documents.readers import read_documents
from crosscoref.documents.tabulate import columns_of
from crosscoref.documents.types import ENTITY, EVENT, Document
from crosscoref.errors import CrosscorefError, checked_path, checked_text, checked_top

if TYPE_CHECKING:
    import pandas as pd
    from spacy.language import Language
    from spacy.tokens import Doc


class Result:
    """Resolved documents, and the questions that you can ask of them.

    Attributes:
        documents: In the order given, each with its `group` and its `mentions`.
    """

    def __init__(
        self, documents: Sequence[Document], former: Mapping[str, str] | None = None
    ) -> None:
        self.documents = documents
        self._former = former or {}  # a collection's present id for each that was merged away

    @classmethod
    def load(cls, path: str | Path) -> "Result":
        """Open a result that was saved as JSON Lines."""
        return cls(list(read_documents([checked_path(path)], format="json")))

    @property
    def events(self) -> list[Cluster]:
        """The clusters of events. Those in the most documents come first."""
        return [cluster for cluster in self._clusters if cluster.kind == EVENT]

    @property
    def entities(self) -> list[Cluster]:
        """The clusters of entities. Those in the most documents come first."""
        return [cluster for cluster in self._clusters if cluster.kind == ENTITY]

    @cached_property
    def story_titles(self) -> dict[str | None, str]:
        """Each story's title, by its id. A story without words has an empty one."""
        return {d.group: text_field(d, "story_title") or "" for d in self.documents}

    def find(self, query: str) -> list[Cluster]:
        """The clusters with this id or known id, or with these words; best first."""
        return questions.find(self._clusters, self._present(query))

    def entity(self, name_or_id: str) -> Cluster:
        """The entity that best matches a name or an id."""
        return questions.entity_named(self._clusters, self._present(name_or_id))

    def timeline(
        self, entity: str | Cluster, *, top: int | None = None, since: Day = None, until: Day = None
    ) -> list[Cluster]:
        """The events in which an entity has a role, by date.

        Args:
            entity: A cluster, or its name or id.
            top: Keep this many, those with the most sources.
            since: Keep those first reported on or after this day, month or year.
            until: Keep those first reported on or before it.
        """
        chosen = self.entity(entity.id if isinstance(entity, Cluster) else entity)
        return questions.weightiest(questions.timeline(self._clusters, chosen, since, until), top)

    def developments(
        self,
        story_or_name: str | Cluster | None = None,
        *,
        top: int | None = None,
        since: Day = None,
        until: Day = None,
    ) -> list[Development]:
        """What happened in a story, to an entity, or in all stories; by date.

        Args:
            story_or_name: A story's id, an entity or its name or id, or words of a story's title.
            top: Keep this many, the weightiest. By default, as many as suit each story.
            since: Keep those first reported on or after this day, month or year.
            until: Keep those first reported on or before it.
        """
        found = [finding.development for finding in self._findings]
        is_query = story_or_name is not None and not isinstance(story_or_name, Cluster)
        about = self._subject(story_or_name) if is_query else story_or_name
        if isinstance(about, Cluster):
            found = questions.entity_developments(self._clusters, found).get(about.id, [])
        elif isinstance(about, list):
            found = [development for development in found if development.story in about]
        return select(found, self.documents, top=checked_top(top), since=since, until=until)

    def evidence(self, id: str) -> list[evidence.Sentence]:
        """The sentences of the cluster, story or development with this id, by date."""
        return evidence.sentences_of(self._present(id), self.documents, lambda: self._findings)

    def resolved_text(self, document_id: str) -> str:
        """The document's text, with labels in place of pronouns and short names."""
        if (number := self._numbers.get(str(document_id))) is None:
            raise CrosscorefError(f"no document has the id {document_id!r}")
        return resolved_text(self.documents[number], self._by_id)

    def to_spacy(self, nlp: "Language | None" = None) -> "Iterator[Doc]":
        """Each document, tokenised by `nlp` or as English, with `doc.spans[cluster_id]`."""
        from crosscoref.answers.spacy_docs import spacy_docs

        return spacy_docs(self.documents, nlp)

    def to_frame(self, table: str = "mentions") -> "pd.DataFrame":
        """The table of mentions, clusters, stories, edges, developments or facts."""
        import pandas as pd

        columns = list(columns_of(table))
        return pd.DataFrame(list(rows(table, self.documents)), columns=columns)

    def save(self, path: str | Path, table: str | None = None) -> None:
        """Write it as .jsonl, .csv, .tsv, .parquet, .conll or .graphml, by the name's ending."""
        write_documents(self.documents, checked_path(path), table)

    def save_html(self, path: str | Path) -> None:
        """Write the report: one page, which needs no network, for exploring the clusters."""
        write_report(self.documents, checked_path(path))

    def __repr__(self) -> str:
        clusters = f"events={len(self.events)}, entities={len(self.entities)}"
        return f"Result(documents={len(self.documents)}, {clusters})"

    def _repr_html_(self) -> str:
        return overview(len(self.documents), self.events, self.entities)

    def _present(self, query: object) -> str:
        """The query, or for an id that was merged away, the id that took its place."""
        text = checked_text(query, "a name or an id").strip()
        return self._former.get(text, text)

    def _subject(self, query: object) -> Cluster | list[str | None]:
        return questions.subject(self._present(query), self.story_titles, lambda: self._clusters)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {document.id: number for number, document in enumerate(self.documents)}

    @cached_property
    def _findings(self) -> list[Finding]:
        return findings_of(self.documents)

    @cached_property
    def _by_id(self) -> dict[str, Cluster]:
        return {cluster.id: cluster for cluster in self._clusters}

    @cached_property
    def _clusters(self) -> list[Cluster]:
        return clusters_of(self.documents)
