"""Defines what is known of a document once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

READING_FORMAT = 1  # a change in what a `Reading` holds needs a new one, so that it is made again
UNLINKED = 0  # in place of a cluster's number


class Found(NamedTuple):
    """A mention that a model found, or that the user gave."""

    number: int  # its place among its document's mentions
    start: int
    end: int
    kind: str
    score: float
    text: str
    wording: str  # as a label would have it: "pension bill", where the text is "bill"
    is_pronoun: bool
    name: str  # these two are an entity's, and may be ""
    type: str
    date: str  # these three are an event's, and may be ""
    status: str
    occasion: str  # what happened to whom, in words that another story would use too
    chain: int  # its row in the `Reading`'s chains of its kind; negative if it must stay alone
    link: float | None  # how surely it belongs to its chain, or later to its cluster
    document: int = 0  # these three are set by linking
    cluster: int = UNLINKED
    entry: str | None = None  # its id in the user's list of names
    roles: tuple[tuple[str, int], ...] = ()  # each with the `number` of the mention that fills it


@dataclass(frozen=True)
class Reading:
    """All that the later steps need of one document. No other document changes it.

    A chain is the mentions of one thing in one document. The model describes each chain as a row
    of a table, by which it compares the chain with those of other documents.
    """

    mentions: Sequence[Found]
    chains: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # a `Table` for each kind
    sentences: Mapping[str, bytes] = field(default_factory=dict)  # vectors, for the chronology
