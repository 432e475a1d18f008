"""Documents and mentions. Offsets count code points, and ends are exclusive."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

EVENT, ENTITY = "event", "entity"
KINDS = (ENTITY, EVENT)  # the order in which the joint loop merges them
OTHER_KIND = {ENTITY: EVENT, EVENT: ENTITY}
ROLES = ("arg0", "arg1", "location", "time")  # those that scorers compare
LEARNED_ROLES = (*ROLES, "arg2")
ALL_ROLES = (*LEARNED_ROLES, "amount")
SPLITS = ("train", "dev", "test")

Range = tuple[int, int]
MentionKey = tuple[str, int, int, str]  # document id, start, end, kind


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    kind: str
    cluster: str | None = None
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    group: str | None = None
    mentions: list[Mention] | None = None  # None: to be detected
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class CorpusDocument:
    """A document of a labelled corpus. `group` is its story, and `topic` joins look-alikes."""

    id: str
    text: str
    mentions: list[Mention]
    tokens: list[Range]
    sentences: list[Range]  # empty if the corpus marks none
    annotated: list[Range]  # outside these, mentions are unknown rather than absent
    split: str = ""
    topic: str = ""
    group: str = ""
    corpus: str = ""  # its name, if it is one of `datasets.corpora`
    date: str = ""  # of publication, if the corpus gives it


def distinct(mentions: Iterable[Mention]) -> list[Mention]:
    """In text order. A repeated mention keeps its first cluster."""
    first = {(m.start, m.end, m.kind): m for m in reversed(list(mentions))}
    return [first[key] for key in sorted(first)]


def gold_clusters(documents: Iterable[CorpusDocument]) -> dict[MentionKey, str]:
    return {
        (document.id, mention.start, mention.end, mention.kind): str(mention.cluster)
        for document in documents
        for mention in document.mentions
    }
