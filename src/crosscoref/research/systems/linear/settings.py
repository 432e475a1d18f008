"""The section `linear` of params.yaml."""

from crosscoref.research.sections import Count, Positive, Section


class LinearSettings(Section):
    epochs: Count
    ridge: Positive
