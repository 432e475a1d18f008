"""Running stories whose developments are labelled."""

import json
import math
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from crosscoref import environment
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import read_text
from crosscoref.research.corpora.corpora import load_corpus

LABELS = Path(__file__).parent / "labels" / "developments.jsonl"
_WIKINEWS = "wikinews.jsonl"


@dataclass(frozen=True)
class MainDevelopment:
    """A model-labelled line of a story's timeline."""

    date: date
    text: str  # in the label's own words
    needs: list[str]  # patterns that a sentence must all match to tell it; never features

    def told_by(self, sentence: str) -> bool:
        return self.words_to_tell(sentence) < math.inf

    def words_to_tell(self, sentence: str) -> float:
        """The number of words before the last of `needs` matches. Infinite if one never does."""
        place = 0
        for pattern in self.needs:
            if not (found := re.search(pattern, sentence[:400], re.IGNORECASE)):
                return math.inf
            place = max(place, found.start())
        return len(sentence[:place].split())


@dataclass(frozen=True)
class RowLabels:
    """Model-labelled sentences of the training piles, by `sentence_key`. See labels/rows.md."""

    clarity: dict[str, float]  # how plainly it says that something happened: 0, 0.5 or 1
    sources: dict[tuple[str, str], bool]  # whether the second tells the development of the first


@dataclass(frozen=True)
class Labelled:
    date: str
    words: list[tuple[str, int, int]]  # document, start and end of the words that name it


@dataclass(frozen=True)
class LabelledStory:
    name: str
    documents: list[dict[str, Any]]  # with id, date and text, as `resolve` takes them
    developments: list[Labelled]


def read_chronologies(path: Path) -> list[LabelledStory]:
    """Reads a JSON Lines file that has one labelled story, with its texts, on each line."""
    stories = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            stories += [_story(json.loads(line))] if line.strip() else []
        except (KeyError, TypeError, ValueError) as error:
            cause = f"no {error} field" if isinstance(error, KeyError) else first_line(error)
            raise CrosscorefError(f"{path}:{number}: not a labelled story: {cause}") from None
    if not stories:
        raise CrosscorefError(f"{path}: no stories")
    return stories


def main_developments(path: Path = LABELS) -> dict[str, list[MainDevelopment]]:
    """Each story's labelled developments. The default file covers those of `training_piles`."""
    stories = defaultdict(list)
    for record in map(json.loads, read_text(path).splitlines()):
        day = date.fromisoformat(record["date"])
        stories[record["story"]].append(MainDevelopment(day, record["text"], record["needs"]))
    return dict(stories)


def row_labels() -> RowLabels:
    clarity, sources = (
        map(str.split, read_text(LABELS.with_name(name)).splitlines())
        for name in ("clarity.tsv", "sources.tsv")
    )
    return RowLabels(
        {sentence: int(grade) / 2 for sentence, grade in clarity},
        {(row, source): truth == "1" for row, source, truth in sources},
    )


def sentence_key(sentence: str) -> str:
    """A checksum that names a sentence in the label files, which must not hold its text."""
    return f"{zlib.crc32(sentence.encode()):08x}"


def texts_of(corpus: str) -> dict[str, str]:
    if corpus != "wikinews":
        return {document.id: document.text for document in load_corpus(corpus, "train")}
    path = environment.mirrored(_WIKINEWS) or environment.mirrored(f"../corpora/news/{_WIKINEWS}")
    records = map(json.loads, read_text(path).strip().split("\n") if path else ())
    return {record["id"]: f"{record['title']}\n\n{record['text']}" for record in records}


def _story(record: dict[str, Any]) -> LabelledStory:
    documents = [
        {"id": str(d["id"]), "date": d.get("date"), "text": d["text"]}
        for d in map(dict, record["documents"])
    ]
    sizes, developments = {d["id"]: len(d["text"]) for d in documents}, []
    for development in record["developments"]:
        words = [(str(id_), start, end) for id_, start, end in development["words"]]
        for id_, start, end in words:
            if not 0 <= start < end <= sizes.get(id_, 0):
                raise ValueError(f"offsets {start} to {end} are not in a document {id_!r}")
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", development["date"]):
            raise ValueError(f"{development['date']!r} is not an ISO date")
        date.fromisoformat(f"{development['date']}-01-01"[:10])
        developments.append(Labelled(development["date"], words))
    if not developments:
        raise ValueError("it has no developments")
    return LabelledStory(str(record["story"]), documents, developments)
