"""The base class and value types for the sections of params.yaml.

Each system declares its own section in the `settings.py` of its folder.
"""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(gt=0)]
Natural = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
PositiveShare = Annotated[float, Field(gt=0, le=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Training(Section):
    """What the sections of most trained networks start with."""

    hidden: Count
    batch_size: Count
    learning_rate: Positive
    epochs: Count


def split_revision(encoder: str) -> tuple[str, str | None]:
    """An encoder's name and revision, from NAME@REVISION, NAME or a folder."""
    name, _, revision = encoder.partition("@")
    return (encoder, None) if Path(encoder).is_dir() else (name, revision or None)
