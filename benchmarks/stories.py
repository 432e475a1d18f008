"""How well documents are grouped into stories, in piles of every size, and how fast.

Usage: python benchmarks/stories.py [MODEL_FOLDER] [--documents N | --running FILE | --piles DIR]
Without a folder, it trains the story model first. FILE has labelled chronologies, and DIR a folder
for each major story, with articles.jsonl and off-topic.txt.
"""

import argparse
import json
import time
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
from sklearn.metrics import v_measure_score
from sklearn.metrics.cluster import pair_confusion_matrix

from crosscoref.clustering.linkage import members_of
from crosscoref.documents.datelines import dateline
from crosscoref.documents.types import Document
from crosscoref.files import read_text
from crosscoref.reading.marking import mark_documents
from crosscoref.research.corpora.chronologies import read_chronologies
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.running import running_stories
from crosscoref.research.features.groups import group_documents
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.major_stories import labelled_piles
from crosscoref.research.training.stories import train_stories
from crosscoref.stories.copies import originals
from crosscoref.stories.model import StoryModel
from crosscoref.stories.terms import Description
from crosscoref.stories.texts import story_text

from common import save, synthetic

PILES = {6: 400, 20: 100}  # how many random piles of each size


def pair_scores(piles: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, float]:
    """Pairs are summed over the piles, each of true and found stories."""
    (_, wrong), (missed, right) = sum(pair_confusion_matrix(*pile) for pile in piles)
    return {
        "precision": round(float(100 * right / max(right + wrong, 1)), 1),
        "recall": round(float(100 * right / max(right + missed, 1)), 1),
    }


def story_texts(texts: list[str], records: list[dict] | None = None) -> list[str]:
    """As `resolve` reads them: with their headlines, and without furniture."""
    pairs = zip(texts, records or [{}] * len(texts), strict=True)
    return [*map(story_text, mark_documents([Document("", t, extra=r) for t, r in pairs]))]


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
    news = story_texts(texts)
    dated = model.describe(news, map(dateline, texts))
    undated = model.describe(news, [None] * len(texts))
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
    texts = story_texts([document["text"] for document in documents])
    dates = [document["date"] and date.fromisoformat(document["date"]) for document in documents]
    kept, places = np.unique(originals(texts, dates), return_inverse=True)

    def figures(days: list[date | None]) -> dict:
        found = model.group((texts[n] for n in kept), days)[places]
        return {"stories": len(set(found)), **pair_scores([(truth, found)])}

    dated, undated = figures([dates[n] for n in kept]), figures([None] * len(kept))
    return {"stories": len(stories), "model": dated, "model_without_dates": undated}


def major(model: StoryModel, folder: Path) -> dict:
    """The share of each pile that its largest story holds, and then all piles as one."""
    piles, strays = [], []
    for path in sorted(folder.glob("*/articles.jsonl")):
        articles = [json.loads(line) for line in read_text(path).split("\n") if line]
        texts = story_texts([article["text"] for article in articles], articles)
        piles.append(model.describe(texts, (date.fromisoformat(a["date"]) for a in articles)))
        off_topic = read_text(path.with_name("off-topic.txt")).split()
        strays.append(np.array([article["id"] in off_topic for article in articles]))

    def percent(shares: list[float]) -> float:
        return round(100 * float(np.mean(shares)), 1)

    def figures(described: list[list[Description]]) -> dict:
        held = [
            found == np.bincount(found).argmax() for found in map(model.group_described, described)
        ]
        truth = np.repeat(np.arange(len(piles)), [len(pile) for pile in piles])
        found = model.group_described([document for pile in described for document in pile])
        return {
            "held": percent([pile.mean() for pile in held]),
            "held_on_topic": percent([h[~s].mean() for h, s in zip(held, strays, strict=True)]),
            "strays_held": percent(np.concatenate(held)[np.concatenate(strays)]),
            **pair_scores([(truth, found)]),
        }

    undated = [[replace(document, day=0) for document in pile] for pile in piles]
    day_by_day = [_day_by_day(model, pile) for pile in piles]
    return {
        "model": figures(piles),
        "model_without_dates": figures(undated),
        "held_day_by_day": percent(day_by_day),
    }


def _day_by_day(model: StoryModel, pile: list[Description]) -> float:
    """As in a collection, a day's articles meet each earlier story through 16 of its own."""
    stories: list[list[Description]] = []
    for day in sorted({document.day for document in pile}):
        stories += [[document] for document in pile if document.day == day]
        samples = [
            [s[n] for n in np.unique(np.linspace(0, len(s) - 1, 16, dtype=int))] for s in stories
        ]
        sizes = [len(sample) for sample in samples]
        start = np.repeat(np.arange(len(samples)), sizes)
        found = model.group_described([d for sample in samples for d in sample], start=start)
        parts = members_of(found[np.cumsum(sizes) - 1])
        stories = [
            sorted((d for n in part for d in stories[n]), key=lambda d: d.day) for part in parts
        ]
    return max(map(len, stories)) / len(pile)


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
    parser.add_argument("--piles", type=Path, help="score these major stories instead")
    options = parser.parse_args()
    if options.model:
        model = StoryModel.load(options.model)
    else:
        model = train_stories(
            load_corpus("ecbplus", "train"), running_stories(), Run(1), labelled_piles()
        )
    if options.documents:
        save("stories", {f"synthetic_{options.documents}": speed(model, options.documents)})
    elif options.piles:
        save("stories", {"major_stories": major(model, options.piles)})
    elif options.running:
        save("stories", {"running_stories": running(model, options.running)})
    else:
        save("stories", {f"{name}_dev": accuracy(model, name) for name in ("gvc", "ecbplus")})
        apart = {"whole": unrelated(model, None), "first_30_words": unrelated(model, 30)}
        save("stories", {"six_unrelated_stay_six": apart})
