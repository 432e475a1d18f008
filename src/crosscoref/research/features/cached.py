"""Puts the cached outputs of the pipeline's stages together as articles."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from crosscoref.documents.datelines import dateline
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.syntax.spans import Span
from crosscoref.research.corpora.corpora import CORPORA, Corpus
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.features.article import Article, Story
from crosscoref.research.features.parses import read_parsed, read_spans
from crosscoref.research.features.store import read_encodings, read_vectors
from crosscoref.research.tables import read_rows
from crosscoref.research.training.data import Labelled

DATA = Path("data")  # where the stages write, from the root of a clone


def published(document: CorpusDocument) -> date | None:
    """The day that its corpus gives, or else the one in its dateline."""
    return date.fromisoformat(document.date) if document.date else dateline(document.text)


def encoded_articles(
    ids: Collection[str], *, vectors: bool = True, data: Path = DATA
) -> list[Article]:
    """Articles with their parse and their encoders' vectors, but with no mentions."""
    names = ("context", "sentence") if vectors else ()
    encoders = [read_encodings(data / f"features/{name}.parquet", ids) for name in names]
    documents = read_corpus(data / "corpus/documents.parquet")
    dates = {document.id: published(document) for document in documents}
    return [
        Article(id_, parsed, [], tuple(e[id_] for e in encoders if id_ in e), date=dates[id_])
        for id_, parsed in read_parsed(
            data / "syntax.parquet", Lexicon.load(data / "lexicon")
        ).items()
        if id_ in ids and parsed.annotated.any()
    ]


def articles(
    ids: Collection[str],
    *,
    spans: dict[str, list[Span]] | None = None,
    reduced: bool = True,
    data: Path = DATA,
) -> list[Article]:
    """Articles with all their features. Their mentions are `spans`, or those of the stage `srl`."""
    reduced, spans = reduced and spans is None, spans or read_spans(data / "spans/found.parquet")
    words, vectors = (
        read_vectors(data / f"features/{name}.parquet") for name in ("word", "document")
    )
    codes = read_vectors(data / "reduced/mentions.parquet") if reduced else {}
    return [
        replace(
            article,
            spans=spans.get(article.id, []),
            words=words,
            vector=vectors.get(article.id),
            reduced=np.array([codes[f"{article.id}#{n}"] for n in range(len(spans[article.id]))])
            if codes
            else None,
        )
        for article in encoded_articles(ids, data=data)
    ]


def held_out_stories(ids: Collection[str] | None = None, data: Path = DATA) -> dict[str, Story]:
    """The articles of each group that the stage `group` made: all, or those with these ids."""
    groups = {row["document"]: row["group"] for row in read_rows(data / "groups.parquet")}
    stories = defaultdict(list)
    for article in articles(groups if ids is None else ids, data=data):
        stories[groups[article.id]].append(article)
    return dict(sorted(stories.items()))


def train_and_dev(
    load: str = "reduced", teaches: Callable[[Corpus], bool] = lambda corpus: corpus.across
) -> tuple[Labelled, Labelled]:
    """`load` names the last stage whose output is wanted: "embed", "srl" or "reduced". A
    corpus in `corpus.also` is trained on only if `teaches` is true of it."""
    train, dev = (
        {d.id: d for d in read_corpus(DATA / f"corpus/gold.{split}.parquet")}
        for split in ("train", "dev")
    )
    train = {i: d for i, d in train.items() if not d.corpus or teaches(CORPORA[d.corpus])}
    if load == "embed":
        found, gold = encoded_articles(train | dev), {}
    else:
        found = articles(train | dev, reduced=load == "reduced")
        gold = read_spans(DATA / "spans/gold.parquet")
    with_gold = [replace(a, spans=gold[a.id], reduced=None) for a in found if a.id in gold]
    return (
        Labelled([article for article in found if article.id in train], train, with_gold),
        Labelled([article for article in found if article.id in dev], dev),
    )
