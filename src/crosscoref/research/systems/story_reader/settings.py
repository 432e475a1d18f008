"""The section `reader` of params.yaml."""

from typing import Annotated

from pydantic import Field

from crosscoref.research.sections import Count, Positive, Section, Share


class StoryReaderSettings(Section):
    name: str
    layers: Annotated[list[Share], Field(min_length=2, max_length=2)]
    epochs: Count
    learning_rate: Positive
    readings: Count
