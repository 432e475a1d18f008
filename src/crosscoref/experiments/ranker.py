"""Trains the ranker that ships: `python -m crosscoref.experiments.ranker [--validate]`."""

from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import replace
from statistics import mean
from typing import Annotated

import typer
from tqdm import tqdm

from crosscoref.chronology.developments import new_ids, select
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.ranker import SHIPPED
from crosscoref.datasets.chronologies import MainDevelopment, main_developments
from crosscoref.datasets.piles import Article, training_piles
from crosscoref.documents.types import Document
from crosscoref.evaluation.chronologies import score_told
from crosscoref.reading.marking import mark_documents
from crosscoref.training.ranker import labelled_pile, train_ranker

_FOLDS, _ROWS = 4, 15
Pile = tuple[list[Document], list[MainDevelopment]]


def as_story(articles: Sequence[Article]) -> list[Document]:
    """With the fields that the ranker reads, as `resolve` would give them."""
    documents = []
    for article in articles:
        fields = {name: article[name] for name in ("title", "outlet", "url")}
        extra = fields | {"document_date": article["date"]}
        documents.append(Document(article["id"], article["text"], extra=extra))
    return [replace(document, group="story") for document in mark_documents(documents)]


def cross_validate(
    piles: Sequence[Pile], vectors: MutableMapping[str, bytes], *, encoded: bool
) -> Iterator[dict[str, float]]:
    """Each pile's scores, from a ranker that was trained without it."""
    labelled = [labelled_pile(*pile, vectors, encoded=encoded) for pile in piles]
    for fold in range(_FOLDS):
        others = [pile for number, pile in enumerate(labelled) if number % _FOLDS != fold]
        ranker = train_ranker(others, encoded=encoded).remembering(vectors)
        for documents, developments in piles[fold::_FOLDS]:
            found = [f.development for f in find_developments(documents, ranker, new_ids())]
            yield score_told(developments, select(found, documents, top=_ROWS))


def train(vectors: MutableMapping[str, bytes], *, validate: bool) -> None:
    labels = main_developments()
    piles = [(as_story(articles), labels[name]) for name, articles in training_piles().items()]
    for encoded in (True, False):
        if validate:
            scores = list(cross_validate(piles, vectors, encoded=encoded))
            means = (f"{name} {mean(own[name] for own in scores):.1f}" for name in scores[0])
            print("sentence vectors:" if encoded else "words alone:", ", ".join(means))
        else:
            shown = tqdm(piles, "Reading stories", delay=5)
            labelled = [labelled_pile(*pile, vectors, encoded=encoded) for pile in shown]
            train_ranker(labelled, encoded=encoded).save(SHIPPED)


def main(
    validate: Annotated[bool, typer.Option(help="Cross-validate, and write nothing.")] = False,
) -> None:
    train({}, validate=validate)


if __name__ == "__main__":
    typer.run(main)
