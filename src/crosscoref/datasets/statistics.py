"""The counts by which a corpus is checked against its published description."""

from collections import Counter

from crosscoref.documents.types import KINDS, SPLITS, CorpusDocument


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
