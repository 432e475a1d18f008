"""Reads the corpus, and parts its text from its labels."""

from pathlib import Path

from crosscoref.datasets.corpora import load_corpus
from crosscoref.datasets.ecbplus import read_ecbplus
from crosscoref.datasets.fetch import unpack
from crosscoref.datasets.labelled import read_labelled, read_sample, with_splits
from crosscoref.datasets.statistics import count
from crosscoref.datasets.store import without_labels, write_corpus
from crosscoref.documents.types import SPLITS
from crosscoref.experiments.plan import Plan
from crosscoref.files import write_json
from crosscoref.stories.groups import with_groups

from common import DATA, DOCUMENTS, gold_path


def main(plan: Plan) -> None:
    if plan.corpus.name == "ecbplus":
        documents = read_ecbplus(unpack(DATA / "raw/ecbplus.zip"))
    elif plan.corpus.name == "sample":
        documents = read_sample(DATA / "sample/stories.txt")
    else:
        path = Path(plan.corpus.path)
        documents = with_splits(with_groups(read_labelled(path)), path)
    report = count(documents)
    for name in plan.corpus.also:
        documents += load_corpus(name, "train")[: plan.corpus.limit]
    write_corpus(DOCUMENTS, [without_labels(document) for document in documents])
    for split in SPLITS:
        write_corpus(gold_path(split), [d for d in documents if d.split == split])
    write_json(DATA / "reports/corpus.json", report)
