"""Resolved documents seen cluster by cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from crosscoref.documents.types import Document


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


def clusters_of(documents: Iterable[Document]) -> list[Cluster]:
    """Those in the most documents first."""
    clusters: dict[str, Cluster] = {}
    votes: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for document in documents:
        for m in document.mentions or ():
            id_, text = m.cluster or f"{document.id}:{m.start}", document.text[m.start : m.end]
            if id_ not in clusters:
                clusters[id_] = Cluster(id_, m.kind, m.extra.get("cluster_label") or text)
            clusters[id_].mentions.append(Occurrence(document.id, m.start, m.end, text, m.score))
            for role, filler in (m.extra.get("roles") or {}).items():
                votes[id_][role][filler] += 1

    def leading(counts: Counter[str], most: int) -> list[Cluster]:
        """The fillers with more than half the votes of the first."""
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return [clusters[i] for i, n in ranked[:most] if 2 * n > ranked[0][1] and i in clusters]

    for id_, roles in votes.items():
        event = clusters[id_]
        event.participants = [*dict.fromkeys(leading(roles["arg0"], 2) + leading(roles["arg1"], 2))]
        event.place = next(iter(leading(roles["location"], 1)), None)
        event.time = next(iter(leading(roles["time"], 1)), None)
    return sorted(clusters.values(), key=lambda c: (-len(c.documents), -len(c), c.label, c.id))
