"""Trains the ranker that ships: `python -m crosscoref.research.experiments.ranker [--validate]`."""

from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import replace
from statistics import mean
from typing import Annotated

import typer
from tqdm import tqdm

from crosscoref.chronology.developments import new_ids, select
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.ranker import SHIPPED
from crosscoref.documents.types import Document
from crosscoref.reading.marking import mark_documents
from crosscoref.research.corpora.chronologies import RowLabels, main_developments, row_labels
from crosscoref.research.corpora.piles import Article, training_piles
from crosscoref.research.evaluation.chronologies import score_told
from crosscoref.research.training.ranker import Pile, train_ranker

_FOLDS, _ROWS = 3, 15


def as_story(articles: Sequence[Article]) -> list[Document]:
    """The articles as one story's documents, with the fields that the ranker reads."""
    documents = []
    for article in articles:
        fields = {name: article[name] for name in ("title", "outlet", "url")}
        extra = fields | {"document_date": article["date"]}
        documents.append(Document(article["id"], article["text"], extra=extra))
    return [replace(document, group="story") for document in mark_documents(documents)]


def cross_validate(
    piles: Sequence[Pile], labels: RowLabels, vectors: MutableMapping[str, bytes]
) -> Iterator[dict[str, float]]:
    """Each pile's scores, from a ranker that was trained without it."""
    for fold in range(_FOLDS):
        others = [pile for number, pile in enumerate(piles) if number % _FOLDS != fold]
        ranker = train_ranker(others, labels, vectors, encoded=True).remembering(vectors)
        for pile in piles[fold::_FOLDS]:
            found = [f.development for f in find_developments(pile.documents, ranker, new_ids())]
            yield score_told(pile.developments, select(found, pile.documents, top=_ROWS))


def main(
    validate: Annotated[bool, typer.Option(help="Cross-validate, and write nothing.")] = False,
) -> None:
    developments, labels, vectors = main_developments(), row_labels(), dict[str, bytes]()
    articles = tqdm(training_piles().items(), "Reading stories", delay=5)
    piles = [Pile(as_story(story), developments[name]) for name, story in articles]
    if validate:
        scores = list(cross_validate(piles, labels, vectors))
        print(", ".join(f"{name} {mean(s[name] for s in scores):.1f}" for name in scores[0]))
    else:
        for encoded in (True, False):
            train_ranker(piles, labels, vectors, encoded=encoded).save(SHIPPED)


if __name__ == "__main__":
    typer.run(main)
