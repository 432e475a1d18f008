"""Scores dev with the schedule stopped at other thresholds, for the plots."""

from collections import defaultdict

from tqdm import tqdm

from crosscoref.clustering.thresholds import schedule
from crosscoref.documents.types import Mention
from crosscoref.files import atomic
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.evaluation import metrics
from crosscoref.research.evaluation.protocol import chains, key_chains
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.article import in_reading_order
from crosscoref.research.features.cached import held_out_stories
from crosscoref.research.systems.joint import reported, resolve_jointly

from common import METRICS, gold_path, write_plot
from trained import load_system

STOPS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def cluster(plan: Plan, ids: set[str]) -> dict[float, dict[str, list[Mention]]]:
    """Each document's mentions, by the last threshold."""
    stories, chosen = held_out_stories(ids), plan.threshold
    scorer = load_system(stories.values())
    found: dict[float, dict[str, list[Mention]]] = {stop: defaultdict(list) for stop in STOPS}
    for group, story in tqdm(stories.items(), "Trying thresholds", mininterval=2):
        task = scorer.prepare(in_reading_order(story))
        for stop in STOPS:
            # A flat schedule stays flat.
            start = chosen.start if chosen.start > chosen.stop else stop
            thresholds = schedule(start, stop, chosen.step, chosen.min_rounds)
            for name, labels in resolve_jointly(task, thresholds).items():
                for key, label in reported(task.mentions[name], labels, task.keep).items():
                    found[stop][key[0]].append(Mention(*key[1:], f"{group}/{name}/{label}"))
    return found


def main(plan: Plan) -> None:
    documents, singletons = read_corpus(gold_path("dev")), plan.mentions.source == "gold"
    found = cluster(plan, {document.id for document in documents})
    with (
        atomic(METRICS / "plots/f1") as f1,
        atomic(METRICS / "plots/precision-recall") as tradeoff,
    ):
        for kind in plan.scored:
            key, points, pairs = key_chains(documents, kind), [], []
            for stop in STOPS:
                response = chains(documents, found[stop], kind)
                scores = metrics.score(key, response, singletons=singletons)
                points.append((stop, round(scores["conll_f1"], 2)))
                b_cubed = scores["b_cubed"]
                pairs.append((round(b_cubed["recall"], 2), round(b_cubed["precision"], 2)))
            write_plot(f1 / f"{kind}.csv", ("threshold", "conll_f1"), points)
            write_plot(tradeoff / f"{kind}.csv", ("recall", "precision"), pairs)
