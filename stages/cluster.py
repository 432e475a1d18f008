"""Clusters the mentions of each group of dev and test documents."""

import logging
from collections import defaultdict

from tqdm import tqdm

from crosscoref.clustering.thresholds import schedule
from crosscoref.documents.types import Mention
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.article import mentions_of
from crosscoref.research.features.cached import held_out_stories
from crosscoref.research.systems import merging
from crosscoref.research.systems.detector.store import write_mentions

from common import DATA
from trained import load_system


def main(plan: Plan) -> None:
    thresholds = schedule(**vars(plan.threshold))
    logging.getLogger("crosscoref").info("%d rounds, at %s", len(thresholds), thresholds)
    stories, mentions = held_out_stories(), defaultdict(list)
    scorer = load_system(stories.values())
    for group, story in tqdm(stories.items(), desc="Clustering", mininterval=2):
        scores = {article.key(span): span.score for article, span in mentions_of(story)}
        for key, (kind, number) in merging.cluster(scorer, story, thresholds).items():
            mentions[key[0]].append(Mention(*key[1:], f"{group}/{kind}/{number}", scores.get(key)))
    write_mentions(DATA / "clusters.parquet", mentions)
