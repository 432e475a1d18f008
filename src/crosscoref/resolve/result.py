"""What `Resolver.resolve` returns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crosscoref.corpus.readers import read_documents
from crosscoref.corpus.types import ENTITY, EVENT, Document
from crosscoref.corpus.writers import COLUMNS, mention_rows, write_documents

if TYPE_CHECKING:
    import pandas as pd


class Occurrence(NamedTuple):
    document: str
    start: int
    end: int
    text: str
    score: float | None


@dataclass(eq=False)
class Cluster:
    """One event or entity. An event's participants, place and time are entity clusters."""

    id: str
    kind: str
    label: str
    mentions: list[Occurrence] = field(default_factory=list)
    participants: list["Cluster"] = field(default_factory=list)
    place: "Cluster | None" = None
    time: "Cluster | None" = None

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(mention.document for mention in self.mentions))

    def __len__(self) -> int:
        return len(self.mentions)

    def __repr__(self) -> str:
        sizes = f"mentions={len(self)}, documents={len(self.documents)}"
        return f"Cluster({self.id}, {self.label!r}, {sizes})"


def main_roles(fillers: dict[str, Counter[str]]) -> dict[str, list[str]]:
    """An event cluster's participants, place and time, by its mentions' votes on each role."""

    def leading(role: str, most: int) -> list[str]:
        ranked = sorted(fillers.get(role, {}).items(), key=lambda item: (-item[1], item[0]))
        return [id_ for id_, votes in ranked[:most] if 2 * votes > ranked[0][1]]

    participants = list(dict.fromkeys(leading("arg0", 2) + leading("arg1", 2)))
    return {
        "participants": participants,
        "place": leading("location", 1),
        "time": leading("time", 1),
    }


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
        from crosscoref.report.clusters import write_report

        write_report(self.documents, Path(path))

    def __repr__(self) -> str:
        clusters = f"events={len(self.events)}, entities={len(self.entities)}"
        return f"Result(documents={len(self.documents)}, {clusters})"

    @cached_property
    def _clusters(self) -> list[Cluster]:
        clusters: dict[str, Cluster] = {}
        fillers: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        for document in self.documents:
            for m in document.mentions or ():
                id_, text = m.cluster or f"{document.id}:{m.start}", document.text[m.start : m.end]
                if id_ not in clusters:
                    clusters[id_] = Cluster(id_, m.kind, m.extra.get("cluster_label") or text)
                clusters[id_].mentions.append(
                    Occurrence(document.id, m.start, m.end, text, m.score)
                )
                for role, filler in (m.extra.get("roles") or {}).items():
                    fillers[id_][role][filler] += 1
        for id_, votes in fillers.items():
            roles = {
                k: [clusters[i] for i in ids if i in clusters]
                for k, ids in main_roles(votes).items()
            }
            event = clusters[id_]
            event.participants = roles["participants"]
            event.place, event.time = (next(iter(roles[name]), None) for name in ("place", "time"))
        return sorted(clusters.values(), key=lambda c: (-len(c.documents), -len(c), c.label, c.id))
