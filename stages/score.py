"""Scores each held-out split under every protocol, and writes the official scorer's files."""

import json
from typing import Any

from crosscoref.files import atomic, write_json, write_text
from crosscoref.research.corpora.splits import by_split
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.evaluation.conll_topics import TOPICS_FILE
from crosscoref.research.evaluation.protocol import (
    chains,
    evaluate,
    file_stem,
    key_chains,
    meta_document,
    topic_counts,
)
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.systems.detector.store import read_mentions

from common import DATA, HELD_OUT, METRICS, gold_path


def main(plan: Plan) -> None:
    found = read_mentions(DATA / "clusters.parquet")
    splits = by_split(d for name in HELD_OUT for d in read_corpus(gold_path(name)))
    report: dict[str, Any] = {"format": 1, "mentions": plan.mentions.source}
    report["groups"] = plan.groups.method
    headline: dict[str, dict[str, float]] = {}
    topics: dict[str, Any] = {"format": 1}
    with atomic(DATA / "output") as folder:
        for split, documents in splits.items():
            part = report if split in HELD_OUT[:2] else report.setdefault("others", {})
            part[split], headline[split], topics[split] = {}, {}, {}
            stem = file_stem(split)
            for kind in plan.scored:
                key, response = key_chains(documents, kind), chains(documents, found, kind)
                if not key:
                    continue  # the corpus does not label this kind
                for name, clusters in (("key", key), ("response", response)):
                    lines = meta_document(stem, documents, clusters)
                    write_text(folder / f"{stem}.{kind}.{name}.conll", "".join(lines))
                scores = part[split][kind] = evaluate(key, response)
                topics[split][kind] = topic_counts(documents, key, response)
                across = scores["cross_document"]
                headline[split][kind] = round(across["with_singletons"]["conll_f1"], 2)
                without = round(across["without_singletons"]["conll_f1"], 2)
                headline[split][f"{kind}_no_singletons"] = without
        write_text(folder / "topics.json", json.dumps(topics) + "\n")
        write_json(folder / TOPICS_FILE, {d.id: d.topic for part in splits.values() for d in part})
    write_json(DATA / "reports/report.json", report)
    write_json(METRICS / "scores.json", headline)
