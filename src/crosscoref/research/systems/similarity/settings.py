"""The section `similarity` of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from crosscoref.research.sections import (
    Natural,
    NonNegative,
    Training,
)

Family = Literal["context", "static", "words", "syntax", "position", "learned", "joint"]


class SimilaritySettings(Training):
    min_steps: Natural
    folds: Annotated[int, Field(ge=2)]
    without: list[Family]
    growth: NonNegative
