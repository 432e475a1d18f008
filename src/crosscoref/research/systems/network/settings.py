"""The section `network` of params.yaml."""

from crosscoref.research.sections import Count, PositiveShare, Training


class NetworkSettings(Training):
    module: str
    patience: Count
    negatives: PositiveShare
