"""Running stories whose developments are labelled."""

import json
import logging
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
log = logging.getLogger(__name__)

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
    """Our own labels, for the stories whose texts are in these corpora, and can be had."""
    stories, lacking, texts = [], [], cache(texts_of)
    for record in map(json.loads, read_text(path).splitlines()):
        documents = record["documents"]
        if all(d["corpus"] in corpora for d in documents):
            for d in documents:
                d["text"] = texts(d["corpus"]).get(d["id"], "")
            if all(
                sha256(d["text"].encode()).hexdigest().startswith(d["sha256"]) for d in documents
            ):
                stories.append(_story(record))
            else:
                lacking.append(record["story"])
    if lacking:
        log.warning(
            "going without the labelled stories %s: their texts are missing or other than were "
            "labelled; %s goes in the folder that CROSSCOREF_MIRROR names",
            *(", ".join(lacking), _WIKINEWS),
        )
    return stories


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
