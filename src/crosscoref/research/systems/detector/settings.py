"""The sections `mentions` and `tagger` of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from crosscoref.research.sections import (
    Count,
    Natural,
    Section,
    Training,
)


class MentionsSettings(Section):
    source: Literal["gold", "predicted"]
    entities: Literal["tagger", "parse"]
    chains: Literal["none", "learned"]


class TaggerSettings(Training):
    min_steps: Natural
    folds: Count
    threshold: Annotated[float, Field(ge=0, lt=1)]
    word_dropout: Annotated[float, Field(ge=0, lt=1)]
