"""Puts the outputs of earlier stages together as articles."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from crosscoref.datasets.store import read_corpus
from crosscoref.features.article import Article
from crosscoref.features.store import read_encodings, read_vectors
from crosscoref.syntax.parsed import read_parsed
from crosscoref.syntax.spans import read_spans
from crosscoref.training.data import Labelled

from common import DATA, FEATURES, SYNTAX, gold_path


def encoded_articles(ids: Collection[str]) -> list[Article]:
    """With context vectors and nothing later."""
    encoders = [
        read_encodings(FEATURES / f"{name}.parquet", ids) for name in ("context", "sentence")
    ]
    return [
        Article(id_, parsed, encodings=tuple(found[id_] for found in encoders if id_ in found))
        for id_, parsed in read_parsed(SYNTAX).items()
        if id_ in ids and parsed.annotated.any()
    ]


def articles(ids: Collection[str], *, reduced: bool = True) -> list[Article]:
    spans = read_spans(DATA / "spans/found.parquet")
    words, vectors = (read_vectors(FEATURES / f"{name}.parquet") for name in ("word", "document"))
    codes = read_vectors(DATA / "reduced/mentions.parquet") if reduced else {}
    return [
        replace(
            a,
            spans=spans[a.id],
            words=words,
            vector=vectors.get(a.id),
            reduced=np.array([codes[f"{a.id}#{n}"] for n in range(len(spans[a.id]))])
            if codes
            else None,
        )
        for a in encoded_articles(ids)
    ]


def train_and_dev(load: str = "reduced") -> tuple[Labelled, Labelled]:
    """`load` names the last stage whose output is wanted: "embed", "srl" or "reduced"."""
    train, dev = ({d.id: d for d in read_corpus(gold_path(split))} for split in ("train", "dev"))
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
