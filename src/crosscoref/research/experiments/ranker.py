"""Trains the ranker that ships: `python -m crosscoref.research.experiments.ranker [--validate]`."""

import random
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import replace
from statistics import mean
from typing import Annotated

import typer
from tqdm import tqdm

from crosscoref.chronology.developments import new_ids, select
from crosscoref.chronology.finding import find_developments
from crosscoref.chronology.ranker import SHIPPED, Ranker
from crosscoref.documents.types import Document
from crosscoref.reading.marking import mark_documents
from crosscoref.research.corpora.chronologies import MainDevelopment, main_developments
from crosscoref.research.corpora.piles import Article, training_piles
from crosscoref.research.evaluation.chronologies import score_told
from crosscoref.research.training.ranker import LabelledPile, labelled_pile, train_ranker

_FOLDS, _ROWS = 3, 15
_SAMPLES = ((0, 12), (0, 2), (2, 6), (6, 8))  # ranges of a shuffled pile
Pile = tuple[list[Document], list[MainDevelopment]]


def as_story(articles: Sequence[Article]) -> list[Document]:
    """With the fields that the ranker reads, as `resolve` would give them."""
    documents = []
    for article in articles:
        fields = {name: article[name] for name in ("title", "outlet", "url")}
        extra = fields | {"document_date": article["date"]}
        documents.append(Document(article["id"], article["text"], extra=extra))
    return [replace(document, group="story") for document in mark_documents(documents)]


def labelled(
    name: str, pile: Pile, vectors: MutableMapping[str, bytes], *, encoded: bool
) -> list[LabelledPile]:
    """The whole pile, and then small samples of it."""
    documents, developments = pile
    shuffled = random.Random(name).sample(documents, len(documents))
    parts = [documents, *(shuffled[start:end] for start, end in _SAMPLES)]
    return [labelled_pile(part, developments, vectors, encoded=encoded) for part in parts]


def trained(stories: Sequence[list[LabelledPile]], *, encoded: bool) -> Ranker:
    samples = [sample for _, *own in stories for sample in own]
    return train_ranker([whole for whole, *_ in stories], samples, encoded=encoded)


def cross_validate(
    piles: Sequence[Pile],
    stories: Sequence[list[LabelledPile]],
    vectors: MutableMapping[str, bytes],
) -> Iterator[dict[str, float]]:
    """Each pile's scores, from a ranker that was trained without it."""
    for fold in range(_FOLDS):
        others = [story for number, story in enumerate(stories) if number % _FOLDS != fold]
        ranker = trained(others, encoded=True).remembering(vectors)
        for documents, developments in piles[fold::_FOLDS]:
            found = [f.development for f in find_developments(documents, ranker, new_ids())]
            yield score_told(developments, select(found, documents, top=_ROWS))


def main(
    validate: Annotated[bool, typer.Option(help="Cross-validate, and write nothing.")] = False,
) -> None:
    labels, vectors = main_developments(), dict[str, bytes]()
    piles = {name: (as_story(own), labels[name]) for name, own in training_piles().items()}
    for encoded in (True, False):
        shown = tqdm(piles.items(), "Reading stories", delay=5)
        stories = [labelled(name, pile, vectors, encoded=encoded) for name, pile in shown]
        if validate:
            scores = list(cross_validate([*piles.values()], stories, vectors))
            print(", ".join(f"{name} {mean(s[name] for s in scores):.1f}" for name in scores[0]))
            return
        trained(stories, encoded=encoded).save(SHIPPED)


if __name__ == "__main__":
    typer.run(main)
