"""The shipped models as they are used: `resolve` on whole texts, scored on annotated sentences.

python benchmarks/accuracy.py [ecbplus | candidates | CORPUS]...

CORPUS is any labelled corpus. Its gold mentions are given, beside the lemma baseline.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from crosscoref import Document, Resolver
from crosscoref.article import keys_of
from crosscoref.clustering.representatives import Representatives, merge_blocks, representatives
from crosscoref.corpus.labelled import read_labelled
from crosscoref.corpus.types import KINDS, gold_clusters
from crosscoref.evaluation.protocol import chains, evaluate, key_chains
from crosscoref.resolve.blocks import analyse, blocks_of
from crosscoref.syntax.parser import parse_text
from crosscoref.syntax.spans import place
from crosscoref.training.data import gold_labels

from common import ecbplus, save

MODELS = ("accurate", "fast")


def scores(gold: list, found: dict) -> dict:
    """CoNLL F1 with and without singletons, by kind."""
    return {
        kind: {
            name: round(figures["conll_f1"], 1)
            for name, figures in evaluate(key, chains(gold, found, kind))["cross_document"].items()
        }
        for kind in KINDS
        if (key := key_chains(gold, kind))
    }


def resolved(model: str, gold: list, *, given: bool, **options: object) -> list[Document]:
    documents = (Document(d.id, d.text, mentions=d.mentions if given else None) for d in gold)
    return list(Resolver.load(model).resolve(documents, **options).documents)


def on_ecbplus() -> dict:
    gold = ecbplus("test")
    # Names are not joined across stories, as in the pipeline: ECB+ does not annotate that.
    outputs = {model: resolved(model, gold, given=False, link_names=False) for model in MODELS}
    return {
        model: scores(gold, {d.id: d.mentions for d in found}) for model, found in outputs.items()
    }


def on_corpus(path: Path) -> dict:
    gold, figures = read_labelled(path), {}
    parsed = {document.id: parse_text(document.text) for document in gold}
    for groups in ("auto", "one"):
        outputs = {model: resolved(model, gold, given=True, groups=groups) for model in MODELS}
        found = {model: {d.id: d.mentions for d in output} for model, output in outputs.items()}
        found["lemma"] = {
            d.id: [
                replace(m, cluster=f"{d.group} {place(parsed[d.id], m).lemma}") for m in d.mentions
            ]
            for d in outputs["fast"]
        }
        figures[f"groups={groups}"] = {
            name: scores(gold, mentions) for name, mentions in found.items()
        }
    return figures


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
    for name in sys.argv[1:] or ("ecbplus", "candidates"):
        known = {"ecbplus": on_ecbplus, "candidates": candidates}
        save(
            "accuracy", {Path(name).name: known[name]() if name in known else on_corpus(Path(name))}
        )
