"""The sections `linker` and `chain` of params.yaml."""

from typing import Literal

from crosscoref.research.sections import Count, Natural, NonNegative, PositiveShare, Training

Conflict = Literal[
    "names", "quantity", "count", "gender", "type", "measure", "generic", "day",
    "date", "weekday", "amount", "status", "speech", "participants", "firms", "places", "opposites",
]  # fmt: skip


class LinkerSettings(Training):
    min_steps: Natural
    eagerness: float
    vetoes: list[Literal["names", "type", "gender", "number", "quantity"]]


class ChainSettings(Training):
    min_steps: Natural
    negatives: PositiveShare
    repeats: Count
    eagerness: float
    event_eagerness: float
    growth: NonNegative
    folds: Count
    vetoes: list[Conflict]
