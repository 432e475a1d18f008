"""How well documents are grouped into stories, in piles of every size, and how fast.

Usage: python benchmarks/stories.py [MODEL_FOLDER] [--documents 50000 | --running FILE]
Without a folder, it trains the story model first. FILE has labelled chronologies.
"""

import argparse
import time
from datetime import date
from pathlib import Path

import numpy as np
from sklearn.metrics import v_measure_score
from sklearn.metrics.cluster import pair_confusion_matrix

from crosscoref.datasets.chronologies import read_chronologies
from crosscoref.datasets.corpora import load_corpus
from crosscoref.datasets.running import running_stories
from crosscoref.documents.dates import dateline
from crosscoref.stories.copies import originals
from crosscoref.stories.groups import group_documents
from crosscoref.stories.model import StoryModel
from crosscoref.training.epochs import Run
from crosscoref.training.stories import train_stories

from common import save, synthetic

PILES = {6: 400, 20: 100}  # how many random piles of each size


def pair_scores(piles: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Pairs are summed over the piles, each of true and found stories."""
    (_, wrong), (missed, right) = sum(pair_confusion_matrix(*pile) for pile in piles)
    return {
        "precision": round(float(100 * right / max(right + wrong, 1)), 1),
        "recall": round(float(100 * right / max(right + missed, 1)), 1),
    }


def grouping(group, texts: list[str], truth: list[str]) -> dict:
    """`group` takes the numbers of the texts in one pile."""
    rng, stories = np.random.default_rng(0), np.array(truth)

    def pairs(piles: list[np.ndarray]) -> dict[str, float]:
        return pair_scores([(stories[pile], group(pile)) for pile in piles])

    whole = np.arange(len(texts))
    figures = {"v_measure": round(v_measure_score(truth, group(whole)), 3), "whole": pairs([whole])}
    for size, count in PILES.items():
        figures[f"piles_of_{size}"] = pairs([rng.permutation(whole)[:size] for _ in range(count)])
    return figures


def accuracy(model: StoryModel, corpus: str) -> dict:
    documents = load_corpus(corpus, "dev")
    texts, truth = [d.text for d in documents], [d.group for d in documents]
    dated = model.describe(texts, map(dateline, texts))
    undated = model.describe(texts, [None] * len(texts))
    methods = {
        "model": lambda pile: model.group_described([dated[n] for n in pile]),
        "model_without_dates": lambda pile: model.group_described([undated[n] for n in pile]),
        "tfidf": lambda pile: group_documents(texts[n] for n in pile),
    }
    return {name: grouping(group, texts, truth) for name, group in methods.items()}


def running(model: StoryModel, path: Path) -> dict:
    """All its stories as one pile. As in `resolve`, a copy goes with its original."""
    stories = [story.documents for story in read_chronologies(path)]
    truth, documents = zip(*((n, d) for n, own in enumerate(stories) for d in own), strict=True)
    texts = [document["text"] for document in documents]
    dates = [document["date"] and date.fromisoformat(document["date"]) for document in documents]
    kept, places = np.unique(originals(texts, dates), return_inverse=True)

    def figures(days: list[date | None]) -> dict:
        found = model.group((texts[n] for n in kept), days)[places]
        return {"stories": len(set(found)), **pair_scores([(truth, found)])}

    dated, undated = figures([dates[n] for n in kept]), figures([None] * len(kept))
    return {"stories": len(stories), "model": dated, "model_without_dates": undated}


def unrelated(model: StoryModel, n_words: int | None) -> float:
    """The percentage of piles of six TNE articles, dates withheld, that give six stories."""
    texts = [" ".join(d.text.split(" ")[:n_words]) for d in load_corpus("tne", "dev")]
    described, rng = model.describe(texts, [None] * len(texts)), np.random.default_rng(0)
    piles = ([described[n] for n in rng.permutation(len(texts))[:6]] for _ in range(PILES[6]))
    return round(100 * float(np.mean([model.group_described(p).max() == 5 for p in piles])), 1)


def speed(model: StoryModel, n_documents: int) -> dict:
    documents = list(synthetic(n_documents, 10, 300))
    texts, dates = [document["text"] for document in documents], [None] * n_documents
    start = time.process_time()
    originals(texts, dates)
    copies = time.process_time()
    found = model.group(texts, dates)
    return {
        "copies_cpu_seconds": round(copies - start, 1),
        "stories_cpu_seconds": round(time.process_time() - copies, 1),
        "v_measure": round(v_measure_score([d["truth"] for d in documents], found), 3),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path)
    parser.add_argument("--documents", type=int, help="time this many synthetic ones instead")
    parser.add_argument("--running", type=Path, help="score these running stories instead")
    options = parser.parse_args()
    if options.model:
        model = StoryModel.load(options.model)
    else:
        model = train_stories(load_corpus("ecbplus", "train"), running_stories(), Run(1))
    if options.documents:
        save("stories", {f"synthetic_{options.documents}": speed(model, options.documents)})
    elif options.running:
        save("stories", {"running_stories": running(model, options.running)})
    else:
        save("stories", {f"{name}_dev": accuracy(model, name) for name in ("gvc", "ecbplus")})
        apart = {"whole": unrelated(model, None), "first_30_words": unrelated(model, 30)}
        save("stories", {"six_unrelated_stay_six": apart})
