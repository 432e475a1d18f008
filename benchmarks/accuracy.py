"""The shipped models on other labelled corpora, or with none, what the shortcuts lose.

python benchmarks/accuracy.py [CORPUS...]
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from crosscoref.resolve.blocks import analyse, blocks_of

from crosscoref import Document, Resolver
from crosscoref.datasets.labelled import read_labelled
from crosscoref.documents.types import KINDS, gold_clusters
from crosscoref.features.article import keys_of
from crosscoref.scorers.similarity.representatives import (
    Representatives,
    merge_blocks,
    representatives,
)
from crosscoref.syntax.parser import parse_text
from crosscoref.syntax.spans import place
from crosscoref.training.data import gold_labels

from common import ecbplus, save, scores


def on_corpus(path: Path) -> dict:
    """All three get the gold mentions, and the same predicted groups."""
    gold, found = read_labelled(path), {}
    for model in ("accurate", "fast"):
        given = (Document(d.id, d.text, mentions=d.mentions) for d in gold)
        documents = Resolver.load(model).resolve(given).documents
        found[model] = {document.id: document.mentions for document in documents}
    found["lemma"] = {
        d.id: [replace(m, cluster=f"{d.group} {place(parsed, m).lemma}") for m in d.mentions]
        for d in documents
        for parsed in [parse_text(d.text)]
    }
    return {name: scores(gold, mentions) for name, mentions in found.items()}


def candidates() -> dict:
    """The percentage of true links on dev that survive each shortcut, given a perfect scorer."""
    gold, model = ecbplus("dev"), Resolver.load("fast").model
    truth = gold_clusters(gold)

    def blocks(documents: list) -> list:
        found = []
        for block in blocks_of(Document(d.id, d.text, mentions=d.mentions) for d in documents):
            story = analyse(model, block)
            keys = {
                k: [(documents[int(key[0])].id, *key[1:]) for key in keys_of(story, k)]
                for k in KINDS
            }
            found.append((model.scorer.tables(story), keys))
        return found

    def links(labels: list) -> int:
        return sum(n * (n - 1) // 2 for n in Counter(labels).values())

    stories = [
        b
        for name in sorted({d.group for d in gold})
        for b in blocks([d for d in gold if d.group == name])
    ]
    # All of dev as one story, its documents dealt out across the blocks.
    mixed, figures = blocks(sorted(gold, key=lambda document: document.text[::-1])), {}
    for kind in KINDS:
        kept = total = pairs = every = 0
        for tables, keys in stories:
            labels, chosen = (
                gold_labels(keys[kind], truth),
                model.scorer.candidates(kind, tables[kind]),
            )
            kept, total = (
                kept + (labels[chosen.left] == labels[chosen.right]).sum(),
                total + links(labels),
            )
            pairs, every = pairs + len(chosen), every + links([0] * len(labels))
        figures[kind] = {
            "rough_pairs_kept": round(100 * pairs / every, 1),
            "rough_links_kept": round(100 * kept / total, 1),
        }

        def oracle(table: dict, kind: str = kind) -> np.ndarray:
            chosen = model.scorer.candidates(kind, table)
            return chosen.matrix(np.equal(*chosen.sides("truth")))

        parts: list[Representatives] = []
        own, names = [], []
        for tables, keys in mixed:
            names.append([truth[key] for key in keys[kind]])
            own.append(gold_labels(keys[kind], truth))
            parts.append(representatives(tables[kind] | {"truth": np.array(names[-1])}, own[-1]))
        for bucket in (900, 200):
            merged = merge_blocks(parts, oracle, 0.5, bucket)
            found = np.concatenate(
                [numbers[labels] for numbers, labels in zip(merged, own, strict=True)]
            )
            flat = [name for block in names for name in block]
            figures[kind][f"links_kept_bucket_{bucket}"] = round(
                100 * links(list(zip(found, flat, strict=True))) / links(flat), 1
            )
    return figures | {"blocks": len(mixed)}


if __name__ == "__main__":
    for corpus in map(Path, sys.argv[1:]):
        save("accuracy", {corpus.name: on_corpus(corpus)})
    if not sys.argv[1:]:
        save("accuracy", {"candidates": candidates()})
