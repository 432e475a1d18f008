"""The section `cattan` of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from crosscoref.research.sections import (
    Count,
    Training,
)


class CattanSettings(Training):
    together: bool
    kinds: Annotated[list[Literal["event", "entity"]], Field(min_length=1)]
    mention_epochs: Count
    pretrain: bool
    dynamic_pruning: bool
    negative_sampling: bool
