"""Model-labelled stories, whose labels are kept here as offsets. labels/GUIDE.md describes them."""

import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from crosscoref import environment
from crosscoref.datasets.labelled import untokenised
from crosscoref.documents.types import ENTITY, EVENT, CorpusDocument, Mention
from crosscoref.errors import CrosscorefError

_LABELS = Path(__file__).with_name("labels")


def read_labelled_stories(name: str, split: str) -> Iterator[CorpusDocument]:
    """`name` is "openings" or "articles"."""
    texts = json.load(open("/work/team/scratch/label/texts.json"))
    with gzip.open(_LABELS / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        stories = [story for story in map(json.loads, lines) if story["split"] == split]
    for story in stories:
        for article in story["articles"]:
            mentions = [_mention(story, article, *head) for head in article["heads"]]
            about = {"topic": story["story"], "group": story["story"]}
            yield replace(untokenised(article["id"], texts[article["id"]], mentions, **about), date=article["date"])


def _mention(
    story: dict[str, Any], article: dict[str, Any], start: int, end: int, thing: int | None
) -> Mention:
    extra: dict[str, Any] = {"head": start}
    if "negated" in article:  # the openings have no labels of status
        listed = (status for status in ("negated", "possible") if start in article[status])
        extra["status"] = next(listed, "stated")
    if thing is None:
        return Mention(start, end, ENTITY, f"{article['id']}/{start}", extra=extra | {"alone": True})
    facts = story["things"][thing]
    kind = EVENT if facts["type"] == EVENT else ENTITY
    return Mention(start, end, kind, f"{story['story']}/{thing}", extra=extra | facts)
