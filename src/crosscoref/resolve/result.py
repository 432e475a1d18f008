"""What `Resolver.resolve` returns."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from crosscoref.documents import questions
from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.readers import read_documents
from crosscoref.documents.tabulate import table_named
from crosscoref.documents.types import ENTITY, EVENT, Document
from crosscoref.documents.writers import write_documents
from crosscoref.report.clusters import write_report
from crosscoref.report.notebook import overview

if TYPE_CHECKING:
    import pandas as pd


class Result:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents  # in the order given, each with its group and mentions

    @classmethod
    def load(cls, path: str | Path) -> "Result":
        """Open a result that was saved as JSON Lines."""
        return cls(list(read_documents([Path(path)], format="json")))

    @property
    def events(self) -> list[Cluster]:
        """Those in the most documents first."""
        return [cluster for cluster in self._clusters if cluster.kind == EVENT]

    @property
    def entities(self) -> list[Cluster]:
        """Those in the most documents first."""
        return [cluster for cluster in self._clusters if cluster.kind == ENTITY]

    def find(self, query: str) -> list[Cluster]:
        """The clusters with this id, or with these words in their names or mentions; best first."""
        return questions.find(self._clusters, query)

    def entity(self, name_or_id: str) -> Cluster:
        """The entity that matches best."""
        return questions.entity_named(self._clusters, name_or_id)

    def timeline(self, entity: str | Cluster) -> list[Cluster]:
        """The events in which an entity, or the one of this name or id, has a role; by date."""
        chosen = self.entity(entity.id if isinstance(entity, Cluster) else entity)
        return questions.timeline(self._clusters, chosen)

    def to_frame(self, table: str = "mentions") -> "pd.DataFrame":
        """The table of mentions, clusters, stories or edges."""
        import pandas as pd

        chosen = table_named(table)
        return pd.DataFrame(list(chosen.rows(self.documents)), columns=list(chosen.columns))

    def save(self, path: str | Path, table: str | None = None) -> None:
        """As .jsonl, .csv, .tsv, .parquet, .conll or .graphml, by the name's ending."""
        write_documents(self.documents, Path(path), table)

    def save_html(self, path: str | Path) -> None:
        write_report(self.documents, Path(path))

    def __repr__(self) -> str:
        clusters = f"events={len(self.events)}, entities={len(self.entities)}"
        return f"Result(documents={len(self.documents)}, {clusters})"

    def _repr_html_(self) -> str:
        return overview(len(self.documents), self.events, self.entities)

    @cached_property
    def _clusters(self) -> list[Cluster]:
        return clusters_of(self.documents)
