"""What `Resolver.resolve` returns."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from crosscoref.documents.clusters import Cluster, clusters_of
from crosscoref.documents.readers import read_documents
from crosscoref.documents.types import ENTITY, EVENT, Document
from crosscoref.documents.writers import COLUMNS, mention_rows, write_documents
from crosscoref.report.clusters import write_report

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

    def to_frame(self) -> "pd.DataFrame":
        """One row a mention."""
        import pandas as pd

        return pd.DataFrame(list(mention_rows(self.documents)), columns=list(COLUMNS))

    def save(self, path: str | Path) -> None:
        """As .jsonl, .csv, .tsv, .parquet or .conll, by the name's ending."""
        write_documents(self.documents, Path(path))

    def save_html(self, path: str | Path) -> None:
        write_report(self.documents, Path(path))

    def __repr__(self) -> str:
        clusters = f"events={len(self.events)}, entities={len(self.entities)}"
        return f"Result(documents={len(self.documents)}, {clusters})"

    @cached_property
    def _clusters(self) -> list[Cluster]:
        return clusters_of(self.documents)
