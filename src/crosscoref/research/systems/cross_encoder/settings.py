"""The section `cross_encoder` of params.yaml."""

from typing import Annotated

from pydantic import Field

from crosscoref.research.sections import Count, Natural, Positive, Section, Share


class CrossEncoderSettings(Section):
    name: str
    margin: Annotated[float, Field(gt=0, le=0.5)]
    frozen: Share
    context: Natural
    sentences: bool
    fade: Share
    pairs: Count
    epochs: Count
    batch_size: Count
    learning_rate: Positive
