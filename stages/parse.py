"""Reads the corpus, and stores its texts apart from each split's labels."""

import logging
from dataclasses import replace
from pathlib import Path

from crosscoref.errors import CrosscorefError
from crosscoref.files import write_json
from crosscoref.research.corpora.corpora import SETS, load_corpus
from crosscoref.research.corpora.ecbplus import read_ecbplus
from crosscoref.research.corpora.fetch import unpack
from crosscoref.research.corpora.labelled import read_labelled, read_sample
from crosscoref.research.corpora.splits import by_split, with_splits
from crosscoref.research.corpora.statistics import count, summary
from crosscoref.research.corpora.store import without_labels, write_corpus
from crosscoref.research.corpora.types import SPLITS, CorpusDocument
from crosscoref.research.experiments.own_files import located
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.groups import with_groups

from common import DATA, DOCUMENTS, gold_path


def read_other(name: str, training_texts: set[str]) -> list[CorpusDocument]:
    """A named set, or a corpus's test split, or all of it if it has none."""
    if name in SETS:
        documents = load_corpus(*SETS[name])
    elif (path := Path(located(name))).exists():
        documents = with_groups(read_labelled(path))
        documents = by_split(documents).get("test", documents)
    else:
        raise CrosscorefError(f"corpus.score_on: {name} is no path, nor one of {', '.join(SETS)}")
    if seen := next((d for d in documents if d.text in training_texts), None):
        raise CrosscorefError(f"corpus.score_on: {seen.id} of {name} is also in train")
    return [replace(d, id=f"{name}/{d.id}", split=name) for d in documents]


def main(plan: Plan) -> None:
    if plan.corpus.name == "ecbplus":
        documents = read_ecbplus(unpack(DATA / "raw/ecbplus.zip"))
    elif plan.corpus.name == "openings":
        labelled = load_corpus("openings", "train") + load_corpus("openings", "dev")
        # Only a document that is added to the main corpus names its own. Test is taken from train.
        documents = with_splits([replace(d, corpus="") for d in labelled], Path("openings"))
    elif plan.corpus.name == "sample":
        documents = read_sample(DATA / "sample/stories.txt")
    else:
        path = Path(plan.corpus.path)
        documents = with_splits(with_groups(read_labelled(path)), path)
    report = count(documents)
    for name in plan.corpus.also:
        documents += load_corpus(name, "train")[: plan.corpus.limit]
    training_texts = {document.text for document in documents if document.split == "train"}
    others = [d for name in plan.corpus.score_on for d in read_other(name, training_texts)]
    logging.getLogger("crosscoref").info("%s", summary(documents + others))
    write_corpus(DOCUMENTS, [without_labels(document) for document in documents + others])
    write_corpus(gold_path("others"), others)
    for split in SPLITS:
        write_corpus(gold_path(split), [d for d in documents if d.split == split])
    write_json(DATA / "reports/corpus.json", report)
