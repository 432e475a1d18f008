"""The sections `corpus` and `groups` of params.yaml."""

from typing import Literal

from crosscoref.research.sections import Count, Natural, Section, Share


class CorpusSettings(Section):
    name: Literal["ecbplus", "openings", "sample", "custom"]
    path: str
    also: list[Literal["gum", "tne", "meantime", "openings"]]
    limit: Count
    score_on: list[str]


class GroupsSettings(Section):
    method: Literal[
        "predicted", "learned", "kmeans", "published", "subtopics", "topics", "none", "table"
    ]
    similarity: Share
    piles: bool
    k: Natural
    table: str
