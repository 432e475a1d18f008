"""Defines a document of a labelled corpus, and the key by which a mention is scored."""

from collections.abc import Iterable
from dataclasses import dataclass

from crosscoref.documents.types import ENTITY, EVENT, Mention, Range

OTHER_KIND = {ENTITY: EVENT, EVENT: ENTITY}
SPLITS = ("train", "dev", "test")

MentionKey = tuple[str, int, int, str]  # document id, start, end, kind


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
    corpus: str = ""  # its name, if it is one of `corpora.CORPORA`
    date: str = ""  # of publication, if the corpus gives it


def distinct(mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions in text order, without repeats. A repeated one keeps its first cluster."""
    first = {(m.start, m.end, m.kind): m for m in reversed(list(mentions))}
    return [first[key] for key in sorted(first)]


def gold_clusters(documents: Iterable[CorpusDocument]) -> dict[MentionKey, str]:
    return {
        (document.id, mention.start, mention.end, mention.kind): str(mention.cluster)
        for document in documents
        for mention in document.mentions
    }
