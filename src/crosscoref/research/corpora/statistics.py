"""The counts by which a corpus is checked against its published description."""

from collections import Counter
from math import comb

from crosscoref.documents.types import KINDS
from crosscoref.research.corpora.splits import by_split
from crosscoref.research.corpora.types import SPLITS, CorpusDocument


def count(documents: list[CorpusDocument]) -> dict[str, dict[str, int]]:
    counts = {}
    for split in SPLITS:
        chosen = [document for document in documents if document.split == split]
        counts[split] = {
            "topics": len({document.topic for document in chosen}),
            "subtopics": len({document.group for document in chosen}),
            "documents": len(chosen),
            "sentences": sum(len(document.annotated) for document in chosen),
        }
        for kind in KINDS:
            sizes = Counter(m.cluster for d in chosen for m in d.mentions if m.kind == kind)
            counts[split][f"{kind}_mentions"] = sizes.total()
            counts[split][f"{kind}_chains"] = len(sizes)
            counts[split][f"{kind}_singletons"] = sum(size == 1 for size in sizes.values())
    return counts


def links(documents: list[CorpusDocument]) -> tuple[int, int, int]:
    """Coreferent pairs: within a document, across the documents of a group, and across groups."""
    places = [(m.kind, m.cluster, d.group, d.id) for d in documents for m in d.mentions]
    anywhere, in_group, in_document = (
        sum(comb(size, 2) for size in Counter(place[:depth] for place in places).values())
        for depth in (2, 3, 4)
    )
    return in_document, in_group - in_document, anywhere - in_group


def summary(documents: list[CorpusDocument]) -> str:
    """A line for each split."""
    lines = []
    for split, docs in by_split(documents).items():
        within, across, beyond = links(docs)
        lines.append(
            f"{split}: {len(docs):,} documents in {len({d.group for d in docs}):,} groups, "
            f"{sum(len(d.mentions) for d in docs):,} mentions; {within:,} links within documents, "
            f"{across:,} across those of a group, {beyond:,} across groups"
        )
        if split == "train" and beyond and not across:
            lines.append("warning: no link across documents lies in one group, so none is learned")
    return "\n".join(lines)
