"""Running stories whose developments are labelled."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from crosscoref import environment
from crosscoref.datasets.corpora import load_corpus
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import read_text

LABELS = Path(__file__).parent / "labels" / "chronologies.jsonl"
CORPORA = ("tne", "meantime", "wikinews")
CREDIT = (
    "Developments of running stories, model-labelled, in Wikinews articles (CC BY 2.5), most of "
    "them from the train splits of TNE and MEANTIME."
)
_WIKINEWS = "wikinews.jsonl"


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
    """A story a line, with its texts."""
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


def training_stories(
    corpora: Collection[str] = CORPORA, path: Path = LABELS
) -> list[LabelledStory]:
    """Our own labels, for the stories whose texts are in these corpora."""
    stories, texts = [], cache(_texts)
    for record in map(json.loads, read_text(path).splitlines()):
        if all(document["corpus"] in corpora for document in record["documents"]):
            for document in record["documents"]:
                corpus, id_ = document["corpus"], document["id"]
                document["text"] = texts(corpus).get(id_, "")
                if not sha256(document["text"].encode()).hexdigest().startswith(document["sha256"]):
                    raise CrosscorefError(f"{corpus}: {id_} is missing, or not the labelled text")
            stories.append(_story(record))
    return stories


def _texts(corpus: str) -> dict[str, str]:
    if corpus != "wikinews":
        return {document.id: document.text for document in load_corpus(corpus, "train")}
    path = environment.mirrored(_WIKINEWS) or environment.mirrored(f"../corpora/news/{_WIKINEWS}")
    if not path:
        raise CrosscorefError(
            f"{_WIKINEWS} is not available: put it in the folder that CROSSCOREF_MIRROR names, "
            "with each article's id, title and text"
        )
    records = map(json.loads, read_text(path).strip().split("\n"))
    return {record["id"]: f"{record['title']}\n\n{record['text']}" for record in records}


def _story(record: dict[str, Any]) -> LabelledStory:
    documents = [
        {"id": str(d["id"]), "date": d.get("date"), "text": d["text"]}
        for d in map(dict, record["documents"])
    ]
    sizes, developments = {d["id"]: len(d["text"]) for d in documents}, []
    for own in record["developments"]:
        words = [(str(id_), start, end) for id_, start, end in own["words"]]
        for id_, start, end in words:
            if not 0 <= start < end <= sizes.get(id_, 0):
                raise ValueError(f"offsets {start} to {end} are not in a document {id_!r}")
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", own["date"]):
            raise ValueError(f"{own['date']!r} is not an ISO date")
        date.fromisoformat(f"{own['date']}-01-01"[:10])
        developments.append(Labelled(own["date"], words))
    if not developments:
        raise ValueError("it has no developments")
    return LabelledStory(str(record["story"]), documents, developments)
