"""The sections of params.yaml that choose a corpus's parse, roles and vectors."""

from typing import Annotated, Literal

from pydantic import Field

from crosscoref.research.sections import (
    Count,
    Natural,
    NonNegative,
    Section,
    Share,
    Training,
)


class SyntaxSettings(Section):
    tokens: Literal["spacy", "corpus"]


class RolesSettings(Section):
    source: Literal["parser", "swirl", "learned"]
    sentences: Count
    types: Literal["predicted", "corpus"]
    heads: Literal["content", "root"]


class FeaturesSettings(Section):
    lexicon: Literal["own", "open"]
    word: str
    context: str
    sentence: str
    document: Literal["none", "average", "doc2vec", "sbert"]
    sbert: str
    scope: Literal["document", "annotated"]
    window: Natural
    layers: Annotated[list[Share], Field(min_length=1)]


class Doc2VecSettings(Section):
    dm: Literal[0, 1]
    hs: Literal[0, 1]
    min_count: Count
    vector_size: Count
    window: Count
    epochs: Count


class ProbesSettings(Section):
    folds: Annotated[int, Field(ge=2)]


class ReduceSettings(Section):
    method: Literal["none", "pca", "autoencoder"]
    size: Count
    scale: bool


class AutoencoderSettings(Training):
    patience: Count
    classifier_weight: NonNegative
