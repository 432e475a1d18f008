"""Runs the joint loop on each group of dev and test documents."""

import logging
from collections import defaultdict
from typing import Any

from tqdm import tqdm

from crosscoref.clustering.joint import reported, resolve_jointly, schedule
from crosscoref.documents.types import Mention
from crosscoref.features.article import in_reading_order, mentions_of
from crosscoref.mentions.store import write_mentions
from crosscoref.scorers.loading import load_scorer
from crosscoref.tables import read_rows

from common import DATA, stage
from inputs import articles


def main(plan: Any) -> None:
    thresholds = schedule(**vars(plan.threshold))
    logging.getLogger("crosscoref").info("%d rounds, at %s", len(thresholds), thresholds)
    scorer = load_scorer(DATA / "model")
    groups = {row["document"]: row["group"] for row in read_rows(DATA / "groups.parquet")}
    stories, mentions = defaultdict(list), defaultdict(list)
    for article in articles(groups):
        stories[groups[article.id]].append(article)
    for group, story in tqdm(sorted(stories.items()), desc="Clustering", mininterval=2):
        task = scorer.prepare(in_reading_order(story))
        scores = {article.key(span): span.score for article, span in mentions_of(story)}
        for name, labels in resolve_jointly(task, thresholds).items():
            for key, label in reported(task.mentions[name], labels, task.keep).items():
                cluster = f"{group}/{name}/{label}"
                mentions[key[0]].append(Mention(key[1], key[2], key[3], cluster, scores.get(key)))
    write_mentions(DATA / "clusters.parquet", mentions)


stage(main, "cluster")
