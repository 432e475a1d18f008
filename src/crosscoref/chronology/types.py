"""Defines a development, and the sentences that bear it out."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Development:
    """One thing that happened in a story, as an editor would list it.

    Attributes:
        id: Its id, such as `"d3"`.
        story: The id of its story.
        date: When it happened, in ISO 8601: a day, a month or a year. None if that is unknown.
        dated_by: `"text"` if an article states the date, or `"report"` if it is only the day of
            the first report.
        reported: The day of its first report.
        document: The id of the article that is quoted.
        start: Where the quotation begins in that article's text.
        end: Where it ends.
        sentence: The quotation, exactly as it was written.
        documents: The ids of the articles that have a sentence which tells it.
        sources: The same ids, with each copy replaced by its original.
        events: The ids of the events that the quotation states.
        score: Its importance within its story, from 0 to 1.
        display: The row as it is shown: `sentence`, trimmed, or your own text.
        background: True if it happened before its story began.
        edited: True if you changed it in a collection.
    """

    id: str
    story: str | None
    date: str | None
    dated_by: str
    reported: str | None
    document: str
    start: int
    end: int
    sentence: str
    documents: list[str]
    sources: list[str]
    events: list[str]
    score: float
    display: str = ""
    background: bool = False
    edited: bool = False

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
