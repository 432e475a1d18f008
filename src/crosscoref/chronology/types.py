"""A development, and the sentences that bear it out."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Development:
    """One thing that happened in a story, as an editor would list it."""

    id: str
    story: str | None
    date: str | None  # ISO 8601, as exact as is known
    dated_by: str  # "text" or "report"
    reported: str | None  # the day of its first report
    document: str  # the quotation: `sentence` is that document's `text[start:end]`
    start: int
    end: int
    sentence: str
    documents: list[str]  # all that mention it
    sources: list[str]  # the same, with an original standing for its copies
    events: list[str]  # the event clusters that name it
    score: float  # its weight in its story, from 0 to 1
    display: str = ""  # the row as shown: `sentence`, trimmed, or the user's own text
    background: bool = False  # it happened before its story began
    edited: bool = False  # the user changed it

    def __post_init__(self) -> None:
        if not self.display:
            object.__setattr__(self, "display", " ".join(self.sentence.split()))


class Quote(NamedTuple):
    document: str
    start: int
    end: int


class Finding(NamedTuple):
    development: Development
    evidence: list[Quote]  # one sentence for each of its `documents`, in their order
