"""The section `barhom` of params.yaml."""

from typing import Literal

from crosscoref.research.sections import Count, PositiveShare, Share, Training


class BarhomSettings(Training):
    patience: Count
    dropout: Share
    negatives: PositiveShare
    entities_from: Literal["sieve", "singletons"]
    roles_context: bool
    roles_document: bool
    paraphrases: str
